import type { Emulator } from "../../../src/emulator/index.js";
import { parseWorkspaceId } from "../../../src/resources/workspace-id.js";
import { GROUP } from "../../contract/subjects/azure.js";
import { SMALL_CLUSTER } from "../../contract/subjects/compute.js";
import { DirectStack } from "../../direct/index.js";

export { GROUP, identityId, NETWORK } from "../../contract/subjects/azure.js";

export const PLACE = { resourceGroupName: "Data", location: "westeurope" };
export const ARM_ID = `${GROUP}/providers/Microsoft.Databricks/workspaces/analytics`;
export const CONNECTOR_ID = `${GROUP}/providers/Microsoft.Databricks/accessConnectors/lake`;
export const VAULT_KEY = { keyVaultUri: "https://acme.vault.azure.net/", keyName: "root", keyVersion: "1" };
export const MANAGED_KEY = { keySource: "Microsoft.KeyVault", keyVaultProperties: VAULT_KEY };
export const CLUSTER = { ...SMALL_CLUSTER, nodeTypeId: "Standard_DS3_v2" };
export const ON = { value: "Enabled" };

/** The body with which someone else makes a workspace. */
export const BY_HAND = {
  location: "westeurope",
  sku: { name: "premium" },
  tags: { owner: "finance" },
  properties: { computeMode: "Hybrid", managedResourceGroupId: `${GROUP}-managed` },
};

export const stackOn = (service: Emulator) => new DirectStack(service, { env: service.azureEnv });

export const workspace =
  (args = {}, options = {}) =>
  (declare) =>
    declare("AzureWorkspace", "analytics", { ...PLACE, ...args }, options);

/** The workspace with something of this type inside. */
export const holding =
  (type: string, inner: object, args = {}) =>
  async (declare) => {
    const { id } = await workspace(args)(declare);
    await declare(type, "inside", { workspace: parseWorkspaceId(id) ?? id, ...inner });
  };

export const verbs = (writes: string[]) => writes.map((write) => write.split(" ")[0]);
export const bodyIn = ({ requests }) => requests.find(({ write }) => write).body;
