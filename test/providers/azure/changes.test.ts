import { emulated, UNKNOWN } from "../../direct/index.js";
import {
  ARM_ID,
  bodyIn,
  CLUSTER,
  CONNECTOR_ID,
  GROUP,
  holding,
  identityId,
  MANAGED_KEY,
  NETWORK,
  ON,
  PLACE,
  stackOn,
  VAULT_KEY,
  verbs,
  workspace,
} from "./setting.js";

const service = emulated({ cloud: "azure" });
const live = () => service.azure.workspace("analytics");
const profile = (complianceSecurityProfile) => ({
  enhancedSecurityCompliance: { automaticClusterUpdate: ON, enhancedSecurityMonitoring: ON, complianceSecurityProfile },
});

const EVERYTHING = {
  publicNetworkAccess: "Disabled",
  requiredNsgRules: "NoAzureDatabricksRules",
  parameters: { enableNoPublicIp: false, storageAccountSkuName: "Standard_ZRS" },
  enhancedSecurityCompliance: { automaticClusterUpdate: ON, enhancedSecurityMonitoring: ON },
  defaultStorageFirewall: "Enabled",
  accessConnector: { id: CONNECTOR_ID, identityType: "UserAssigned", userAssignedIdentityId: identityId("Lake") },
};

async function deployed(args = {}) {
  const stack = stackOn(service);
  await stack.up(workspace(args));
  return stack;
}

test("normalised ids and regions, filled-in parameters and a policy's tags are quiet, and those tags survive a tag change", async () => {
  Object.assign(service.switches, { armRespells: true, armFillsManagedNetwork: true });
  service.azure.setPolicyTags({ costCentre: "4711" });
  const args = {
    ...EVERYTHING,
    managedResourceGroupId: `${GROUP}-Managed`,
    encryption: { entities: { managedServices: MANAGED_KEY } },
    defaultCatalog: { initialType: "UnityCatalog" },
  };
  const stack = await deployed({ ...args, tags: { team: "data", stage: "test" } });
  service.azure.setPolicyTags({});
  expect(live().details).toMatchObject({ location: "West Europe", id: ARM_ID.toLowerCase() });
  await stack.expectQuiet(workspace({ ...args, tags: { team: "data", stage: "test" } }));

  const { writes } = await stack.up(workspace({ ...args, tags: { team: "ml" } }));

  expect(writes).toEqual([`PATCH ${ARM_ID}`]);
  expect(live().tags).toEqual({ team: "ml", costCentre: "4711" });
});

test("another spelling in the program, or declaring what Azure filled in, writes and replaces nothing", async () => {
  const stack = await deployed();
  const { managedResourceGroupId, parameters } = live().details.properties;
  const { changes, writes } = await stack.up(
    workspace({
      location: "West Europe",
      resourceGroupName: "DATA",
      sku: "Premium",
      computeMode: "Hybrid",
      managedResourceGroupId,
      parameters: { storageAccountName: parameters.storageAccountName.value, requireInfrastructureEncryption: false },
    }),
  );
  expect({ changes, writes }).toEqual({ changes: { analytics: "update" }, writes: [] });
});

test("the last tag can be removed", async () => {
  await (await deployed({ tags: { team: "data" } })).up(workspace());
  expect(live().tags).toEqual({});
});

