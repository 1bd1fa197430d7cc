import { Runtime } from "../../../src/api/runtime.js";
import { Deployment } from "../../../src/providers/lifecycle/deployment.js";
import { resourceTypeOf } from "../../../src/providers/registry.js";
import { parseWorkspaceId } from "../../../src/resources/workspace-id.js";
import { skippingClock } from "../../direct/clock.js";
import { DirectStack, emulated } from "../../direct/index.js";
import { asSent } from "../../direct/state.js";
import { PLACE } from "../azure/setting.js";
import { accountStack, config, configNames, SERVERLESS } from "./setting.js";

const service = emulated();
const configs = () => configNames(service);

describe("a delete", () => {
  test("keeps the config in state if a deactivated rule blocks it for long, and works the next day", async () => {
    service.switches.deactivatedRulesBlockConfig = true;
    const stack = accountStack(service);
    await stack.up(config());
    service.networking.configs.get("europe").rules.add({ endpoint_service: "theirs" }).delete();

    expect((await stack.failing.destroy()).errors).toEqual([expect.stringContaining("try again later")]);
    service.clock.advance(86_400_000);
    await stack.destroy();

    expect(configs()).toEqual([]);
  });

  test.each([
    ["AwsWorkspace", SERVERLESS, "workspaceDelete"],
    ["AzureWorkspace", PLACE, "armDelete"],
  ] as const)("waits for an %s that the same deploy is deleting", async (type, args, duration) => {
    const env = { ...service.env, ...service.azureEnv, ...service.accountEnv };
    const stack = new DirectStack(service, { env });
    await stack.up(async (declare) => {
      const [{ id }, workspace] = [await config()(declare), await declare(type, "analytics", args)];
      const { workspaceId } = parseWorkspaceId(workspace.id);
      service.provisioning.workspace(workspaceId).edit({ network_connectivity_config_id: id });
    });
    service.switches.deletedWorkspaceLooksRunning = true;
    service.durations[duration] = 10 * 60_000;

    // A DirectStack deletes one type after another, so the two providers are called as the engine would call them.
    const said: string[] = [];
    const runtime = new Runtime({ env, clock: skippingClock(service) });
    const deployment = new Deployment(runtime, async ({ level }) => void said.push(level));
    await Promise.all(
      stack.state.map(({ type, id, outputs }) =>
        resourceTypeOf(type).providerFor(deployment).delete(id, asSent(outputs)),
      ),
    );

    expect(said).not.toContain("warning");
    expect(configs()).toEqual([]);
  });
});
