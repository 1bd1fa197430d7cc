import _ from "lodash";
import { z } from "zod";
import { computeOf } from "../compute/compute";
import { requireWorkerEnvironment } from "../compute/worker-environment";
import type { Principal } from "../kernel/tokens";
import { isWire, type Wire } from "../kernel/wire";
import type { Workspace } from "../kernel/workspace";
import { azureIdentity } from "../sign-in/entra";
import { type Arm, armError, type Failure, canonical } from "./arm";
import { type Body, type Entry, type ResourceType, readBody } from "./collection";
import {
  checkChange,
  checkSent,
  checkSettings,
  checkStorageKey,
  CUSTOM_NETWORK,
  differs,
  IMMUTABLE,
  MANAGED_NETWORK,
  parameter,
  refuseStandardsWhileDisabled,
} from "./workspace-rules";

/** These are server-managed, so their values in a PUT are ignored. */
const READ_ONLY = [
  "workspaceId",
  "workspaceUrl",
  "isUcEnabled",
  "createdDateTime",
  "createdBy",
  "storageAccountIdentity",
  "managedDiskIdentity",
  "diskEncryptionSetId",
];

const DISK_KEY = "encryption.entities.managedDisk";
const TYPES: Record<string, string> = { string: "String", boolean: "Bool" };

const groupIn = ({ properties }: Body): string | undefined =>
  canonical(properties.managedResourceGroupId)?.split("/")[4];

export class Workspaces implements ResourceType {
  readonly name = "workspaces";
  readonly #readyAt = new WeakMap<Workspace, number>();