describe.each([false, true])("where a PUT resets what it leaves out: %s", (resets) => {
  beforeEach(() => void (service.switches.armResetsOmittedSettings = resets));

  test("an update keeps what others set, also fields that the library does not know", async () => {
    const stack = await deployed({ sku: "standard" });
    const theirs = { novel: { on: true }, parameters: { enableNoPublicIp: { value: false }, future: { value: "x" } } };
    live().edit({ properties: theirs, tags: { owner: "finance" } });

    await stack.up(workspace({ sku: "premium" }));

    expect(live().details).toMatchObject({ sku: { name: "premium" }, properties: theirs, tags: { owner: "finance" } });
  });

  test("settings that are no longer declared go back to their defaults", async () => {
    const stack = await deployed(EVERYTHING);
    expect(verbs((await stack.up(workspace())).writes)).toEqual(["PUT"]);
    const off = { value: "Disabled" };
    expect(live().details.properties).toMatchObject({
      publicNetworkAccess: "Enabled",
      requiredNsgRules: "AllRules",
      parameters: { enableNoPublicIp: { value: true }, storageAccountSkuName: { value: "Standard_GRS" } },
      enhancedSecurityCompliance: { automaticClusterUpdate: off, enhancedSecurityMonitoring: off },
      defaultStorageFirewall: "Disabled",
    });
    await stack.expectQuiet(workspace());
  });

  test("the storage key comes at the second deploy, in ARM's own spelling, and can be switched off again", async () => {
    const keyed = workspace({
      parameters: { prepareEncryption: true, encryption: { keySource: "Microsoft.Keyvault", ...VAULT_KEY } },
    });
    const stack = stackOn(service);
    expect((await stack.up(keyed)).warnings).toEqual([
      expect.stringContaining("Let its storageAccountIdentity use that key"),
    ]);
    expect(stack.resource("analytics").outputs.storageAccountIdentity).toHaveProperty("principalId");

    expect(bodyIn(await stack.up(keyed)).properties.parameters.encryption).toEqual({
      value: { keySource: "Microsoft.Keyvault", KeyName: "root", keyversion: "1", keyvaulturi: VAULT_KEY.keyVaultUri },
    });
    await stack.expectQuiet(keyed);

    await stack.up(workspace({ parameters: { prepareEncryption: true } }));
    expect(live().details.properties.parameters.encryption.value).toEqual({ keySource: "Default" });
  });

  // prettier-ignore
  test.each([
    ["a managed network to a custom one", {}, { parameters: NETWORK }],
    ["one network to another", { parameters: NETWORK }, { parameters: { ...NETWORK, customPublicSubnetName: "wider" } }],
    ["no storage identity to one", {}, { parameters: { prepareEncryption: true } }],
    ["no key to a key", {}, { encryption: { entities: { managedDisk: MANAGED_KEY } } }],
    ["no compliance profile to one", {}, profile(ON)],
    ["no standard to one", profile({ ...ON, complianceStandards: [] }), profile({ ...ON, complianceStandards: ["HIPAA"] })],
    ["no extra field to one", {}, { extra: { novel: 0, parameters: { future: false } } }],
  ])("from %s is one write", async (_name, before, after) => {
    service.switches.armFillsManagedNetwork = true;
    const stack = await deployed(before);
    await stack.expectQuiet(workspace(before));
    expect((await stack.up(workspace(after))).writes).toEqual([`PUT ${ARM_ID}`]);
    await stack.expectQuiet(workspace(after));
  });
});

test.each([
  ["parameters.customVirtualNetworkId", { parameters: NETWORK }],
  ["parameters.prepareEncryption", { parameters: { prepareEncryption: true } }],
  ["encryption.entities.managedServices", { encryption: { entities: { managedServices: MANAGED_KEY } } }],
])("%s cannot be taken away, so it stays with a warning", async (field, args) => {
  const { writes, warnings } = await (await deployed(args)).up(workspace());
  expect({ writes, warnings }).toEqual({ writes: [], warnings: [expect.stringMatching(`keeps .*${field}`)] });
});

test("a tier that is no longer declared stays", async () => {
  expect((await (await deployed({ sku: "standard" })).up(workspace())).writes).toEqual([]);
});

test("a standard workspace that Azure has upgraded is not downgraded", async () => {
  const stack = await deployed({ sku: "standard" });
  live().edit({ sku: { name: "premium" } });
  await stack.expectQuiet(workspace({ sku: "standard" }));
});

test("a move to another network warns, and fails with Azure's reason while a cluster runs", async () => {
  const stack = stackOn(service);
  await stack.up(holding("Cluster", CLUSTER));
  const moved = holding("Cluster", CLUSTER, { parameters: NETWORK });
  expect((await stack.preview(moved)).warnings).toEqual([expect.stringContaining("Stop all its compute first.")]);
  expect((await stack.failing.up(moved)).errors).toEqual([expect.stringContaining("Terminate all compute")]);

  service.workspace(live().workspaceId).cluster("inside").stop();
  expect(verbs((await stack.up(moved)).writes)).toEqual(["PUT"]);
});

test("a network that is unknown in preview threatens no replacement", async () => {
  const stack = await deployed({ parameters: NETWORK });
  const preview = await stack.preview(workspace({ parameters: { ...NETWORK, customVirtualNetworkId: UNKNOWN } }));
  expect(preview).toMatchObject({ changes: { analytics: "update" }, warnings: [] });
});

