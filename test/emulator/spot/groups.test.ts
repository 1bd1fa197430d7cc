import _ from "lodash";
import { computeWith, DAY, monday, NIGHTLY, OFF, onCpu, scaleTo } from "../../providers/spot/groups";
import { emulated } from "../client";

const GROUP = {
  name: "workers",
  region: "eu-central-1",
  capacity: { ...DAY, unit: "instance" },
  strategy: { availabilityVsCost: "balanced" },
  compute: computeWith({ monitoring: false }),
};
const ROLL = { batchSizePercentage: 50, gracePeriod: 0 };
const launched = (launchSpecification) => ({ compute: { launchSpecification } });
const refused = (code, more = {}, status = 400) => ({ status: { code: status }, errors: [{ code, ...more }] });
const invalid = (field) => refused("ValidationError", { field: `body:${field}` });

/** One group, made on a Monday at noon, whose instances are up. Calls give the `response` of the envelope. */
async function spotApi(fields = {}, switches = {}) {
  const { emulator, send } = await emulated({ switches });
  emulator.clock.set(monday("12:00"));
  const group = emulator.addElastigroup({ ...GROUP, ...fields });
  emulator.clock.advance(emulator.durations.spotInstanceLaunch);
  const raw = (method, path, body, token = emulator.env.SPOTINST_TOKEN) =>
    send(`/aws/ec2/group${path}`, {
      method,
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      body: JSON.stringify(body),
    });
  const call = async (...args) => (await (await raw(...args)).json()).response;
  return {
    emulator,
    group,
    raw,
    call,
    create: (more = {}) => call("POST", "", { group: { ...GROUP, ...more } }),
    read: async () => (await call("GET", `/${group.id}`)).items[0],
    update: (changes, query = "") => call("PUT", `/${group.id}${query}`, { group: changes }),
    roll: () => call("PUT", `/${group.id}/roll`, ROLL),
  };
}

describe("a read", () => {
  test("adds defaults, nulls and zones that were never sent", async () => {
    const { read } = await spotApi({ scaling: { up: [onCpu()] } });
    expect(await read()).toMatchObject({
      strategy: { risk: 0, onDemandCount: null, fallbackToOd: true, drainingTimeout: 120 },
      compute: { availabilityZones: [{ name: "eu-central-1a", subnetId: "subnet-1", subnetIds: ["subnet-1"] }, {}] },
      scaling: { up: [{ cooldown: 300, action: { adjustment: "1" } }], down: null },
      updatedAt: expect.stringMatching(/\+0000$/),
    });
  });

  test("may reorder lists and normalise values", async () => {
    const blockDeviceMappings = [{ deviceName: "/dev/xvda", ebs: { volumeType: "gp3" } }];
    const { read } = await spotApi(
      { compute: computeWith({ monitoring: false, blockDeviceMappings }), scaling: { up: [onCpu()] } },
      { spotListsShuffled: true, spotVolumeTypeUpperCase: true, spotOperandsAsNumbers: true },
    );
    expect(await read()).toMatchObject({
      ...launched({ securityGroupIds: ["sg-2", "sg-1"], blockDeviceMappings: [{ ebs: { volumeType: "GP3" } }] }),
      scaling: { up: [{ action: { adjustment: 1 } }] },
    });
  });

  test.each([
    [{}, refused("GROUP_DOESNT_EXIST")],
    [{ spotMissingGroup404: true }, refused("GROUP_DOESNT_EXIST", {}, 404)],
    [{ spotMissingGroupEmpty: true }, { status: { code: 200 }, items: [] }],
  ])("of a missing group, with %j", async (switches, answer) => {
    expect(await (await spotApi({}, switches)).call("GET", "/sig-0")).toMatchObject(answer);
  });
});

describe("a create", () => {
  test("that is repeated makes a second group of the same name", async () => {
    const { emulator, create } = await spotApi();
    await create();
    expect(_.map(emulator.elastigroups(), "name")).toEqual(["workers", "workers"]);
  });

  test.each([
    ["group.capacity.minimum", { capacity: { ...GROUP.capacity, minimum: 3 } }],
    ["group.compute.launchSpecification.monitoring", { compute: computeWith() }],
    ["group.compute.launchSpecification", { compute: computeWith({ monitoring: false, images: null }) }],
    ["group.compute.launchSpecification.userData", { compute: computeWith({ monitoring: false, userData: "#!" }) }],
    ["group.descripton", { descripton: "" }],
    ["group.scheduling.tasks.0.cronExpression", { scheduling: { tasks: [scaleTo(OFF, "0 7 * * 7")] } }],
  ])("is refused for %s", async (field, fields) => {
    expect(await (await spotApi()).create(fields)).toMatchObject(invalid(field));
  });

  test("that AWS throttles gives 400, with the telling code second", async () => {
    const { emulator, create } = await spotApi();
    emulator.refuseElastigroupCreates("throttled");
    expect(await create()).toMatchObject({ status: { code: 400 }, errors: [{}, { code: "RequestLimitExceeded" }] });
    expect((await create()).count).toBe(1);
  });
});

