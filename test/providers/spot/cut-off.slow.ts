import _ from "lodash";
import { DirectStack } from "../../direct/index.js";
import { cutOff } from "../cut-off.js";
import { computeWith, DAY, inOrder, monday, OFF, officeHours, START_ROLL, STOP_ROLL, UPDATE } from "./groups.js";
import { sent, spotSetting, workers } from "./setting.js";

const { service, deployed } = spotSetting();
const MINUTE = 60_000;
const roll = { batchSizePercentage: 50, gracePeriod: 0 };
const onImage = (imageId: string, more = {}) => ({ roll, compute: computeWith({ imageId }), ...more });
const next = (more = {}) => workers(onImage("ami-2", more));
const images = (group) => _.uniq(_.map(group.instances, "imageId"));

const BEFORE_ROLL = { method: "PUT", path: /\/roll$/ };
const IN_ROLL = { method: "GET", path: /\/roll\/sbgd-/ };

beforeEach(() => void (service.durations.spotRollBatch = 5 * MINUTE));

async function killed(at, { more = {}, fails = false } = {}) {
  const { stack, group } = await deployed(onImage("ami-1", more));
  if (fails) group.failRoll("i-1 failed its health check");
  await cutOff(service, stack, next(more), at);
  return { stack, group };
}

describe("after a kill before the roll, the next deploy", () => {
  test("makes the roll that its preview announces", async () => {
    const { stack, group } = await killed(BEFORE_ROLL);
    const { writes, warnings } = await stack.up(next());
    expect(warnings).toEqual([expect.stringContaining("rolls its instances")]);
    expect([writes, images(group)]).toEqual([inOrder(START_ROLL), ["ami-2"]]);
    await stack.expectQuiet(next());
  });

  test("makes the roll of drift that was being put back", async () => {
    const { stack, group } = await deployed(onImage("ami-2"));
    group.edit({ compute: { launchSpecification: { imageId: "ami-9" } } });
    group.startRoll();
    service.clock.advance(60 * MINUTE);
    await stack.refresh();
    await cutOff(service, stack, next(), BEFORE_ROLL);
    expect([(await stack.up(next())).writes, images(group)]).toEqual([inOrder(START_ROLL), ["ami-2"]]);
  });

  test("does not take an earlier roll for that one", async () => {
    const { stack, group } = await deployed(onImage("ami-0"));
    await stack.up(workers(onImage("ami-1")));
    await cutOff(service, stack, next(), BEFORE_ROLL);
    await stack.up(next());
    expect([group.rolls, images(group)]).toEqual([["finished", "finished"], ["ami-2"]]);
  });

  test("keeps the roll for a later one if it fails at its first call", async () => {
    const { stack, group } = await killed(BEFORE_ROLL);
    service.inject({ method: "GET", path: /\/roll$/, fault: { status: 403 } });
    await stack.failing.up(next());
    expect([(await stack.up(next())).writes, images(group)]).toEqual([inOrder(START_ROLL), ["ami-2"]]);
  });

  test("spares instances that were all launched since the update", async () => {
    const { stack, group } = await killed(BEFORE_ROLL);
    service.clock.advance(MINUTE);
    group.scale(OFF);
    group.scale(DAY);
    expect([(await stack.up(next())).writes, images(group)]).toEqual([[], ["ami-2"]]);
  });
});

