import { get } from "lodash";
import {
  armId,
  conditional,
  type Effect,
  ignoringCase,
  inPlace,
  type Json,
  type JsonObject,
  keyedBy,
  member,
  normalised,
  option,
  ownedByKey,
  replace,
  type Rule,
  type RuleOptions,
  type RuleTable,
  type Value,
  whole,
  writeOnly,
} from "../../diff";
import { type RulesOf, rulesUnder } from "../core";
import { azureRules } from "./fields";
import type { AzureWorkspaceDeclaration } from "./workspace-fields";

export const CUSTOM_NETWORK = ["customVirtualNetworkId", "customPublicSubnetName", "customPrivateSubnetName"] as const;
export const MANAGED_NETWORK = ["natGatewayName", "publicIpName", "vnetAddressPrefix"] as const;
export const DISK_KEY_ROTATION = "encryption.entities.managedDisk.rotationToLatestKeyVersionEnabled";

const createOnly = (options?: RuleOptions): Rule => replace("Azure sets it once, when the workspace is made", options);

const neverRemoved = (reason: string, options?: RuleOptions): Rule =>
  inPlace({ ...options, reason, staysIfRemoved: true });

function onForGood(reason: string, on: Value, options: RuleOptions): Rule {
  return conditional(reason, (from, to) => (from === on && to !== on ? "replace" : "inPlace"), options);
}

const isSku = (value: Value, name: string): boolean => typeof value === "string" && value.toLowerCase() === name;

function skuEffect(_from: Value, to: Value): Effect {
  return isSku(to, "trial") ? "replace" : "inPlace";
}

/** Azure writes no standard as `["NONE"]`. */
function standardsIn(list: Value): string[] {
  return Array.isArray(list) ? [...new Set(list as string[])].filter((standard) => standard !== "NONE").sort() : [];
}

function standardsEffect(from: Value, to: Value): Effect {
  return standardsIn(from).every((standard) => standardsIn(to).includes(standard)) ? "inPlace" : "replace";
}

const network = (as: RuleOptions["as"]): Rule =>
  neverRemoved("all compute must be stopped, and there is no way back to a managed network", { as });

const key = (options?: RuleOptions): Rule => neverRemoved("a key can be rotated, and not taken away", options);

/** A vault's address is the same with or without its last slash. */
const vaultAddress = armId;

const managedKeyRules: RuleTable = {
  keySource: key({ as: ignoringCase }),
  "keyVaultProperties.keyVaultUri": key({ as: vaultAddress }),
};

function authorizationKey(entry: Json): string {
  return [member(entry, "principalId"), member(entry, "roleDefinitionId")]
    .map((id) => id as string)
    .join(" as ")
    .toLowerCase();
}

