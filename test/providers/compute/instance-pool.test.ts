import _ from "lodash";
import { DirectStack, emulated } from "../../direct/index.js";

const service = emulated();
const EDIT = ["POST /api/2.0/instance-pools/edit"];
const workers =
  (args = {}) =>
  (declare) =>
    declare("InstancePool", "workers", { nodeTypeId: "m5d.large", ...args });
const live = () => service.pool("workers").details;

async function deployed(args = {}) {
  const stack = new DirectStack(service);
  await stack.up(workers(args));
  return stack;
}

test("no elastic disk and no idle minutes are sent, and are quiet", async () => {
  const zeros = { enableElasticDisk: false, idleInstanceAutoterminationMinutes: 0 };
  const stack = await deployed(zeros);
  expect(live()).toMatchObject({ enable_elastic_disk: false, idle_instance_autotermination_minutes: 0 });
  await stack.expectQuiet(workers(zeros));
});

test("an edit carries only what an edit can take", async () => {
  const fixed = { diskSpec: { diskCount: 1, diskSize: 100 }, preloadedSparkVersions: ["16.4.x-scala2.12"] };
  const stack = await deployed(fixed);
  const { requests } = await stack.up(workers({ ...fixed, maxCapacity: 5, extra: { warm_up: true } }));
  expect(_.find(requests, "write").body).toEqual({
    instance_pool_id: service.pool("workers").id,
    instance_pool_name: "workers",
    node_type_id: "m5d.large",
    min_idle_instances: 0,
    max_capacity: 5,
    idle_instance_autotermination_minutes: 60,
    custom_tags: {},
    warm_up: true,
  });
});

test("declaring what the service filled in, or no longer declaring it, replaces nothing", async () => {
  const stack = await deployed();
  const filled = {
    enableElasticDisk: true,
    awsAttributes: { availability: "SPOT", zoneId: live().aws_attributes.zone_id },
  };
  for (const args of [filled, {}]) {
    expect(await stack.up(workers(args))).toMatchObject({ changes: { workers: "update" }, writes: [] });
  }
});

test("a preloaded image's password stays secret, and is quiet though reads hide it", async () => {
  service.switches.passwordsHidden = true;
  const args = {
    preloadedDockerImages: [{ url: "etl:1", basicAuth: { username: "ci", password: "hunter2-hunter2" } }],
  };
  const stack = await deployed(args);
  expect(live().preloaded_docker_images).toEqual([{ url: "etl:1", basic_auth: { username: "ci" } }]);
  expect(stack.stateText()).not.toContain("hunter2");
  await stack.expectQuiet(workers(args));
  expect((await stack.up(workers({ ...args, maxCapacity: 5 }))).writes).toEqual(EDIT);
});

test("a pool of a fleet is quiet, and can be edited, when it reports a member of the fleet", async () => {
  service.switches.fleetPoolShowsMember = true;
  const fleet = { nodeTypeId: "md-fleet.xlarge" };
  const stack = await deployed(fleet);
  expect(live().node_type_id).not.toBe(fleet.nodeTypeId);
  await stack.expectQuiet(workers(fleet));
  expect(await stack.up(workers({ ...fleet, maxCapacity: 5 }))).toMatchObject({ writes: EDIT, warnings: [] });
});

test("the last tag stays, as preview and the deploy say", async () => {
  const stack = await deployed({ customTags: { team: "data" } });
  expect((await stack.preview(workers())).warnings).toEqual([expect.stringContaining("cannot remove a pool's last")]);
  const { warnings, writes } = await stack.up(workers());
  expect(warnings).toContainEqual(expect.stringContaining("keeps customTags.team, which"));
  expect({ writes, tags: live().custom_tags }).toEqual({ writes: [], tags: { team: "data" } });
  await stack.expectQuiet(workers());
});

test("the last tag does not hold back another change", async () => {
  const stack = await deployed({ customTags: { team: "data" } });
  const { warnings, writes } = await stack.up(workers({ maxCapacity: 5 }));
  expect(warnings).toContainEqual(expect.stringContaining("keeps customTags.team, which"));
  expect({ writes, limit: live().max_capacity }).toEqual({ writes: EDIT, limit: 5 });
});

test("with poolEditKeepsOmitted, a warning names what the service would not remove", async () => {
  const stack = await deployed({ maxCapacity: 5 });
  expect(await stack.up(workers())).toMatchObject({ writes: EDIT, warnings: [] });
  await stack.up(workers({ maxCapacity: 5 }));
  service.switches.poolEditKeepsOmitted = true;
  expect((await stack.up(workers())).warnings).toEqual([expect.stringContaining("keeps maxCapacity, which is no")]);
});

test.each([false, true])("a pool that was deleted by hand comes back after a refresh (readable: %s)", async (on) => {
  service.switches.deletedPoolReadable = on;
  const stack = await deployed();
  service.pool("workers").delete();
  expect((await stack.up(workers(), { refresh: true })).writes).toEqual(["POST /api/2.0/instance-pools/create"]);
});

test("many pools share their lists", async () => {
  const stack = new DirectStack(service);
  const program = (declare) =>
    Promise.all(_.times(40, (index) => declare("InstancePool", `p${index}`, { nodeTypeId: "m5d.large" })));
  await stack.up(program);
  const { requests } = await stack.expectQuiet(program);
  expect(requests.length).toBeLessThanOrEqual(5);
});

test("a minimum above the capacity fails at preview", async () => {
  const { errors } = await new DirectStack(service).failing.preview(workers({ minIdleInstances: 3, maxCapacity: 2 }));
  expect(errors).toEqual([
    'InstancePool "workers": minIdleInstances is above maxCapacity. Lower it, or raise maxCapacity.',
  ]);
});

test("an empty block replaces nothing", async () => {
  const program = (args: object) => (declare) => declare("InstancePool", "warm", { nodeTypeId: "m5d.large", ...args });
  const stack = new DirectStack(service);
  await stack.up(program({}));
  await stack.expectQuiet(program({ diskSpec: { diskType: {} }, nodeTypeFlexibility: { alternateNodeTypeIds: [] } }));
});
