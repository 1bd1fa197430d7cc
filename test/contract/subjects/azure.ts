import type { Emulator } from "../../../src/emulator/index.js";
import { SUBJECT, type Subject } from "../subject.js";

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
  foreign: { add: (service) => service.azure.connector(SUBJECT).edit(foreignTag), live: foreignTag },
  removable: { args: { tags: { team: "data", stage: "prod" } }, live: { tags: { stage: "prod" } } },
  zeros: { args: { tags: { empty: "" } }, sent: { tags: { empty: "" } }, from: {} },
};

export const subjects = [workspace, connector];
