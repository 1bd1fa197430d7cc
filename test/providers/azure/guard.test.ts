import { emulated, UNKNOWN } from "../../direct/index.js";
import { GROUP, holding, NETWORK, ON, stackOn, verbs, workspace } from "./setting.js";

const service = emulated({ cloud: "azure" });
const profile = (complianceSecurityProfile) => ({
  enhancedSecurityCompliance: { automaticClusterUpdate: ON, enhancedSecurityMonitoring: ON, complianceSecurityProfile },
});
const balanced = { ...NETWORK, loadBalancerId: `${GROUP}/providers/Microsoft.Network/loadBalancers/out` };
const POLICY = { definition: {} };

// prettier-ignore
test.each([
  ["location", {}, { location: "northeurope" }],
  ["name", {}, { name: "other" }],
  ["resourceGroupName", {}, { resourceGroupName: "other" }],
  ["sku", { sku: "standard" }, { sku: "trial" }],
  ["computeMode", {}, { computeMode: "Serverless" }],
  ["managedResourceGroupId", {}, { managedResourceGroupId: `${GROUP}-managed` }],
  ["defaultCatalog", { defaultCatalog: { initialName: "a" } }, { defaultCatalog: { initialName: "b" } }],
  ["parameters.requireInfrastructureEncryption", {}, { parameters: { requireInfrastructureEncryption: true } }],
  ["parameters.prepareEncryption", { parameters: { prepareEncryption: true } }, { parameters: { prepareEncryption: false } }],
  ["parameters.customPublicSubnetName", { parameters: balanced }, { parameters: { ...balanced, customPublicSubnetName: "b" } }],
  ["enhancedSecurityCompliance.complianceSecurityProfile.value", profile(ON), profile({ value: "Disabled" })],
  [
    "enhancedSecurityCompliance.complianceSecurityProfile.complianceStandards",
    profile({ ...ON, complianceStandards: ["HIPAA"] }),
    profile({ ...ON, complianceStandards: ["PCI_DSS"] }),
  ],
])("a change of %s is refused at preview without allowReplace", async (field, before, after) => {
  const stack = stackOn(service);
  await stack.up(workspace(before));
  const { errors, requests } = await stack.failing.preview(workspace(after));
  expect(errors[0]).toContain(`AzureWorkspace "analytics" would be destroyed and made again, because ${field} changed`);
  expect(errors[0]).toContain("Undo that change, or set allowReplace: true.");
  expect(requests).toEqual([]);
});

test("an unknown replacing value warns in preview, and is refused before any write once it turns out changed", async () => {
  const stack = stackOn(service);
  await stack.up(holding("ClusterPolicy", POLICY));
  const changed = (location) => holding("ClusterPolicy", POLICY, { location, tags: { team: "ml" } });

  expect(await stack.preview(changed(UNKNOWN))).toMatchObject({
    changes: { analytics: "update" },
    warnings: [expect.stringContaining("may be replaced: location is not known yet")],
  });
  expect(await stack.failing.up(changed("northeurope"))).toMatchObject({
    errors: [expect.stringContaining("allowReplace")],
    requests: [],
  });
});

test.each([
  ["that keeps the name goes first", { location: "northeurope" }, ["DELETE", "PUT"]],
  ["with another name comes first", { name: "successor" }, ["PUT", "DELETE"]],
])("a replacement %s, gets a managed group of its own, and brings its contents", async (_name, change, order) => {
  const stack = stackOn(service);
  await stack.up(holding("ClusterPolicy", POLICY));
  const replaced = holding("ClusterPolicy", POLICY, { ...change, allowReplace: true });

  const { changes, writes } = await stack.up(replaced);

  expect(changes).toEqual({ analytics: "replace", inside: "replace" });
  expect(verbs(writes.filter((write) => write.includes("/subscriptions/")))).toEqual(order);
  const [only, ...others] = service.azure.workspaces();
  expect(others).toEqual([]);
  expect(service.workspace(only.workspaceId).policies()).toMatchObject([{ name: "inside" }]);
  expect(service.azure.resourceGroups()).toHaveLength(2);
  await stack.expectQuiet(replaced);
});

test.each([
  ["managedResourceGroupId", { managedResourceGroupId: `${GROUP}-managed` }],
  ["parameters.storageAccountName", { parameters: { storageAccountName: "acmeroot" } }],
])("a replacement that would reuse %s is refused before the workspace is destroyed", async (field, args) => {
  const stack = stackOn(service);
  await stack.up(workspace(args));
  expect(await stack.failing.up(workspace({ ...args, location: "northeurope", allowReplace: true }))).toMatchObject({
    errors: [expect.stringContaining(`Change or remove ${field}.`)],
    writes: [],
  });
});

test("--replace does not overwrite the workspace that it is to replace", async () => {
  const stack = stackOn(service);
  await stack.up(workspace());
  expect((await stack.failing.up(workspace(), { replace: "analytics", refresh: true })).writes).toEqual([]);
});