describe("after a kill during the roll, the next deploy", () => {
  test.each([
    ["follows it", 0],
    ["does not repeat it once it has finished", 60 * MINUTE],
  ])("%s", async (_name, later) => {
    const { stack, group } = await killed(IN_ROLL);
    service.clock.advance(later);
    expect([(await stack.up(next())).writes, group.rolls]).toEqual([[], ["finished"]]);
    await stack.expectQuiet(next());
  });

  test("follows it, and then writes what else has changed", async () => {
    const { stack, group } = await killed(IN_ROLL);
    expect([(await stack.up(next({ description: "new" }))).writes, group.rolls]).toEqual([
      inOrder(UPDATE),
      ["finished"],
    ]);
  });

  test("follows it if it was left over from a failed deploy", async () => {
    const { stack, group } = await deployed(onImage("ami-1"));
    service.inject({ ...BEFORE_ROLL, fault: { status: 403 } });
    await stack.failing.up(next());
    await cutOff(service, stack, next(), IN_ROLL);
    expect([(await stack.up(next())).writes, group.rolls]).toEqual([[], ["finished"]]);
  });

  test.each([0, 60 * MINUTE])("stops it if it fails, and rolls again (%i ms later)", async (later) => {
    const { stack, group } = await killed(IN_ROLL, { fails: true });
    service.clock.advance(later);
    expect([(await stack.up(next())).writes, images(group)]).toEqual([inOrder(STOP_ROLL, START_ROLL), ["ami-2"]]);
  });

  test("only stops a failed one if roll is no longer set", async () => {
    const { stack, group } = await killed(IN_ROLL, { fails: true });
    service.clock.advance(60 * MINUTE);
    await stack.up(next({ roll: undefined }));
    expect(group.rolls).toEqual(["stopped"]);
  });

  test("closes a window whose task fell in the roll", async () => {
    const scheduled = { capacitySchedule: officeHours() };
    const { stack, group } = await deployed(onImage("ami-1", scheduled));
    service.clock.set(monday("18:58"));
    await cutOff(service, stack, next(scheduled), IN_ROLL);
    service.clock.set(monday("22:00"));
    expect(group.capacity).toEqual(DAY);

    await stack.up(next(scheduled));
    expect(group).toMatchObject({ capacity: OFF, rolls: ["finished"] });
  });
});

test("a changed schedule that the group already has still sets what is due", async () => {
  const scheduled = (window?: object) => workers({ capacity: undefined, capacitySchedule: officeHours(window) });
  const { stack, group } = await deployed({ capacity: undefined, capacitySchedule: officeHours() });
  await cutOff(service, stack, scheduled({ from: "15:00" }));
  group.scale(DAY);
  expect(sent(await stack.up(scheduled({ from: "15:00" })))).toEqual([{ capacity: OFF }]);
});

describe("after a refresh, which cannot tell a kill from an edit by hand, the deploy writes nothing and", () => {
  const refresh = { refresh: true };

  test("warns that no roll has followed the change", async () => {
    const { stack } = await killed(BEFORE_ROLL);
    const { writes, warnings } = await stack.up(next(), refresh);
    expect([writes, warnings.at(-1)]).toEqual([[], expect.stringMatching(/imageId.*no roll has finished since/)]);
    await stack.expectQuiet(next());
  });

  test("follows a roll that is running", async () => {
    const { stack, group } = await killed(IN_ROLL);
    const { writes, warnings } = await stack.up(next(), refresh);
    expect([writes, group.rolls, warnings]).toEqual([[], ["finished"], [expect.stringContaining("has drifted")]]);
  });

  test("reports a failed roll, which the next deploy stops and repeats", async () => {
    const { stack } = await killed(IN_ROLL, { fails: true });
    expect(await stack.failing.up(next(), refresh)).toMatchObject({
      writes: [],
      errors: [expect.stringContaining("i-1 failed its health check")],
    });
    expect((await stack.up(next())).writes).toEqual(inOrder(STOP_ROLL, START_ROLL));
  });
});

describe("after a kill and then an edit by hand, the next deploy", () => {
  async function edited(fails: boolean) {
    const { stack, group } = await killed(IN_ROLL, { fails });
    service.clock.advance(60 * MINUTE);
    group.edit({ description: "by hand" });
    service.clock.advance(MINUTE);
    return { stack, group };
  }

  test.each([false, true])("does not repeat a finished roll (refresh: %s)", async (refresh) => {
    const { stack, group } = await edited(false);
    expect([(await stack.up(next(), { refresh })).writes, group.rolls]).toEqual([[], ["finished"]]);
  });

  test("stops a failed roll, and rolls again", async () => {
    const { stack } = await edited(true);
    expect((await stack.up(next())).writes).toEqual(inOrder(STOP_ROLL, START_ROLL));
  });

  test("reports a failed roll after a refresh", async () => {
    const { stack } = await edited(true);
    const { errors } = await stack.failing.up(next(), { refresh: true });
    expect(errors).toEqual([expect.stringContaining("i-1 failed its health check")]);
    expect((await stack.up(next())).writes).toEqual(inOrder(STOP_ROLL, START_ROLL));
  });
});

