import { cloneDeep, get, invert, isEmpty, mapKeys, mapValues, omit, set } from "lodash";
import type { ArmResource } from "../../api/azure/resources";
import { compact, type Edit, isObject, type JsonObject, type Value } from "../../diff";
import { DISK_KEY_ROTATION, MANAGED_NETWORK } from "../../resources/azure/workspace-rules";
import { PLACEMENT, placementOf, unmodelledOf } from "./scope";

const READ_ONLY = [
  "provisioningState",
  "workspaceId",
  "workspaceUrl",
  "createdBy",
  "updatedBy",
  "createdDateTime",
  "isUcEnabled",
  "diskEncryptionSetId",
  "managedDiskIdentity",
  "storageAccountIdentity",
  "privateEndpointConnections",
  "parameters.resourceTags",
];

/** The storage key's fields alone are not in camelCase. */
const STORAGE_KEY_SPELLING = { keyName: "KeyName", keyVersion: "keyversion", keyVaultUri: "keyvaulturi" };

const PROFILE = "enhancedSecurityCompliance.complianceSecurityProfile";

/** A workspace as arguments spell it. Fields that the library does not know stay, since a PUT must send them back. */
export function valueOf(workspace: ArmResource): JsonObject {
  const { parameters: wrapped, ...properties } = workspace.properties;
  const parameters = mapValues(wrapped, (parameter) => parameter?.value) as JsonObject;
  const value = {
    // Workspaces older than the field are hybrid.
    computeMode: "Hybrid",
    ...properties,
    parameters: { ...parameters, encryption: withKeysRenamed(parameters.encryption, invert(STORAGE_KEY_SPELLING)) },
    ...placementOf(workspace),
    sku: workspace.sku?.name,
  };
  return omit(compact(value), READ_ONLY);
}

/** The body of a PUT that takes a workspace to `target`. A new one has no `current`. */
export function bodyOf(target: JsonObject, current?: ArmResource): JsonObject {
  const live = current ? valueOf(current) : {};
  const { parameters: plain, ...properties }: JsonObject = omit(cloneDeep(target), [...PLACEMENT, "sku"]);
  if (get(properties, `${PROFILE}.value`) === "Enabled" && isEmpty(get(properties, `${PROFILE}.complianceStandards`))) {
    set(properties, `${PROFILE}.complianceStandards`, ["NONE"]);
  }

  const given = isObject(plain) ? plain : {};
  const leavesManagedNetwork =
    given.customVirtualNetworkId !== undefined && get(live, "parameters.customVirtualNetworkId") === undefined;
  const parameters = compact({
    ...omit(given, leavesManagedNetwork ? MANAGED_NETWORK : []),
    encryption: withKeysRenamed(given.encryption, STORAGE_KEY_SPELLING),
  });
  const name = ((target.sku ?? live.sku ?? "premium") as string).toLowerCase();
  return compact({
    ...unmodelledOf(current),
    location: target.location,
    // The rest of a SKU, such as its tier, describes the one that the workspace has.
    sku: { ...(current?.sku?.name.toLowerCase() === name && (current.sku as JsonObject)), name },
    tags: target.tags,
    properties: {
      computeMode: "Hybrid",
      ...properties,
      parameters: isEmpty(parameters) ? undefined : mapValues(parameters, (value) => ({ value })),
    },
  });
}

/** Whether an edit takes away a setting that the compliance profile needs, which is on for good. */
export function undoesCompliance({ path: [field], value }: Edit, live: JsonObject): boolean {
  return field === "enhancedSecurityCompliance" && value === undefined && get(live, `${PROFILE}.value`) === "Enabled";
}

/** Whether an edit takes away a block that only says that its setting is off. Leaving it out says the same. */
export function removesWhatIsOff({ value, live }: Edit): boolean {
  return value === undefined && (get(live, "value") === "Disabled" || get(live, "keySource") === "Default");
}

export function followsDiskKey(workspace: JsonObject): boolean {
  return get(workspace, DISK_KEY_ROTATION) === true;
}

/** How reads spell these names is not documented, so they match in any case. */
function withKeysRenamed(block: Value, names: Readonly<Record<string, string>>): Value {
  if (!isObject(block)) return block;
  const byLowerCase = new Map(Object.entries(names).map(([from, to]) => [from.toLowerCase(), to]));
  return mapKeys(block, (_value, key) => byLowerCase.get(key.toLowerCase()) ?? key);
}