test("tags that change with a setting still reach the managed resource group, by a PATCH of their own", async () => {
  const { writes } = await (
    await deployed({ sku: "standard" })
  ).up(workspace({ sku: "premium", tags: { team: "ml" } }));
  expect(verbs(writes)).toEqual(["PUT", "PATCH"]);
  expect(live().details).toMatchObject({ sku: { name: "premium" }, tags: { team: "ml" } });
});

test("with a disk key that follows its versions, tags go by PUT, and the newer version stays", async () => {
  const args = {
    encryption: { entities: { managedDisk: { ...MANAGED_KEY, rotationToLatestKeyVersionEnabled: true } } },
  };
  const stack = await deployed(args);
  const rotated = {
    properties: { encryption: { entities: { managedDisk: { keyVaultProperties: { keyVersion: "2" } } } } },
  };
  live().edit(rotated);
  await stack.expectQuiet(workspace(args));

  expect(verbs((await stack.up(workspace({ ...args, tags: { team: "ml" } }))).writes)).toEqual(["PUT"]);
  expect(live().details).toMatchObject({ ...rotated, tags: { team: "ml" } });
});

test("a serverless workspace is sent no managed group and no parameters", async () => {
  const stack = stackOn(service);
  const program = workspace({ computeMode: "Serverless" });
  expect(bodyIn(await stack.up(program)).properties).toEqual({ computeMode: "Serverless" });
  await stack.expectQuiet(program);
  expect(
    verbs((await stack.up(workspace({ computeMode: "Serverless", publicNetworkAccess: "Disabled" }))).writes),
  ).toEqual(["PUT"]);
});

test("a connector keeps its principal, and identities that others added, through a change", async () => {
  const connector =
    (...names) =>
    (declare) =>
      declare("AccessConnector", "lake", {
        ...PLACE,
        ...(names.length > 0 && {
          identity: { type: "SystemAssigned,UserAssigned", userAssignedIdentities: names.map(identityId) },
        }),
      });
  const stack = stackOn(service);
  await stack.up(connector());
  const { id, outputs } = stack.resource("lake");
  expect(id).toBe(CONNECTOR_ID);
  await stack.up(connector("old"));
  service.azure.connector("lake").edit({ identity: { userAssignedIdentities: { [identityId("theirs")]: {} } } });

  await stack.up(connector("new"));

  const { principalId, userAssignedIdentities } = service.azure.connector("lake").details.identity;
  expect(principalId).toBe(outputs.principalId);
  expect(Object.keys(userAssignedIdentities)).toEqual(["theirs", "new"].map(identityId));
});

describe("a connector's user-assigned identities", () => {
  const connector = (identity?: object) => (declare) => declare("AccessConnector", "lake", { ...PLACE, identity });
  const ours = (type: string) => connector({ type, userAssignedIdentities: [identityId("ours")] });
  const identity = () => service.azure.connector("lake").details.identity;

  test.each([
    ["SystemAssigned,UserAssigned", ["theirs"], "SystemAssigned,UserAssigned"],
    ["UserAssigned", ["theirs"], "SystemAssigned,UserAssigned"],
    ["SystemAssigned,UserAssigned", [], "SystemAssigned"],
    ["UserAssigned", [], "SystemAssigned"],
  ])("when %s is no longer declared, ours go and %j stay", async (before, others, after) => {
    const stack = stackOn(service);
    await stack.up(ours(before));
    for (const name of others)
      service.azure.connector("lake").edit({ identity: { userAssignedIdentities: { [identityId(name)]: {} } } });

    const { writes, warnings } = await stack.up(connector());

    expect({ writes, warnings }).toEqual({ writes: [`PUT ${CONNECTOR_ID}`], warnings: [] });
    expect(Object.keys(identity().userAssignedIdentities ?? {})).toEqual(others.map(identityId));
    expect(identity().type).toBe(after);
    await stack.expectQuiet(connector());
  });

  test("all go if the declared type has none, as preview says", async () => {
    const stack = stackOn(service);
    await stack.up(ours("UserAssigned"));
    const { warnings } = await stack.preview(connector({ type: "SystemAssigned" }));
    expect(warnings).toEqual([expect.stringContaining("also any that others added")]);
  });
});

test.each([
  [{ defaultCatalog: { initialType: "UnityCatalog" } }, { defaultCatalog: { initialType: "unitycatalog" } }],
  [
    {},
    { parameters: { natGatewayName: "nat-gateway", publicIpName: "nat-gw-public-ip", vnetAddressPrefix: "10.139" } },
  ],
])("a spelling, or a default that reads leave out, replaces nothing: %j to %j", async (before, after) => {
  const stack = await deployed(before);
  expect((await stack.up(workspace(after))).writes).toEqual([]);
  await stack.expectQuiet(workspace(after));
});