describe("an update", () => {
  test("merges objects, replaces lists, clears with null, and leaves running instances as they are", async () => {
    const { group, update } = await spotApi({ scheduling: NIGHTLY });
    await update({
      capacity: { maximum: 6 },
      scheduling: { tasks: null },
      ...launched({ securityGroupIds: ["sg-3"] }),
    });
    expect(group.fields).toMatchObject(launched({ imageId: "ami-1", securityGroupIds: ["sg-3"] }));
    expect([group.capacity, group.fields.scheduling]).toEqual([{ ...DAY, maximum: 6 }, {}]);
    expect(group.instances[0].securityGroupIds).toEqual(["sg-1", "sg-2"]);
  });

  test.each([
    [false, 400],
    [true, 200],
  ])("clears nothing with an empty list (ignored: %s)", async (spotEmptyListIgnored, code) => {
    const { group, update } = await spotApi({ scheduling: NIGHTLY }, { spotEmptyListIgnored });
    expect((await update({ scheduling: { tasks: [] } })).status.code).toBe(code);
    expect(group.fields.scheduling).toEqual(NIGHTLY);
  });

  test.each(["capacity.unit", "compute.product", "region"])("may not carry %s, even unchanged", async (path) => {
    expect(await (await spotApi()).update(_.pick(GROUP, path))).toMatchObject(invalid(`group.${path}`));
  });

  test.each([
    [false, DAY],
    [true, { ...DAY, minimum: 3, target: 3 }],
  ])("of the minimum alone, past the target (clamping: %s)", async (spotCapacityClamped, capacity) => {
    const { group, update } = await spotApi({}, { spotCapacityClamped });
    await update({ capacity: { minimum: 3 } });
    expect(group.capacity).toEqual(capacity);
  });

  test("retags running instances only when asked to", async () => {
    const { group, update } = await spotApi();
    const tags = [{ tagKey: "env", tagValue: "test" }];
    await update(launched({ tags }));
    expect(group.instances[0].tags).toBeUndefined();
    await update(launched({ tags }), "?autoApplyTags=true");
    expect(group.instances[0].tags).toEqual(tags);
  });
});

describe("a task", () => {
  const at20 = "0 20 * * *";

  test.each([
    ["with three zeros empties the group", [scaleTo(OFF, at20)], OFF],
    ["with no numbers is stored, and does nothing", [scaleTo({}, at20)], DAY],
    ["with six cron fields is stored, and never runs", [scaleTo(OFF, "0 0 20 * * *")], DAY],
    ["that sets only the target is held by the minimum", [scaleTo({ target: 0 }, at20)], DAY],
    ["whose time was before it was saved does not catch up", [scaleTo(OFF, "0 11 * * *")], DAY],
    ["that is disabled does not run", [{ ...scaleTo(OFF, at20), isEnabled: false }], DAY],
    ["is overruled by a later one of the same minute", [scaleTo(DAY, at20), scaleTo(OFF, at20)], OFF],
  ])("%s", async (_name, tasks, capacity) => {
    const { emulator, read } = await spotApi({ scheduling: { tasks } });
    emulator.clock.set(monday("20:00"));
    expect(await read()).toMatchObject({ capacity, scheduling: { tasks } });
  });

  test("that runs once is then deleted", async () => {
    const { emulator, read } = await spotApi({
      scheduling: { tasks: [{ ...scaleTo(OFF), startTime: monday("13:00") }] },
    });
    emulator.clock.set(monday("13:00"));
    expect(await read()).toMatchObject({ capacity: OFF, scheduling: { tasks: [] } });
  });

  test("that falls due during a roll is skipped", async () => {
    const { emulator, group, roll } = await spotApi({ scheduling: NIGHTLY });
    emulator.clock.set(Date.parse(monday("20:00")) - 1);
    await roll();
    emulator.clock.set(monday("21:00"));
    expect(group).toMatchObject({ rolls: ["finished"], capacity: DAY });
  });
});

