import _ from "lodash";
import { emulated } from "../../direct/index.js";
import { accountStack, bodiesOf, brief, config, configNames, LAKE } from "./setting.js";

const service = emulated();
const configs = () => configNames(service);

async function deployed(program = config()) {
  const stack = accountStack(service);
  await stack.up(program);
  return stack;
}

const bind = (id: string) =>
  service.provisioning.workspace(service.workspaceId).edit({ network_connectivity_config_id: id });

test.each([
  [config({ name: "eu" }), "name must have at least 3 characters. Set a longer one"],
  [config({}, "eu"), "name must have at least 3 characters. Set a longer one; the default is the Pulumi name."],
  [config({ name: "a".repeat(31) }), "name must have at most 30 characters. Set a shorter one"],
  [config({ name: "west europe" }), "name may hold only letters, digits, hyphens and underscores"],
  [config({ region: "West Europe" }), 'region must be the code of a region, such as "eu-west-1"'],
])("bad input fails at preview with the field and the fix (%#)", async (program, message) => {
  expect(await accountStack(service).failing.preview(program)).toMatchObject({
    errors: [expect.stringContaining(message)],
    requests: [],
  });
});

test("another region needs allowReplace", async () => {
  const { errors, writes } = await (await deployed()).failing.preview(config({ region: "us-east-1" }));

  expect(errors).toEqual([expect.stringMatching(/region changed .*approved again.*set allowReplace: true/)]);
  expect(writes).toEqual([]);
});

test("where names must be unique, a replacement has a stand-in of 30 characters until the old config has gone", async () => {
  service.switches.accountNamesAreUnique = true;
  const name = "a".repeat(30);
  const stack = await deployed(config({ name }));
  const moved = config({ name, region: "us-east-1", allowReplace: true });

  expect(_.map(bodiesOf(await stack.up(moved)), "name")).toEqual([
    name,
    expect.stringMatching(/^a{23}-\w{6}$/),
    undefined,
    name,
  ]);

  expect(configs()).toEqual([name]);
  await stack.expectQuiet(moved);
});

test("others' rules are not drift, and a field in extra is patched alone", async () => {
  const stack = await deployed();
  service.networking.configs.get("europe").rules.add({ endpoint_service: "theirs" });
  await stack.expectQuiet(config());
  bind(stack.resource("europe").id);

  const extra = { billing_workspace_id: Number(service.workspaceId) };
  expect(bodiesOf(await stack.up(config({ extra })))).toEqual([extra]);
});

describe("a delete", () => {
  test.each([false, true])("leaves a config that a workspace uses, with a warning (409: %s)", async (is409) => {
    service.switches.inUseIs409 = is409;
    const stack = await deployed();
    bind(stack.resource("europe").id);

    const { warnings } = await stack.destroy();

    expect(warnings).toEqual([
      expect.stringMatching(`stays in the account .* bound to workspace ${service.workspaceId}`),
    ]);
    expect({ state: stack.state, configs: configs() }).toEqual({ state: [], configs: ["europe"] });
  });

  test("is retried while the config's deleted rule lingers", async () => {
    service.durations.configRelease = 5 * 60_000;
    const stack = await deployed(async (declare) =>
      declare("PrivateEndpointRule", "lake", { networkConnectivityConfigId: (await config()(declare)).id, ...LAKE }),
    );

    const writes = brief((await stack.destroy()).writes);

    expect(_.uniq(writes)).toEqual([
      "DELETE network-connectivity-configs/:id/private-endpoint-rules/:id",
      "DELETE network-connectivity-configs/:id",
    ]);
    expect(writes.length).toBeGreaterThan(2);
    expect(configs()).toEqual([]);
  });

  test("names others' rules, and leaves them", async () => {
    const stack = await deployed();
    const { rules } = service.networking.configs.get("europe");
    const { id } = rules.add({ endpoint_service: "theirs" });

    const { errors } = await stack.failing.destroy();

    expect(errors).toEqual([expect.stringContaining(`still has private endpoint rules (${id})`)]);
    expect(rules.list()).toHaveLength(1);
  });
});
