import type { Emulator } from "../../../src/emulator/index.js";
import { type FieldChange, SUBJECT, type Subject } from "../subject.js";

export const GROUP = "/subscriptions/5b5c4190-3e7a-4d28-9f61-8c0a7d2b4e13/resourceGroups/Data";
export const NETWORK = {
  customVirtualNetworkId: `${GROUP}/providers/Microsoft.Network/virtualNetworks/Hub`,
  customPublicSubnetName: "hosts",
  customPrivateSubnetName: "containers",
};
export const identityId = (name: string) =>
  `${GROUP}/providers/Microsoft.ManagedIdentity/userAssignedIdentities/${name}`;

const PLACE = { resourceGroupName: "Data", location: "westeurope", tags: { team: "data" } };
const inAzure = { cloud: "azure", env: (service: Emulator) => service.azureEnv } as const;
const foreignTag = { tags: { costCentre: "4711" } };

const placeFields: Subject["fields"] = {
  subscriptionId: "The emulator has one subscription",
  resourceGroupName: {
    to: (_declare, service) => (service.azure.addResourceGroup("Other"), "Other"),
    effect: "replace",
    live: { id: expect.stringContaining("/resourceGroups/Other/") },
  },
  name: { to: "renamed", effect: "replace" },
  auth: { to: { type: "azure-client-secret" }, effect: "none" },
};

/** A setting among the properties of a premium workspace. */
const property = (field: string, to: unknown, more?: Partial<FieldChange>): Subject["fields"] => ({
  [field]: { to, live: { properties: { [field]: to } }, ...more, from: { sku: "premium", ...more?.from } },
});
const accessConnector = {
  id: `${GROUP}/providers/Microsoft.Databricks/accessConnectors/lake`,
  identityType: "UserAssigned",
  userAssignedIdentityId: identityId("Lake"),
};
const keyVaultProperties = { keyVaultUri: "https://acme.vault.azure.net/", keyName: "root", keyVersion: "1" };

const workspace: Subject = {
  type: "AzureWorkspace",
  ...inAzure,
  args: { ...PLACE, sku: "standard", parameters: NETWORK, allowReplace: true },
  objects: (service) => service.azure.workspaces().map(({ details }) => details),
  changes: [
    { args: { tags: { team: "ml" } }, writes: [/^PATCH /], live: { tags: { team: "ml" } } },
    { args: { sku: "premium" }, writes: [/^PUT /], live: { sku: { name: "premium" } }, isNoDrift: true },
    { args: { forceDeletion: true }, effect: "none" },
    { args: { sku: "trial" }, effect: "replace", live: { sku: { name: "trial" } } },
  ],
  fields: {
    ...placeFields,
    location: { to: "northeurope", effect: "replace" },
    sku: { from: { sku: "premium" }, to: "standard", live: { sku: { name: "standard" } } },
    ...property("computeMode", "Serverless", { effect: "replace", from: { parameters: undefined } }),
    ...property("managedResourceGroupId", `${GROUP}-managed`, { effect: "replace" }),
    ...property("requiredNsgRules", "NoAzureDatabricksRules"),
    parameters: {
      from: { parameters: undefined },
      to: { enableNoPublicIp: false },
      live: { properties: { parameters: { enableNoPublicIp: { value: false } } } },
    },
    ...property("encryption", {
      entities: { managedServices: { keySource: "Microsoft.Keyvault", keyVaultProperties } },
    }),
    ...property("enhancedSecurityCompliance", { automaticClusterUpdate: { value: "Enabled" } }),
    ...property("defaultStorageFirewall", "Enabled", { from: { accessConnector } }),
    ...property("accessConnector", accessConnector),
    ...property("defaultCatalog", { initialType: "HiveMetastore" }, { effect: "replace" }),
    ...property("authorizations", [{ principalId: "p1", roleDefinitionId: "r1" }]),
    ...property("uiDefinitionUri", "https://example.com/ui.json"),
    extra: { to: { novelField: "on" }, live: { properties: { novelField: "on" } } },
  },
  foreign: { add: (service) => service.azure.workspace(SUBJECT).edit(foreignTag), live: foreignTag },
  removable: {
    args: { publicNetworkAccess: "Disabled", requiredNsgRules: "NoAzureDatabricksRules" },
    live: { properties: { publicNetworkAccess: "Disabled" } },
  },
  zeros: {
    args: { parameters: { ...NETWORK, enableNoPublicIp: false }, tags: { empty: "" } },
    sent: { properties: { parameters: { enableNoPublicIp: { value: false } } } },
    from: {},
  },
};

const connector: Subject = {
  type: "AccessConnector",
  ...inAzure,
  args: { ...PLACE, identity: { type: "SystemAssigned" } },
  objects: (service) => service.azure.connectors().map(({ details }) => details),
  changes: [
    { args: { tags: { team: "ml" } }, writes: [/^PUT /], live: { tags: { team: "ml" } } },
    {
      args: { identity: { type: "SystemAssigned,UserAssigned", userAssignedIdentities: [identityId("Lake")] } },
      writes: [/^PUT /],
      live: { identity: { type: expect.stringContaining("UserAssigned") } },
    },
    { args: { location: "northeurope" }, effect: "replace", live: { location: expect.stringMatching(/north/i) } },
  ],
  fields: { ...placeFields, extra: { to: { novelField: "on" }, live: { properties: { novelField: "on" } } } },
  foreign: { add: (service) => service.azure.connector(SUBJECT).edit(foreignTag), live: foreignTag },
  removable: { args: { tags: { team: "data", stage: "prod" } }, live: { tags: { stage: "prod" } } },
  zeros: { args: { tags: { empty: "" } }, sent: { tags: { empty: "" } }, from: {} },
};

export const subjects = [workspace, connector];
