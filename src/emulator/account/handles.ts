import { findOne } from "../kernel/lookup";
import { asReceived, mergePatch, type Wire } from "../kernel/wire";
import { identitiesOf } from "../access/scim/identities";
import { rosterOf } from "../access/scim/roster";
import type { Account } from "./account";
import type { Collection, Configuration, NetworkFault } from "./configuration";
import { nameOf } from "./configurations";
import type { Deployment } from "./deployment";
import type { Attachment, Metastore } from "./metastores";
import { assignedIn, permissionOf } from "./permission-assignments";

export interface ConfigurationHandle {
  readonly id: string;
  /** A key has no name, so its id is used. */
  readonly name: string;
  /** What a read would answer. */
  readonly details: Wire;
  /** Merges API fields into the stored ones, even those that the API cannot change. */
  edit(patch: Wire): void;
  delete(): void;
}

export interface AccountWorkspaceHandle extends ConfigurationHandle {
  readonly metastore: Readonly<Attachment> | undefined;
  /** The permission of each user, service principal and account group that is assigned, by name. */
  readonly assignments: Record<string, "USER" | "ADMIN">;
  /** `null` detaches the metastore. */
  setMetastore(metastoreId: string | null, defaultCatalogName?: string): void;
  /** `null` takes the assignment away. */
  assign(principalNameOrId: string, permission: "USER" | "ADMIN" | null): void;
}

/** Acts on the account's workspaces and their configurations as someone else would. */
export interface ProvisioningHandles {
  /** All but those that are being deleted. */
  workspaces(): AccountWorkspaceHandle[];
  workspace(nameOrId: string): AccountWorkspaceHandle;
  /** Takes the fields of `POST workspaces`. */
  addWorkspace(fields: Wire): AccountWorkspaceHandle;
  configurations(collection: Collection): ConfigurationHandle[];
  configuration(collection: Collection, nameOrId: string): ConfigurationHandle;
  /** Takes the fields of the collection's `POST`. */
  addConfiguration(collection: Collection, fields: Wire): ConfigurationHandle;
  /** Gives the new metastore's id. */
  addMetastore(options?: Omit<Metastore, "id">): string;
  /** The role was made just now, so it fails validation for `roleDelay`. */
  addRole(arn: string): void;
  /** The role fails validation from now on. Returns a function that undoes this. */
  failRole(arn: string): () => void;
  /** Workspaces on this VPC fail to launch, and updates onto it are reverted. Returns a function that undoes this. */
  failVpc(vpcId: string, message: string, type?: NetworkFault["error_type"]): () => void;
  /** The endpoint ends up in this state. Returns a function that undoes this. */
  failEndpoint(awsVpcEndpointId: string, state?: string): () => void;
  /** Updates of workspaces are accepted, and then silently reverted. Returns a function that undoes this. */
  revertUpdates(): () => void;
  /** Allows `deployment_name`. */
  setDeploymentPrefix(prefix: string): void;
}

function configurationHandle(
  { configurations, workspaces }: Account,
  configuration: Configuration,
): ConfigurationHandle {
  return {
    id: configuration.id,
    get name() {
      return (nameOf(configuration) as string | undefined) ?? configuration.id;
    },
    get details() {
      return asReceived(configurations.view(configuration, workspaces));
    },
    edit: (patch) => void (configuration.fields = mergePatch(configuration.fields, patch)),
    delete: () => configurations.delete(configuration, workspaces),
  };
}

function workspaceHandle({ workspaces, metastores, kernel }: Account, deployment: Deployment): AccountWorkspaceHandle {
  const roster = rosterOf(deployment.workspace);
  return {
    id: deployment.id,
    get name() {
      return deployment.fields.workspace_name;
    },
    get details() {
      return asReceived(deployment.catchUp().view());
    },
    get metastore() {
      return metastores.attachments.get(deployment);
    },
    get assignments() {
      return Object.fromEntries(assignedIn(roster).map((identity) => [identity.name, permissionOf(roster, identity)]));
    },
    edit: (patch) => deployment.catchUp().edit(patch),
    delete: () => void kernel.workspaces.delete(workspaces.get(deployment.id).id),
    setMetastore(metastoreId, defaultCatalogName) {
      if (metastoreId === null) metastores.attachments.delete(deployment);
      else metastores.attach(deployment, metastoreId, defaultCatalogName);
    },
    assign(nameOrId, permission) {
      const identity = findOne("principal", identitiesOf(kernel).all(), nameOrId);
      if (permission === null) roster.unassign(identity);
      else roster.assign(identity, permission === "ADMIN");
    },
  };
}

function setUntilUndone<Value>(map: Map<string, Value>, key: string, value: Value): () => void {
  map.set(key, value);
  return () => void map.delete(key);
}

export function provisioningHandles(account: Account): ProvisioningHandles {
  const { kernel } = account;
  const workspaces = (): AccountWorkspaceHandle[] =>
    account.workspaces.all().flatMap((each) => (each.goneAt === undefined ? [workspaceHandle(account, each)] : []));
  const configurations = (collection: Collection): ConfigurationHandle[] =>
    account.configurations.all(collection).map((each) => configurationHandle(account, each));
  return {
    workspaces,
    workspace: (nameOrId) => findOne("workspace", workspaces(), nameOrId),
    addWorkspace: (fields) => workspaceHandle(account, account.workspaces.create(fields, kernel.someoneElse)),
    configurations,
    configuration: (collection, nameOrId) => findOne(`entry in ${collection}`, configurations(collection), nameOrId),
    addConfiguration: (collection, fields) =>
      configurationHandle(account, account.configurations.create(collection, fields)),
    addMetastore(options) {
      const id = kernel.ids.uuid();
      account.metastores.all.push({ ...options, id });
      return id;
    },
    addRole: (arn) => void account.rolesReadyAt.set(arn, account.now() + account.durations.roleDelay),
    failRole: (arn) => setUntilUndone(account.rolesReadyAt, arn, Infinity),
    failVpc: (vpcId, message, type = "subnet") =>
      setUntilUndone(account.networkFaults, vpcId, { error_type: type, error_message: message }),
    failEndpoint: (id, state = "rejected") => setUntilUndone(account.endpointFinalStates, id, state),
    revertUpdates() {
      account.revertsUpdates = true;
      return () => void (account.revertsUpdates = false);
    },
    setDeploymentPrefix: (prefix) => void (account.deploymentPrefix = prefix),
  };
}