describe("a roll", () => {
  test("blocks updates and other rolls while it replaces one batch after another", async () => {
    const { emulator, group, call, update, roll } = await spotApi();
    await update(launched({ imageId: "ami-2" }));
    const [{ id, status }] = (await roll()).items;
    expect(status).toBe("STARTING");
    expect((await update({ description: "new" })).status.code).toBe(400);
    expect(await roll()).toMatchObject(refused("DEPLOYMENT_ALREADY_IN_PROGRESS"));

    emulator.clock.advance(emulator.durations.spotRollBatch);
    const { items } = await call("GET", `/${group.id}/roll/${id}`);
    expect(items).toMatchObject([{ status: "in_progress", progress: { value: 50 } }]);
    expect(_.map(group.instances, "imageId")).toEqual(["ami-2", "ami-1"]);
  });

  test("that failed blocks new rolls and scaling down until it is stopped", async () => {
    const { emulator, group, call, roll } = await spotApi({ scheduling: NIGHTLY });
    group.failRoll();
    const [{ id }] = (await roll()).items;
    emulator.clock.set(monday("21:00"));
    expect(group).toMatchObject({ rolls: ["failed"], capacity: OFF, instances: { length: 2 } });
    expect(await roll()).toMatchObject(refused("DEPLOYMENT_ALREADY_IN_PROGRESS"));

    await call("PUT", `/${group.id}/roll/${id}`, { roll: { status: "STOPPED" } });
    expect(group.instances).toEqual([]);
  });

  test("is refused in an empty group, and until the minimum is up", async () => {
    const { group, roll } = await spotApi();
    group.scale(OFF);
    expect((await roll()).status.code).toBe(400);
    group.scale(DAY);
    expect(await roll()).toMatchObject(refused("CANT_ROLL_CAPACITY_BELOW_MINIMUM"));
  });
});

test("a call that names no account goes to the default one, and a bad token gets no envelope", async () => {
  const { emulator, raw, call } = await spotApi();
  const other = emulator.addSpotAccount();
  expect([(await call("GET", "")).count, (await call("GET", `?accountId=${other}`)).count]).toEqual([1, 0]);
  const answer = await raw("GET", "", undefined, "stale");
  expect([answer.status, await answer.text()]).toEqual([401, "Unauthorized"]);
});

test("the rate limit is for each route, has no list of errors, and lasts longer for a call that does not wait", async () => {
  const { emulator, raw, call, read } = await spotApi();
  emulator.limitSpotCalls(1);
  await call("GET", "");
  emulator.clock.advance(40_000);
  const blocked = await raw("GET", "");
  expect(blocked.headers.get("x-ratelimit-reset")).toBe("60");
  expect((await blocked.json()).response).toEqual({
    status: { code: 429, message: "Too Many Requests" },
    data: "Rate limit exceeded",
  });
  expect((await read()).name).toBe("workers");

  emulator.clock.advance(30_000);
  expect((await call("GET", "")).status.code).toBe(429);
  emulator.clock.advance(60_000);
  expect((await call("GET", "")).count).toBe(1);
});

describe("ECS and stateful groups", () => {
  const clusterRoll = { roll: { batchSizePercentage: 100 } };
  const stateful = { strategy: { ...GROUP.strategy, persistence: { shouldPersistPrivateIp: true } } };

  test("a cluster's roll has its own routes and words, and needs the integration", async () => {
    const { call, emulator, group } = await spotApi();
    expect(await call("POST", `/${group.id}/clusterRoll`, clusterRoll)).toMatchObject(refused("GENERAL_ERROR"));
    group.edit({ thirdPartiesIntegration: { ecs: { clusterName: "apps" } } });
    const [{ id, status }] = (await call("POST", `/${group.id}/clusterRoll`, clusterRoll)).items;
    expect([status, (await call("GET", `/${group.id}/roll`)).items]).toEqual(["IN_PROGRESS", []]);
    emulator.clock.advance(emulator.durations.spotRollBatch);
    expect((await call("GET", `/${group.id}/clusterRoll/${id}`)).items).toMatchObject([{ status: "COMPLETED" }]);
  });

  test("a stateful group is not rolled, resumes nothing unasked, and loses its interfaces by default", async () => {
    const { call, group, roll, update } = await spotApi(stateful);
    expect(await roll()).toMatchObject(refused("GENERAL_ERROR"));
    await update({ capacity: OFF });
    await update({ capacity: DAY });
    expect(group.pausedInstances).toHaveLength(2);
    await call("DELETE", `/${group.id}`);
    expect(group.leftBehind).toEqual([]);
  });
});
