import * as plumbline from "../../../src/index.js";
import { emulated } from "../../direct/index.js";
import { newStack } from "../../engine/index.js";
import { allowing, REGION, SERVERLESS, SERVICE } from "../../providers/networking/setting.js";

const service = emulated({ clock: "real" });

const program =
  ({ isDeclaredTwice = false } = {}) =>
  () => {
    const config = new plumbline.NetworkConnectivityConfig("europe", { region: REGION });
    const policy = new plumbline.NetworkPolicy("strict", { egress: allowing("a.example.com") });
    const networkConnectivityConfig = isDeclaredTwice ? config : undefined;
    const workspace = new plumbline.AwsWorkspace("analytics", { ...SERVERLESS, networkConnectivityConfig });
    new plumbline.PrivateEndpointRule("db", { config, ...SERVICE });
    new plumbline.WorkspaceNetwork("analytics", { workspace, config, policy });
  };

test("a workspace is bound, and a destroy takes the config too, though nothing orders it after the workspace", async () => {
  const stack = await newStack(service, { env: service.accountEnv });
  const { errors } = await stack.failing.preview(program({ isDeclaredTwice: true }));
  expect(errors.join()).toContain("both declare networkConnectivityConfigId");

  const { warnings } = await stack.up(program());

  const { id, details } = service.provisioning.workspace("analytics");
  expect(warnings).toContainEqual(expect.stringContaining("waits for the target's owner"));
  expect(details.network_connectivity_config_id).toBe(service.networking.configs.get("europe").id);
  expect(service.networking.policyOf(id)).toBe("strict");
  await stack.expectQuiet(program());

  await stack.destroy();

  expect(service.networking.configs.list()).toEqual([]);
  expect(service.networking.policies.list()).toHaveLength(1);
});
