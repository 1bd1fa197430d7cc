import _ from "lodash";
import { emulated, secret, UNKNOWN } from "../../direct/index.js";
import {
  CONNECTOR_ID,
  GROUP,
  identityId,
  MANAGED_KEY,
  NETWORK,
  ON,
  PLACE,
  stackOn,
  VAULT_KEY,
  workspace,
} from "./setting.js";

const service = emulated();
const BALANCER = `${GROUP}/providers/Microsoft.Network/loadBalancers/out`;
const CLOSED = { publicNetworkAccess: "Disabled", requiredNsgRules: "NoAzureDatabricksRules" };

// prettier-ignore
test.each([
  [{ parameters: { customPublicSubnetName: "hosts" } }, "parameters.customPublicSubnetName needs customVirtualNetworkId and customPrivateSubnetName beside it. Give all three, or none."],
  [{ parameters: { customVirtualNetworkId: UNKNOWN } }, "needs customPublicSubnetName and customPrivateSubnetName beside it"],
  [{ parameters: { ...NETWORK, vnetAddressPrefix: "10.1" } }, "parameters.vnetAddressPrefix is for a network that Databricks manages"],
  [{ parameters: { ...NETWORK, customVirtualNetworkId: "hub" } }, "parameters.customVirtualNetworkId must be an ARM id of the form /subscriptions/{id}/resourceGroups/{group}/providers/Microsoft.Network/virtualNetworks/{name}."],
  [{ parameters: { ...NETWORK, customVirtualNetworkId: `${NETWORK.customVirtualNetworkId}/subnets/hosts` } }, "must be an ARM id"],
  [{ managedResourceGroupId: "managed" }, "managedResourceGroupId must be an ARM id of the form /subscriptions/{id}/resourceGroups/{group}."],
  [{ parameters: { enableNoPublicIp: { value: true } } }, "parameters.enableNoPublicIp must be true or false"],
  [{ sku: { name: "premium" } }, "sku must be text"],
  [{ sku: "Premum" }, 'sku looks misspelt. Did you mean "premium"?'],
  [{ sku: "standard", parameters: { prepareEncryption: true } }, 'parameters.prepareEncryption needs the premium tier. Set sku: "premium", or remove it.'],
  [{ sku: "trial", encryption: { entities: { managedServices: MANAGED_KEY } } }, "encryption.entities.managedServices needs the premium tier"],
  [{ computeMode: "Serverless", parameters: NETWORK }, 'parameters has no place in a serverless workspace. Remove it, or set computeMode: "Hybrid".'],
  [{ publicNetworkAccess: "Disabled" }, 'only with requiredNsgRules: "NoAzureDatabricksRules"'],
  [{ ...CLOSED, parameters: { loadBalancerId: BALANCER } }, 'cannot be "Disabled" with a load balancer'],
  [{ defaultStorageFirewall: "Enabled" }, "Add accessConnector."],
  [{ accessConnector: { id: CONNECTOR_ID, identityType: "UserAssigned" } }, "accessConnector.userAssignedIdentityId is required"],
  [{ enhancedSecurityCompliance: { complianceSecurityProfile: ON, automaticClusterUpdate: ON } }, "needs enhancedSecurityMonitoring set to"],
  [{ parameters: { encryption: { keySource: "Microsoft.Keyvault", ...VAULT_KEY } } }, "Set parameters.prepareEncryption: true."],
  [{ name: "a/b?c" }, "name must be 3 to 64 letters, digits, _ and -"],
  [{ resourceGroupName: GROUP }, "resourceGroupName must be the group's name, not its id"],
  [{ resourceGroupName: ".." }, "resourceGroupName must be the group's name"],
  [{ subscriptionId: "Production" }, "subscriptionId must be the subscription's id, a GUID"],
  [{ resourceGroupName: secret("hidden") }, "resourceGroupName is secret, but becomes part of the id"],
  [{ tags: { "a/b": "c" } }, 'tags["a/b"] needs a name with none of'],
  [{ tags: { team: "a", Team: "b" } }, "tags.Team differs from another tag only in case"],
  [{ auth: { token: "dapi-mine" } }, "auth.token does not open Azure Resource Manager"],
  [{ workspaceName: "analytics" }, "workspaceName is not an argument. Write name."],
])("a workspace with %j is refused at preview", async (args, message) => {
  const { errors, requests } = await stackOn(service).failing.preview(workspace(args));
  expect({ errors, requests }).toEqual({ errors: [expect.stringContaining(message)], requests: [] });
});

test.each([
  { sku: "standard", parameters: { prepareEncryption: false }, defaultStorageFirewall: "Disabled" },
  { sku: UNKNOWN, parameters: { prepareEncryption: true } },
  { computeMode: "Serverless", publicNetworkAccess: "Disabled" },
  { resourceGroupName: "Données_(prod).1" },
])("a workspace with %j passes", async (args) => {
  expect((await stackOn(service).preview(workspace(args))).changes).toEqual({ analytics: "create" });
});

test.each([
  [
    "a new tier",
    { sku: "enterprise", parameters: { prepareEncryption: true } },
    "sku, which is a word that this version",
  ],
  ["new rules", { ...CLOSED, requiredNsgRules: "Minimal" }, "requiredNsgRules, which is a word that this version"],
  ["51 tags", { tags: _.fromPairs(_.times(51, (index) => [`t${index}`, ""])) }, "more than the 50 tags"],
  ["a long tag name", { tags: { ["x".repeat(513)]: "" } }, "more than the 512 characters"],
  ["a long tag", { tags: { team: "x".repeat(257) } }, "above the documented limit of 256"],
])("a workspace with %s passes with a warning", async (_what, args, words) => {
  expect((await stackOn(service).preview(workspace(args))).warnings).toEqual([expect.stringContaining(words)]);
});

test.each([
  [{ type: "UserAssigned" }, "needs at least one identity"],
  [{ type: "SystemAssigned", userAssignedIdentities: [identityId("lake")] }, "is not used by this identity.type"],
  [{ type: "UserAssigned", userAssignedIdentities: ["lake"] }, "must be an ARM id"],
])("a connector with the identity %j is refused at preview", async (identity, message) => {
  const program = (declare) => declare("AccessConnector", "lake", { ...PLACE, identity });
  expect((await stackOn(service).failing.preview(program)).errors).toEqual([expect.stringContaining(message)]);
});
