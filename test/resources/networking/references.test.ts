import * as pulumi from "@pulumi/pulumi";
import * as plumbline from "../../../src/index.js";
import { settled } from "../../../src/sdk-internals/outputs.js";
import { LAKE, REGION, restricted, SERVERLESS } from "../../providers/networking/setting.js";

const account = { accountId: "acme" };
const newConfig = () => new plumbline.NetworkConnectivityConfig("europe", { account, region: REGION });
const newPolicy = () => new plumbline.NetworkPolicy("strict", { account, egress: restricted() });

beforeAll(() =>
  pulumi.runtime.setMocks({
    newResource: ({ name, inputs }) => ({ id: `${name}-id`, state: inputs }),
    call: () => ({}),
  }),
);

test("a rule, a workspace and a binding on Azure take a config's id and its account", async () => {
  const config = newConfig();
  const workspace = new plumbline.AzureWorkspace("azure", { resourceGroupName: "data", location: "westeurope" });

  for (const resource of [
    new plumbline.PrivateEndpointRule("lake", { config, ...LAKE }),
    new plumbline.AwsWorkspace("aws", { ...SERVERLESS, networkConnectivityConfig: config }),
    new plumbline.WorkspaceNetwork("azure", { workspace, config, policy: newPolicy() }),
  ])
    expect(await settled(pulumi.all([resource.networkConnectivityConfigId, resource.account]))).toEqual([
      "europe-id",
      account,
    ]);
});

test.each([
  ["the resource", () => ({ networkConnectivityConfig: newConfig() })],
  ["an id", () => ({ networkConnectivityConfigId: "ncc" })],
  ["extra", () => ({ extra: { network_connectivity_config_id: "ncc" } })],
])("a workspace that declares a config as %s can be given a policy, but no second config", (_how, declared) => {
  const workspace = new plumbline.AwsWorkspace("prod", { ...SERVERLESS, ...declared() });
  const bind = (args) => () => new plumbline.WorkspaceNetwork("network", args);
  const both = 'WorkspaceNetwork "network" and AwsWorkspace "prod" both declare networkConnectivityConfigId';

  expect(bind({ workspace, config: newConfig() })).toThrow(both);
  expect(bind({ workspaceId: workspace.workspaceId, networkConnectivityConfigId: "ncc" })).toThrow(both);
  expect(bind({ workspace, policy: newPolicy() })).not.toThrow();
});
