import _ from "lodash";
import { cutOff } from "../cut-off.js";
import { ecs, inOrder, launching, START_ROLL, STOP_ROLL, UPDATE } from "./groups.js";
import { sent, spotSetting, workers } from "./setting.js";

const { service, deployed } = spotSetting();
const MINUTE = 60_000;
const START = /^POST .*\/clusterRoll$/;
const STOP = /^PUT .*\/clusterRoll$/;
const roll = { batchSizePercentage: 50 };
const onImage = (imageId: string, more: object = ecs()) => ({ roll, ...launching({ imageId }), ...more });
const next = workers(onImage("ami-2"));
const images = (group) => _.uniq(_.map(group.instances, "imageId"));

beforeEach(() => void (service.durations.spotRollBatch = MINUTE));

test.each([false, true])("an ECS group is rolled through its cluster (shuffled lists: %s)", async (shuffles) => {
  service.switches.spotListsShuffled = shuffles;
  const { stack, group } = await deployed(onImage("ami-0"));
  await stack.up(workers(onImage("ami-1")));
  const { writes, statuses } = await stack.up(next);
  expect([writes, group.rolls, images(group)]).toEqual([inOrder(UPDATE, START), ["finished", "finished"], ["ami-2"]]);
  expect(statuses).toContainEqual(expect.stringMatching(/^roll scr-\w+: 50%/));
  await stack.expectQuiet(next);
});

test("so is one whose integration someone else added", async () => {
  const { stack, group } = await deployed(onImage("ami-1", {}));
  group.edit(ecs());
  expect((await stack.up(workers(onImage("ami-2", {})))).writes).toEqual(inOrder(UPDATE, START));
});

test("a cluster's roll is sent the settings that it takes, and preview names the rest", async () => {
  const more = {
    ...ecs(),
    roll: { ...roll, comment: "new", gracePeriod: 9, strategy: { batchMinHealthyPercentage: 80 } },
  };
  const { stack, result } = await deployed(onImage("ami-1", more));
  expect(result.warnings).toEqual([expect.stringContaining("takes no roll.gracePeriod")]);
  expect(sent(await stack.up(workers(onImage("ami-2", more))))[1]).toEqual({
    roll: { ...roll, comment: "new", batchMinHealthyPercentage: 80 },
  });
});

test("a group that leaves ECS is rolled as any other, whatever rolls it had", async () => {
  const { stack, group } = await deployed(onImage("ami-0", {}));
  await stack.up(workers(onImage("ami-1", {})));
  expect((await stack.up(next)).writes).toEqual(inOrder(UPDATE, START));
  expect((await stack.up(workers(onImage("ami-3", {})))).writes).toEqual(inOrder(UPDATE, START_ROLL));
  expect((await stack.up(workers(onImage("ami-4")))).writes).toEqual(inOrder(UPDATE, START));
  expect(images(group)).toEqual(["ami-4"]);
});

test.each(["startRoll", "startClusterRoll"])("an update waits for someone else's %s", async (start) => {
  const { stack, group } = await deployed(ecs());
  group[start]();
  expect((await stack.up(workers({ ...ecs(), description: "new" }))).writes).toEqual(inOrder(UPDATE));
});

test.each([false, true])("a failed roll is made again (it blocks others: %s)", async (blocks) => {
  service.switches.spotFailedClusterRollBlocks = blocks;
  const { stack, group } = await deployed(onImage("ami-1"));
  group.failRoll("tasks did not drain");
  expect((await stack.failing.up(next)).errors).toEqual([expect.stringMatching(/scr-\w+ failed.*did not drain/)]);
  expect([(await stack.up(next)).writes, images(group)]).toEqual([inOrder(STOP, START), ["ami-2"]]);
  await stack.expectQuiet(next);
});

test("a failed roll of the group itself is stopped where it was started", async () => {
  const { stack, group } = await deployed(onImage("ami-1"));
  group.failRoll();
  group.startRoll();
  service.clock.advance(5 * MINUTE);
  expect((await stack.up(next)).writes).toEqual(inOrder(STOP_ROLL, UPDATE, START));
});

test("a start whose answer is lost is not repeated", async () => {
  const { stack, group } = await deployed(onImage("ami-1"));
  service.inject({ method: "POST", path: /clusterRoll$/, fault: "lostAnswer" });
  await stack.up(next);
  expect(group.rolls).toEqual(["finished"]);
});

test.each([
  ["before the roll", { method: "POST", path: /clusterRoll$/ }, 0, [START]],
  ["during the roll", { method: "GET", path: /clusterRoll\/scr-/ }, 0, []],
  ["during a roll that has since finished", { method: "GET", path: /clusterRoll\/scr-/ }, 60 * MINUTE, []],
])("after a kill %s, the instances are replaced once", async (_name, at, later, writes) => {
  const { stack, group } = await deployed(onImage("ami-1"));
  await cutOff(service, stack, next, at);
  service.clock.advance(later);
  expect((await stack.up(next)).writes).toEqual(inOrder(...writes));
  expect([group.rolls, images(group)]).toEqual([["finished"], ["ami-2"]]);
});