test("a launch field that a killed deploy added is rolled", async () => {
  const { stack } = await deployed(onImage("ami-1"));
  const program = workers({ roll, compute: computeWith({ keyPair: "k" }) });
  await cutOff(service, stack, program, BEFORE_ROLL);
  expect((await stack.up(program)).writes).toEqual(inOrder(START_ROLL));
});

test("state without lastSeen is quiet, and a kill on it is still rolled", async () => {
  const { stack } = await deployed(onImage("ami-1"));
  const [{ outputs }] = stack.state;
  expect(outputs).toHaveProperty("lastSeen");
  delete outputs.lastSeen;
  expect(await stack.up(workers(onImage("ami-1")))).toMatchObject({ writes: [], warnings: [] });
  await cutOff(service, stack, next(), BEFORE_ROLL);
  expect((await stack.up(next())).writes).toEqual(inOrder(START_ROLL));
});

describe.each([false, true])("with no kill, nothing is rolled (refresh: %s)", (refresh) => {
  const launching = (launch: object, more = {}) => ({ roll, compute: computeWith(launch), ...more });
  const byHand = (group, imageId: string) => {
    service.clock.advance(MINUTE);
    group.edit({ compute: { launchSpecification: { imageId } } });
  };

  test.each([{ monitoring: false }, { ebsOptimized: false }, { tenancy: "default" }, { userData: "" }])(
    "or announced when %j is declared or dropped",
    async (launch) => {
      const { stack } = await deployed(launching({}));
      for (const each of [launch, {}]) {
        expect(await stack.up(workers(launching(each)), { refresh })).toMatchObject({ writes: [], warnings: [] });
      }
    },
  );

  test("for a declared default that live lacks, until a preview has announced it", async () => {
    const { stack, group } = await deployed(launching({}));
    group.edit({ compute: { launchSpecification: { monitoring: true } } });
    const program = workers(launching({ monitoring: false }));
    const { writes, warnings } = await stack.up(program, { refresh });
    expect([writes, warnings]).toEqual([[], [expect.stringContaining("left to the next deploy")]]);
    expect((await stack.up(program)).writes).toEqual(inOrder(UPDATE, START_ROLL));
  });

  test("when a value that an adopted group always had is declared", async () => {
    const { group } = await deployed(launching({ keyPair: "k" }));
    const stack = new DirectStack(service);
    await stack.up(workers(launching({}, { ifExists: "adopt" })));
    group.edit({ description: "by hand" });
    expect((await stack.up(workers(launching({ keyPair: "k" })), { refresh })).writes).toEqual([]);
  });

  test("when stored drift was undone by hand", async () => {
    const { stack, group } = await deployed(onImage("ami-1"));
    await stack.up(next());
    byHand(group, "ami-9");
    await stack.refresh();
    byHand(group, "ami-2");
    expect((await stack.up(next(), { refresh })).writes).toEqual([]);
  });

  test("when an ignored image that a pipeline rolled out is declared", async () => {
    const ignoring = { ignoreChanges: ["compute.launchSpecification.imageId"] };
    const { stack, group } = await deployed(onImage("ami-1"));
    byHand(group, "ami-2");
    group.startRoll();
    service.clock.advance(60 * MINUTE);
    await stack.up(workers(onImage("ami-1", { description: "new" }), ignoring));
    expect((await stack.up(next({ description: "new" }), { refresh })).writes).toEqual([]);
  });
});