test("what the compliance profile needs stays with it, when none of it is declared any more", async () => {
  const stack = await deployed(profile({ ...ON, complianceStandards: ["HIPAA"] }));
  const { writes, warnings } = await stack.up(workspace());
  expect(writes).toEqual([]);
  expect(warnings).toContainEqual(
    expect.stringMatching(/keeps automaticClusterUpdate and enhancedSecurityMonitoring on/),
  );
  await stack.expectQuiet(workspace());
});

describe("no false notice comes with", () => {
  const OFF = { value: "Disabled" };

  // prettier-ignore
  test.each([
    ["a move to a custom network", { parameters: { vnetAddressPrefix: "10.7", natGatewayName: "out" } }, { parameters: NETWORK }, ["PUT"], ["moves to another network"]],
    ["a tier that is no longer declared", { sku: "standard" }, {}, [], ["keeps sku"]],
    ["the default tier that is no longer declared", { sku: "premium" }, {}, [], []],
    ["a setting that was off and is no longer declared", { enhancedSecurityCompliance: { automaticClusterUpdate: OFF } }, {}, [], []],
    ["a compliance profile that is declared as off", profile(OFF), { ...profile(OFF), requiredNsgRules: "NoAzureDatabricksRules" }, ["PUT"], []],
    ["the settings that a compliance profile needs", profile(ON), {}, [], ["would take a replacement", "for its compliance profile"]],
    ["the rules that Azure calls internal", {}, { publicNetworkAccess: "Disabled", requiredNsgRules: "NoAzureServiceRules" }, ["PUT"], []],
  ])("%s", async (_name, before, after, sent, notices) => {
    service.switches.armDisabledProfileRefusesStandards = true;
    const stack = await deployed(before);
    const { writes, warnings } = await stack.up(workspace(after));
    expect([verbs(writes), warnings]).toEqual([sent, notices.map((words) => expect.stringContaining(words))]);
    await stack.expectQuiet(workspace(after));
  });

  test("a storage key that reads spell in another case", async () => {
    const keyed = { prepareEncryption: true, encryption: { keySource: "Microsoft.Keyvault", ...VAULT_KEY } };
    const stack = await deployed({ parameters: keyed });
    await stack.up(workspace({ parameters: keyed }));
    live().edit({ properties: { parameters: { encryption: { value: { KeyName: null, keyname: "root" } } } } });
    await stack.expectQuiet(workspace({ parameters: keyed }));
  });

  test("a connector's usual identity that is no longer declared", async () => {
    const stack = stackOn(service);
    await stack.up((declare) => declare("AccessConnector", "lake", { ...PLACE, identity: { type: "SystemAssigned" } }));
    expect((await stack.up((declare) => declare("AccessConnector", "lake", PLACE))).warnings).toEqual([]);
  });
});

describe("a PUT sends back what others set", () => {
  test("on a workspace, beside its properties and inside lists", async () => {
    const stack = await deployed();
    const theirs = { principalId: "p1", roleDefinitionId: "r1", condition: "novel" };
    const ours = { principalId: "p2", roleDefinitionId: "r1" };
    const others = { zones: ["1"], sku: { name: "premium", tier: "Premium" } };
    live().edit({ ...others, properties: { authorizations: [theirs] } });

    const body = bodyIn(await stack.up(workspace({ authorizations: [ours] })));

    expect(body).toMatchObject({ ...others, properties: { authorizations: [theirs, ours] } });
    expect(Object.keys(body).sort()).toEqual(["location", "properties", "sku", "zones"]);
  });

  test("on a connector", async () => {
    const connector = (tags) => (declare) => declare("AccessConnector", "lake", { ...PLACE, tags });
    const stack = stackOn(service);
    await stack.up(connector({ team: "a" }));
    service.azure.connector("lake").edit({ zones: ["1"], identity: { delegated: true }, properties: { novel: 0 } });

    expect(bodyIn(await stack.up(connector({ team: "b" })))).toEqual({
      location: "westeurope",
      tags: { team: "b" },
      zones: ["1"],
      identity: { type: "SystemAssigned", delegated: true },
      properties: { novel: 0 },
    });
  });
});
