import _ from "lodash";
import {
  computeWith,
  DAY,
  inOrder,
  monday,
  NIGHTLY,
  OFF,
  officeHours,
  START_ROLL,
  STOP_ROLL,
  UPDATE,
} from "./groups.js";
import { sent, spotSetting, workers } from "./setting.js";

const { service, deployed } = spotSetting();
const roll = { batchSizePercentage: 50, gracePeriod: 0 };
const onImage = (imageId: string, more = {}) => ({ roll, compute: computeWith({ imageId }), ...more });
const images = (group) => _.map(group.instances, "imageId");
const MINUTE = 60_000;

test("a new image rolls once, with the field named in preview and progress on the row", async () => {
  service.durations.spotRollBatch = MINUTE;
  const { stack, group } = await deployed(onImage("ami-1"));
  expect((await stack.preview(workers(onImage("ami-2")))).warnings).toEqual([
    'Elastigroup "workers" rolls its instances, if it has any: compute.launchSpecification.imageId changed.',
  ]);
  const result = await stack.up(workers(onImage("ami-2")));
  expect(sent(result)).toEqual([{ compute: { launchSpecification: { imageId: "ami-2" } } }, roll]);
  expect(result.statuses).toContainEqual(expect.stringMatching(/^roll sbgd-\w+: 50%, 1 min$/));
  expect([group.rolls, images(group)]).toEqual([["finished"], ["ami-2", "ami-2"]]);
});

test.each([
  [{ description: "new" }, 0],
  [{ scheduling: NIGHTLY }, 0],
  [{ strategy: { risk: 50 } }, 0],
  [{ strategy: { risk: 0 } }, 1],
  [{ compute: computeWith({ healthCheckType: "EC2" }) }, 0],
  [{ compute: computeWith({ loadBalancersConfig: { loadBalancers: [{ type: "CLASSIC", name: "web" }] } }) }, 0],
  [{ compute: computeWith({ securityGroupIds: ["sg-2", "sg-1"] }) }, 0],
  [{ compute: computeWith({ userData: "echo", keyPair: "ops" }, { subnetIds: ["subnet-3"] }) }, 1],
  [{ compute: computeWith({ extra: { itf: { migrationHealthinessThreshold: 50 } } }) }, 1],
])("%j rolls %i times, and without roll, warns as often", async (change, times) => {
  const base = { strategy: { risk: 100 } };
  const { stack, group } = await deployed({ ...base, roll });
  const { warnings } = await stack.preview(workers({ ...base, ...change }));
  expect(warnings).toEqual(Array(times).fill(expect.stringContaining("running instances keep the old value")));
  await stack.up(workers({ ...base, roll, ...change }));
  expect(group.rolls).toHaveLength(times);
});

test("without roll, running instances keep the old image, and adding roll later rolls nothing", async () => {
  const { stack, group } = await deployed();
  const { warnings, writes } = await stack.up(workers(onImage("ami-2", { roll: undefined })));
  expect(warnings).toEqual([
    'Elastigroup "workers" changes compute.launchSpecification.imageId for new instances only: running instances keep the old value. Set roll to replace them.',
  ]);
  expect([writes, images(group)]).toEqual([inOrder(UPDATE), ["ami-1", "ami-1"]]);
  expect((await stack.up(workers(onImage("ami-2")))).requests).toEqual([]);
});

test.each([
  [undefined, 0],
  [false, 1],
])("with autoApplyTags %s, a tag reaches running instances in %i rolls", async (autoApplyTags, times) => {
  const tagged = (tagValue) => ({ roll, autoApplyTags, compute: computeWith({ tags: [{ tagKey: "env", tagValue }] }) });
  const { stack, group } = await deployed(tagged("test"));
  await stack.up(workers(tagged("live")));
  expect(group.rolls).toHaveLength(times);
  expect(_.map(group.instances, "tags[0].tagValue")).toEqual(["live", "live"]);
});

test.each([
  ["empty", OFF, OFF, []],
  ["filled by the same deploy", OFF, DAY, ["ami-2", "ami-2"]],
  ["emptied by the same deploy", DAY, OFF, []],
])("a group that is %s is not rolled", async (_name, before, after, running) => {
  const { stack, group } = await deployed(onImage("ami-1", { capacity: before }));
  const program = workers(onImage("ami-2", { capacity: after }));
  expect([(await stack.up(program)).writes, images(group)]).toEqual([inOrder(UPDATE), running]);
  await stack.expectQuiet(program);
});

test("a roll waits for the group to reach its minimum", async () => {
  service.durations.spotInstanceLaunch = MINUTE;
  const { stack, group } = await deployed(onImage("ami-1"));
  const { statuses } = await stack.up(workers(onImage("ami-2")));
  expect(statuses[0]).toContain("waiting for the minimum capacity");
  expect(group.rolls).toEqual(["finished"]);
});

test("someone else's running roll is waited for", async () => {
  service.durations.spotRollBatch = MINUTE;
  const { stack, group } = await deployed();
  group.startRoll();
  expect((await stack.up(workers({ description: "new" }))).writes).toEqual(inOrder(UPDATE));
  expect(group).toMatchObject({ rolls: ["finished"], fields: { description: "new" } });
});

test("so is one that begins just before the write", async () => {
  const { stack, group } = await deployed();
  service.inject({ method: "PUT", path: /sig-/, fault: { before: () => group.startRoll() } });
  expect((await stack.up(workers({ description: "new" }))).writes).toEqual(inOrder(UPDATE, UPDATE));
  expect(group.fields.description).toBe("new");
});