/** Azure may keep a setting that a PUT leaves out, so each either has a value that clears it, or stays. */
export const azureWorkspaceRules: RulesOf<AzureWorkspaceDeclaration> = {
  ...azureRules,
  sku: conditional("no workspace can become a trial", skuEffect, {
    as: ignoringCase,
    absent: "premium",
    staysIfRemoved: true,
    // Azure retires the standard tier by upgrading what is left of it.
    satisfiedBy: (declared, live) => isSku(declared, "standard") && isSku(live, "premium"),
  }),
  computeMode: createOnly({ as: ignoringCase }),
  managedResourceGroupId: createOnly({ as: armId }),
  publicNetworkAccess: inPlace({ clearWith: "Enabled" }),
  requiredNsgRules: inPlace({ clearWith: "AllRules" }),
  parameters: inPlace({ as: ownedByKey }),
  ...rulesUnder("parameters", {
    "*": inPlace({ as: ownedByKey, staysIfRemoved: true }),
    customVirtualNetworkId: network(armId),
    customPublicSubnetName: network(ignoringCase),
    customPrivateSubnetName: network(ignoringCase),
    enableNoPublicIp: inPlace({ clearWith: true }),
    natGatewayName: createOnly({ as: ignoringCase, absent: "nat-gateway" }),
    publicIpName: createOnly({ as: ignoringCase, absent: "nat-gw-public-ip" }),
    vnetAddressPrefix: createOnly({ absent: "10.139" }),
    loadBalancerId: createOnly({ as: armId }),
    loadBalancerBackendPoolName: createOnly({ as: ignoringCase }),
    storageAccountName: createOnly(),
    storageAccountSkuName: inPlace({ clearWith: "Standard_GRS" }),
    amlWorkspaceId: createOnly({ as: armId }),
    requireInfrastructureEncryption: createOnly({ absent: false }),
    prepareEncryption: onForGood("the storage's identity cannot be taken away", true, { absent: false }),
    encryption: inPlace({ clearWith: { keySource: "Default" } }),
    "encryption.keySource": inPlace({ as: ignoringCase, clearWith: "Default" }),
    "encryption.keyVaultUri": inPlace({ as: vaultAddress }),
  }),
  encryption: key(),
  "encryption.entities.managedServices": key(),
  "encryption.entities.managedDisk": key(),
  ...rulesUnder("encryption.entities.managedServices", managedKeyRules),
  ...rulesUnder("encryption.entities.managedDisk", managedKeyRules),
  [DISK_KEY_ROTATION]: inPlace({ clearWith: false }),
  enhancedSecurityCompliance: inPlace({ as: ownedByKey }),
  ...rulesUnder("enhancedSecurityCompliance", {
    automaticClusterUpdate: inPlace({ clearWith: { value: "Disabled" } }),
    "automaticClusterUpdate.value": inPlace({ clearWith: "Disabled" }),
    enhancedSecurityMonitoring: inPlace({ clearWith: { value: "Disabled" } }),
    "enhancedSecurityMonitoring.value": inPlace({ clearWith: "Disabled" }),
    "complianceSecurityProfile.value": onForGood("the profile cannot be switched off", "Enabled", {
      absent: "Disabled",
    }),
    "complianceSecurityProfile.complianceStandards": conditional("a standard cannot be taken away", standardsEffect, {
      as: normalised(standardsIn),
      absent: [],
    }),
  }),
  defaultStorageFirewall: inPlace({ clearWith: "Disabled" }),
  accessConnector: inPlace(),
  "accessConnector.id": inPlace({ as: armId }),
  "accessConnector.userAssignedIdentityId": inPlace({ as: armId }),
  defaultCatalog: createOnly({ as: writeOnly }),
  "defaultCatalog.initialType": createOnly({ as: ignoringCase }),
  authorizations: inPlace({ as: keyedBy(authorizationKey), clearWith: [] }),
  "authorizations.principalId": inPlace({ as: ignoringCase }),
  "authorizations.roleDefinitionId": inPlace({ as: ignoringCase }),
  uiDefinitionUri: inPlace({ staysIfRemoved: true }),
  extra: inPlace({ as: ownedByKey, staysIfRemoved: true }),
  forceDeletion: option(),
  allowReplace: option(),
  ifExists: option(),
};

export function azureWorkspaceRulesFor(args: JsonObject): RuleTable {
  const reason = "the network of a workspace with a load balancer cannot change";
  const pinnedNetwork = CUSTOM_NETWORK.map((field) => [`parameters.${field}`, replace(reason, { as: armId })] as const);
  // The settings of a managed network go with it, in the write that moves the workspace.
  const leftBehind = MANAGED_NETWORK.map((field): [string, Rule] => [`parameters.${field}`, { effect: "none" }]);
  return {
    // The connector stays as a whole, though its identity goes when another kind takes its place.
    ...(args.accessConnector === undefined && { accessConnector: inPlace({ as: whole, staysIfRemoved: true }) }),
    ...(get(args, "parameters.customVirtualNetworkId") !== undefined && Object.fromEntries(leftBehind)),
    ...(get(args, "parameters.loadBalancerId") !== undefined && Object.fromEntries(pinnedNetwork)),
    ...(get(args, DISK_KEY_ROTATION) === true && {
      "encryption.entities.managedDisk.keyVaultProperties.keyVersion": key({ as: writeOnly }),
    }),
  };
}
