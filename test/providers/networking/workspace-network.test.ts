import { parseWorkspaceId } from "../../../src/resources/workspace-id.js";
import { type Declare, DirectStack, emulated, UNKNOWN } from "../../direct/index.js";
import { GCP } from "../account/parts.js";
import { PLACE } from "../azure/setting.js";
import { accountStack, brief, configIn, REGION, restricted, SERVERLESS } from "./setting.js";

const service = emulated();
const binding =
  (args = {}, name = "network", options = {}) =>
  (declare: Declare) =>
    declare("WorkspaceNetwork", name, { workspaceId: service.workspaceId, ...args }, options);
const under = (networkPolicyId: string, more = {}) => binding({ networkPolicyId, ...more });
const policyNow = () => service.networking.policyOf(service.workspaceId);
const configOf = (id = service.workspaceId) =>
  service.provisioning.workspace(id).details.network_connectivity_config_id;

beforeEach(() => {
  for (const id of ["earlier", "strict", "loose"]) service.networking.policies.add({ network_policy_id: id });
  service.networking.bindPolicy(service.workspaceId, "earlier");
});

async function deployed(program = under("strict")) {
  const stack = accountStack(service);
  await stack.up(program);
  return stack;
}

describe.each([
  ["AwsWorkspace", SERVERLESS, REGION, { customTags: { team: "ml" } }],
  ["GcpWorkspace", GCP, GCP.location, { allowReplace: true }],
  ["AzureWorkspace", PLACE, PLACE.location, { tags: { team: "ml" } }],
])("on an %s", (type, args, region, change) => {
  test("both are bound, the workspace's own update undoes neither, and all is destroyed", async () => {
    const stack = new DirectStack(service, { env: { ...service.azureEnv, ...service.accountEnv } });
    let workspaceId = "";
    const program = (more) => async (declare: Declare) => {
      const config = await declare("NetworkConnectivityConfig", "europe", { region });
      const policy = await declare("NetworkPolicy", "locked", { egress: restricted() });
      ({ workspaceId } = parseWorkspaceId((await declare(type, "analytics", { ...args, ...more })).id));
      await binding({ workspaceId, networkConnectivityConfigId: config.id, networkPolicyId: policy.id })(declare);
    };
    await stack.up(program({}));

    expect((await stack.up(program(change), { refresh: true })).changes).toEqual({ analytics: "update" });

    expect([configOf(workspaceId), service.networking.policyOf(workspaceId)]).toEqual([
      stack.resource("europe").id,
      "locked",
    ]);
    await stack.expectQuiet(program(change));
    await stack.destroy();
    expect(service.networking.configs.list()).toEqual([]);
  });
});