test("a roll that outlasts the timeout is followed by the next deploy, and not repeated", async () => {
  service.durations.spotRollBatch = MINUTE;
  const { stack, group } = await deployed(onImage("ami-1"));
  const { errors } = await stack.failing.up(workers(onImage("ami-2"), { customTimeouts: { update: "30s" } }));
  expect(errors).toEqual([expect.stringContaining("Gave up waiting (roll sbgd-")]);
  expect([(await stack.up(workers(onImage("ami-2")))).writes, group.rolls]).toEqual([[], ["finished"]]);
  await stack.expectQuiet(workers(onImage("ami-2")));
});

test("an update that is refused and then undone rolls nothing", async () => {
  const { stack, group } = await deployed(onImage("ami-1"));
  service.inject({ method: "PUT", path: /sig-/, fault: { status: 400 } });
  await stack.failing.up(workers(onImage("ami-typo")));
  expect([(await stack.up(workers(onImage("ami-1")))).writes, group.rolls]).toEqual([[], []]);
});

test("a drifted image that no preview told of is left, and rolled back once one has", async () => {
  const { stack, group } = await deployed(onImage("ami-1"));
  group.edit({ compute: { launchSpecification: { imageId: "ami-9" } } });
  const program = workers(onImage("ami-1", { description: "new" }));
  expect(sent(await stack.up(program))).toEqual([{ description: "new" }]);
  expect((await stack.up(program)).writes).toEqual(inOrder(UPDATE, START_ROLL));
});

test("an image that a backup task rewrites is not drift", async () => {
  const args = { roll, scheduling: { tasks: [{ taskType: "backup_ami", frequency: "hourly" }] } };
  const { stack, group } = await deployed(args);
  service.clock.set(monday("13:30"));
  expect(group.fields).not.toMatchObject({ compute: { launchSpecification: { imageId: "ami-1" } } });
  await stack.expectQuiet(workers(args));
});

describe("a failed roll", () => {
  async function failed() {
    const setting = await deployed(onImage("ami-1"));
    setting.group.failRoll("i-1 failed its health check");
    return { ...setting, result: await setting.stack.failing.up(workers(onImage("ami-2"))) };
  }

  test.each([false, true])("fails the deploy with its reason, and is taken up again (refresh: %s)", async (refresh) => {
    const { stack, group, result } = await failed();
    expect(result.errors).toEqual([
      expect.stringMatching(/Its roll sbgd-\w+ failed at 0%: .*i-1 failed its health check\./),
    ]);

    const { writes, warnings } = await stack.up(workers(onImage("ami-2")), { refresh });
    expect(warnings).toEqual([expect.stringMatching(/has work left from an earlier deploy.*: roll sbgd-/)]);
    expect([writes, images(group)]).toEqual([inOrder(STOP_ROLL, START_ROLL), ["ami-2", "ami-2"]]);
    await stack.expectQuiet(workers(onImage("ami-2")));
  });

  test("is followed by one roll when the image is corrected", async () => {
    const { stack, group } = await failed();
    expect((await stack.up(workers(onImage("ami-3")))).writes).toEqual(inOrder(STOP_ROLL, UPDATE, START_ROLL));
    expect(images(group)).toEqual(["ami-3", "ami-3"]);
  });

  test("is stopped and given up when roll is removed", async () => {
    const { stack, group } = await failed();
    const program = workers(onImage("ami-2", { roll: undefined }));
    expect((await stack.up(program)).warnings.at(-1)).toContain("gives up its unfinished roll");
    expect(group.rolls).toEqual(["stopped"]);
    await stack.expectQuiet(program);
  });

  test("is not repeated once someone has rolled the group by hand", async () => {
    const { stack, group } = await failed();
    group.stopRoll();
    group.startRoll();
    expect([(await stack.up(workers(onImage("ami-2")))).writes, group.rolls]).toEqual([[], ["stopped", "finished"]]);
  });
});

test.each([
  [{ risk: 100 }, { onDemandCount: 0 }, 0],
  [{ risk: 100, onDemandCount: 1 }, { risk: 0, onDemandCount: 1 }, 0],
  [{ onDemandCount: 1 }, { risk: 100 }, 0],
  [{ onDemandCount: 1 }, {}, 1],
])("onDemandCount overrides risk, so %j to %j rolls %i times", async (before, strategy, times) => {
  const { stack, group } = await deployed({ roll, strategy: before });
  expect((await stack.preview(workers({ strategy }))).warnings).toHaveLength(times);
  expect((await stack.up(workers({ roll, strategy }))).warnings).toHaveLength(times);
  expect(group.rolls).toHaveLength(times);
  await stack.expectQuiet(workers({ roll, strategy }));
});

test.each(["its own", "someone else's"])("a window that closes during %s roll closes after it", async (whose) => {
  service.durations.spotRollBatch = 5 * MINUTE;
  const scheduled = { capacitySchedule: officeHours() };
  const { stack, group } = await deployed(onImage("ami-1", scheduled));
  service.clock.set(monday("18:58"));
  if (whose !== "its own") group.startRoll();
  const program = workers(onImage("ami-2", scheduled));
  await stack.up(program);
  expect(group).toMatchObject({ capacity: OFF, rolls: ["finished"] });
  await stack.expectQuiet(program);
});
