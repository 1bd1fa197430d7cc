import _ from "lodash";
import { type Declare, emulated } from "../../direct/index.js";
import { cutOff } from "../cut-off.js";
import { accountStack, brief, classic } from "./parts.js";

const service = emulated();

describe.each([false, true])("after a kill, the next deploy (refresh: %s)", (refresh) => {
  test("attaches a workspace that was detached for a move", async () => {
    service.switches.secondMetastoreRefused = true;
    const attached = (metastoreId: string) => (declare: Declare) =>
      declare("MetastoreAssignment", "unity", { workspaceId: service.workspaceId, metastoreId });
    const [old, next] = [service.provisioning.addMetastore(), service.provisioning.addMetastore()];
    const live = service.provisioning.workspace(service.workspaceId);
    const stack = accountStack(service);
    await stack.up(attached(old));
    await cutOff(service, stack, attached(next), { method: "POST", path: /metastores/, skip: 1, times: 2 });
    expect(live.metastore).toBeUndefined();

    await stack.up(attached(next), { refresh });

    expect(live.metastore?.metastoreId).toBe(next);
  });

  async function killedInUpdate() {
    const prod = (team: string, options?: object) => async (declare: Declare) =>
      declare("AwsWorkspace", "prod", { ...(await classic(declare)), customTags: { team } }, options);
    const stack = accountStack(service);
    await stack.up(prod("data"));
    service.durations.workspaceUpdate = 5 * 60_000;
    return {
      kill: () => cutOff(service, stack, prod("ml", { customTimeouts: { update: "1s" } })),
      deploy: () => stack.trying.up(prod("ml"), { refresh }),
    };
  }

  test("waits for a workspace's update, and does not repeat it", async () => {
    const { kill, deploy } = await killedInUpdate();
    await kill();
    expect(_.pick(await deploy(), "errors", "writes")).toEqual({ errors: [], writes: [] });
    expect(service.provisioning.workspace("prod").details).toMatchObject({
      workspace_status: "RUNNING",
      custom_tags: { team: "ml" },
    });
  });

  test("sends a workspace's update again if it is reverted", async () => {
    const { kill, deploy } = await killedInUpdate();
    service.provisioning.revertUpdates();
    await kill();
    const { errors, writes } = await deploy();
    expect([errors, brief(writes)]).toEqual([[expect.stringContaining("reverted it")], ["PATCH workspaces/:id"]]);
  });
});