describe("the policy", () => {
  test.each([
    ["the resource", async () => undefined, []],
    ["the field", binding(), [expect.stringContaining('goes back to "earlier"')]],
  ])("goes back to the first one that was found when %s is removed", async (_what, program, warnings) => {
    const stack = await deployed();
    await stack.up(under("loose"));

    expect((await stack.up(program)).warnings).toEqual(warnings);

    expect(policyNow()).toBe("earlier");
    await stack.expectQuiet(program);
  });

  test("goes to the default if the earlier one is gone", async () => {
    const stack = await deployed();
    service.networking.policies.get("earlier").delete();

    expect((await stack.destroy()).warnings).toEqual([expect.stringContaining('"earlier" no longer exists')]);
    expect(policyNow()).toBe("default-policy");
  });

  test("goes to the default, with a warning, if the binding was taken over or imported", async () => {
    for (const options of [{}, { import: service.workspaceId }]) {
      service.networking.bindPolicy(service.workspaceId, "earlier");
      const stack = await deployed(binding({ networkPolicyId: "earlier" }, "network", options));
      expect((await stack.destroy()).warnings).toEqual([
        expect.stringMatching(/moved the workspace from "earlier" to default-policy.* may allow more/),
      ]);
      expect(policyNow()).toBe("default-policy");
    }
  });

  test("to go back to is named in preview when the field is removed", async () => {
    const stack = await deployed();

    expect((await stack.preview(binding())).warnings).toEqual([expect.stringContaining('goes back to "earlier"')]);
  });

  test.each([true, undefined])("stays through a forced replacement (deleteBeforeReplace: %s)", async (isFirst) => {
    const stack = await deployed();
    const program = binding({ networkPolicyId: "strict" }, "network", { deleteBeforeReplace: isFirst });

    expect((await stack.up(program, { replace: "network" })).writes).toEqual([]);
  });

  test("that another resource declares is not displaced in silence", async () => {
    const stack = await deployed();

    const { warnings } = await stack.up(async (declare) => {
      await under("strict")(declare);
      await binding({ networkPolicyId: "loose" }, "other")(declare);
    });

    expect(warnings).toEqual([expect.stringContaining("changes networkPolicyId, which another resource declares too")]);
  });

  test("that someone else has bound since is left by a removal", async () => {
    const stack = await deployed();
    service.networking.bindPolicy(service.workspaceId, "loose");

    expect((await stack.destroy()).writes).toEqual([]);
  });

  test.each(["create", "update"])("is remembered through a failure after it was bound in a %s", async (phase) => {
    const stack = phase === "create" ? accountStack(service) : await deployed(binding());
    const { errors } = await stack.failing.up(under("strict", { networkConnectivityConfigId: "none" }));
    expect([errors, policyNow()]).toEqual([[expect.stringContaining("none is not in this account")], "strict"]);

    await stack.destroy();

    expect(policyNow()).toBe("earlier");
  });

  test("goes back after a change that failed", async () => {
    const stack = await deployed();
    await stack.failing.up(under("none"));

    await stack.destroy();

    expect(policyNow()).toBe("earlier");
  });

  test("stays through a rename of the resource, which tells of the earlier one", async () => {
    const stack = await deployed();

    expect(await stack.up(binding({ networkPolicyId: "strict" }, "renamed"))).toMatchObject({
      writes: [],
      warnings: [expect.stringContaining('will not put back the earlier one, "earlier"')],
    });
  });

  test.each([
    ["first", (old, added) => async (declare) => [await added(declare), await old(declare)]],
    [
      "last",
      (old) => (declare) => {
        const first = old(declare);
        return Promise.all([first, binding({ networkPolicyId: "strict" }, "policy", { reachedAfter: first })(declare)]);
      },
    ],
  ])("stays when it moves to another resource, which the engine reaches %s", async (_order, program) => {
    const stack = await deployed();

    const { writes } = await stack.up(program(binding(), binding({ networkPolicyId: "strict" }, "policy")));

    expect([writes, policyNow()]).toEqual([[], "strict"]);
  });

  test("goes back though another resource binds the workspace's config", async () => {
    const config = binding({ networkConnectivityConfigId: configIn(service) }, "config");
    const stack = await deployed(async (declare) => (await config(declare), under("strict")(declare)));

    await stack.up(config);

    expect(policyNow()).toBe("earlier");
  });
});

describe("the config", () => {
  const on = (id: string) => binding({ networkConnectivityConfigId: id });

  test("is named in preview as for good, and stays when the resource goes", async () => {
    const { warnings } = await accountStack(service).preview(on(UNKNOWN));
    expect(warnings).toEqual([expect.stringContaining("binds a connectivity config, which cannot be undone")]);
    const stack = await deployed(on(configIn(service)));

    expect(await stack.destroy()).toMatchObject({
      writes: [],
      warnings: [expect.stringContaining("leaves the workspace bound to the connectivity config ncc")],
    });
  });

  test("is bound with one masked PATCH, no call on policies, and a word on the one that it displaces", async () => {
    service.provisioning.workspace(service.workspaceId).edit({ network_connectivity_config_id: "theirs" });

    const { requests, writes, warnings } = await accountStack(service).up(on(configIn(service)));

    expect(brief(writes)).toEqual(["PATCH workspaces/:id"]);
    expect(requests.find(({ write }) => write)?.query).toEqual({ update_mask: "network_connectivity_config_id" });
    expect(requests.filter(({ path }) => path.endsWith("/network"))).toEqual([]);
    expect(warnings).toContainEqual(expect.stringContaining("moved the workspace off the connectivity config theirs"));
  });

  test("fails the deploy if Databricks reverts it", async () => {
    service.provisioning.revertUpdates();

    const { errors } = await accountStack(service).failing.up(on(configIn(service)));

    expect(errors).toEqual([expect.stringContaining("networkConnectivityConfigId, and then reverted it")]);
  });

  test("of another region is refused", async () => {
    const { id } = service.provisioning.addWorkspace({
      workspace_name: "us",
      aws_region: "us-east-1",
      compute_mode: "SERVERLESS",
    });
    const program = binding({ workspaceId: id, networkConnectivityConfigId: configIn(service) });

    expect((await accountStack(service).failing.up(program)).errors).toEqual([
      expect.stringContaining("not in us-east-1"),
    ]);
  });
});

test("a workspace that is not there is named, and one that has gone takes the binding with it", async () => {
  const { errors } = await accountStack(service).failing.up(binding({ workspaceId: 7, networkPolicyId: "strict" }));
  expect(errors).toEqual([expect.stringContaining("found no workspace 7 in the account")]);
  const stack = await deployed();
  service.provisioning.workspace(service.workspaceId).delete();

  expect((await stack.destroy()).writes).toEqual([]);
});