  constructor(private readonly arm: Arm) {
    arm.kernel.guards.push((call) => requireWorkerEnvironment(call, this.#readyAt.get(call.workspace) ?? -Infinity));
  }

  isImmediate(method: string): boolean {
    return method === "PATCH" && !this.arm.switches.armPatchIsAsync;
  }

  accept(sent: Body, current: Entry | undefined): Body {
    checkSent(sent);
    const before = current?.workspace ? current.body : undefined;
    const given = _.omit(sent.properties, ...READ_ONLY, "provisioningState", "parameters.resourceTags");
    const body = { ...sent, properties: before ? this.#mergeProperties(before.properties, given) : given };
    checkSettings(body);
    if (this.arm.switches.armDisabledProfileRefusesStandards) refuseStandardsWhileDisabled(body);
    checkStorageKey(body, before);
    if (before && current?.workspace) {
      checkChange(before, body);
      this.#requireStopped(current.workspace, before, body);
    }
    return body;
  }

  acceptPatch(sent: unknown, body: Body): Body {
    readBody(z.strictObject({ tags: z.unknown().optional() }), sent);
    if (_.get(body.properties, `${DISK_KEY}.rotationToLatestKeyVersionEnabled`) !== true) return body;
    throw armError(
      400,
      "KeyVaultAccessForbidden",
      "Unable to read the key while copying tags to the disk encryption set.",
    );
  }

  complete(entry: Entry, writer: Principal): Failure | undefined {
    const failure = entry.workspace ? undefined : this.#takeGroup(entry.body);
    if (failure) return failure;
    const { kernel, durations } = this.arm;
    if (!entry.workspace) {
      entry.workspace = kernel.addWorkspace("azure");
      this.#readyAt.set(entry.workspace, this.arm.now() + durations.azureWorkerEnvironment);
    }
    entry.workspace.defaultTags = { ...entry.body.tags };
    const filled = {
      workspaceId: entry.workspace.id,
      workspaceUrl: new URL(kernel.url).host,
      isUcEnabled: true,
      createdDateTime: new Date(this.arm.now()).toISOString(),
      createdBy: { applicationId: writer.name },
      ...this.#identitiesFor(entry.body),
      parameters: this.#defaultsFor(entry.body),
    };
    entry.body = { ...entry.body, properties: _.defaultsDeep({}, entry.body.properties, filled) as Wire };
    return undefined;
  }

  beginDelete({ workspace, body }: Entry, force: boolean): void {
    if (workspace) this.arm.kernel.workspaces.delete(workspace.id);
    // With Unity Catalog on, the storage in the managed group stays, and so the group does.
    if (force) this.arm.groups.delete(groupIn(body));
    else if (workspace && groupIn(body)) this.arm.groups.set(groupIn(body), "kept");
  }

  view({ body, state, workspace }: Entry): Body {
    const { parameters: given, ...rest } = body.properties;
    const resourceTags = { value: { ...body.tags, application: "databricks", "databricks-environment": "true" } };
    const parameters = isWire(given)
      ? _.mapValues({ ...given, ...(workspace && { resourceTags }) }, ({ value }: Wire) => ({
          type: TYPES[typeof value] ?? "Object",
          value,
        }))
      : null;
    const hidden = state === "Updating" ? ["workspaceId", "workspaceUrl"] : [];
    const properties = { isUcEnabled: false, ..._.omit(rest, hidden), parameters };
    const normalise = (value: unknown, key: unknown): unknown =>
      key === "keySource" && canonical(value) === "microsoft.keyvault" ? "Microsoft.Keyvault" : undefined;
    return { ...body, properties: _.cloneDeepWith(properties, normalise) as Wire };
  }

  /** The properties that an update leaves. */
  #mergeProperties(before: Wire, given: Wire): Wire {
    const isOnCustomNetwork = CUSTOM_NETWORK.some((path) => _.has(given, path));
    const retained = this.arm.switches.armResetsOmittedSettings ? _.pick(before, [...READ_ONLY, ...IMMUTABLE]) : before;
    const kept = _.omit(retained, isOnCustomNetwork ? MANAGED_NETWORK.map((path) => path.replace(".value", "")) : []);
    const replaceWhole = (_old: unknown, value: unknown, key: string): unknown =>
      Array.isArray(value) || ["value", "accessConnector"].includes(key) ? value : undefined;
    return _.mergeWith({}, kept, given, replaceWhole);
  }

  #requireStopped(workspace: Workspace, before: Body, after: Body): void {
    const storage = ["enableNoPublicIp", "storageAccountSkuName"].map(parameter);
    const changed = [...CUSTOM_NETWORK, ...storage].filter((path) => differs(before, after, path));
    const isRunning = computeOf(workspace)
      .clusters.all()
      .some(({ state }) => state !== "TERMINATED");
    if (
      isRunning &&
      changed.some((path) => !storage.includes(path) || this.arm.switches.armStorageNeedsStoppedCompute)
    ) {
      throw armError(400, "WorkspaceUpdateNotAllowed", "Terminate all compute in the workspace before this update.");
    }
  }

  #takeGroup(body: Body): Failure | undefined {
    const group = groupIn(body);
    if (group === undefined) return undefined;
    const use = this.arm.groups.get(group);
    if (use === "made" || use === "managed" || (use === "kept" && !this.arm.switches.armKeptGroupIsReusable)) {
      return { code: "ApplianceProvisioningFailed", message: `The managed resource group '${group}' already exists.` };
    }
    this.arm.groups.set(group, "managed");
    return undefined;
  }

  #identitiesFor({ properties }: Body): Wire {
    const { kernel } = this.arm;
    const identity = (): Wire => ({
      principalId: kernel.ids.uuid(),
      tenantId: azureIdentity(kernel).tenantId,
      type: "SystemAssigned",
    });
    return {
      ...(_.get(properties, parameter("prepareEncryption")) === true && { storageAccountIdentity: identity() }),
      ...(_.has(properties, DISK_KEY) && {
        managedDiskIdentity: identity(),
        diskEncryptionSetId: `${String(properties.managedResourceGroupId)}/providers/Microsoft.Compute/diskEncryptionSets/disks`,
      }),
    };
  }

  #defaultsFor({ properties }: Body): Wire | undefined {
    if (properties.computeMode === "Serverless") return undefined;
    const isManaged = !CUSTOM_NETWORK.some((path) => _.has(properties, path));
    const defaults = {
      enableNoPublicIp: true,
      prepareEncryption: false,
      requireInfrastructureEncryption: false,
      enableFedRampCertification: false,
      storageAccountName: `dbstorage${this.arm.kernel.ids.hex(13)}`,
      storageAccountSkuName: "Standard_GRS",
      ...(isManaged &&
        this.arm.switches.armFillsManagedNetwork && {
          natGatewayName: "nat-gateway",
          publicIpName: "nat-gw-public-ip",
          vnetAddressPrefix: "10.139",
        }),
    };
    return _.mapValues(defaults, (value) => ({ value }));
  }
}
