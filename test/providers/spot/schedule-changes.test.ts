import _ from "lodash";
import { DirectStack, secret, UNKNOWN } from "../../direct/index.js";
import { computeWith, DAY, monday, OFF, officeHours, scaleTo } from "./groups.js";
import { sent, spotSetting, workers } from "./setting.js";

const { service, deployed } = spotSetting();
const [TODAY, TOMORROW] = ["2030-01-07", "2030-01-08"];
const ALWAYS = { days: "daily", from: "0:00", to: "24:00" };
const BIG = { minimum: 3, target: 3, maximum: 6 };

const closed = (closedOn, window = {}, more = {}) => ({
  capacity: undefined,
  capacitySchedule: { ...officeHours(window), closedOn },
  ...more,
});
const open = (window = {}, more = {}) => closed(undefined, window, more);
const sets = (capacity, moment) =>
  `Elastigroup "workers" sets its capacity to ${capacity} (minimum/target/maximum), which capacitySchedule asks for now: ${moment}.`;
const targetsAt = (group, ...times) =>
  times.map((time) => {
    service.clock.set(time);
    return group.capacity.target;
  });

describe("the preview of a changed schedule", () => {
  const NOON = "Mon 13:00 in Europe/Berlin";

  test.each([
    ["a window that now ends earlier", open(), open({ to: "12:00" }), OFF, sets("0/0/0", NOON)],
    ["a larger window", open(), open({ capacity: BIG }), BIG, sets("3/3/6", NOON)],
    ["a first schedule", {}, open({ capacity: BIG }), BIG, sets("3/3/6", NOON)],
    ["a constant schedule", open(ALWAYS), open({ ...ALWAYS, capacity: BIG }), BIG, sets("3/3/6", NOON)],
    ["closing today", open(), closed([TODAY]), OFF, sets("0/0/0", `${NOON}, a closed day`)],
    ["opening today", closed([TODAY]), open(), DAY, sets("2/2/4", NOON)],
    ["a closed day", closed([TODAY]), closed([TODAY], { capacity: BIG }), OFF, sets("0/0/0", `${NOON}, a closed day`)],
  ])("says what the deploy sets, for %s", async (_name, before, after, capacity, warning) => {
    const { stack, group } = await deployed(before);
    expect(await stack.preview(workers(after))).toMatchObject({ warnings: [warning], requests: [] });
    await stack.up(workers(after));
    expect(group.capacity).toEqual(capacity);
    await stack.expectQuiet(workers(after));
  });

  test.each([
    ["another spelling", open({ days: "weekdays", from: "7am" })],
    ["a holiday ahead", closed([TOMORROW])],
    ["a raw task", open({}, { scheduling: { tasks: [scaleTo({ maximum: 8 }, "0 14 * * 5")] } })],
  ])("says nothing of %s, which leaves the capacity alone", async (_name, args) => {
    const { stack, group } = await deployed(open());
    group.scale({ target: 4 });
    expect([(await stack.up(workers(args))).warnings, group.capacity.target]).toEqual([[], 4]);
  });

  test("says so too when it puts back a cron that someone removed", async () => {
    const { stack, group } = await deployed(open());
    group.edit({ scheduling: { tasks: group.fields.scheduling.tasks.slice(1) } });
    expect((await stack.preview(workers(open()), { refresh: true })).warnings).toContain(sets("2/2/4", NOON));
  });

  test("names a number that changes beside it", async () => {
    const { stack, group } = await deployed(open({}, { capacity: DAY }));
    const { warnings } = await stack.up(workers(open({ capacity: BIG }, { capacity: { ...DAY, target: 4 } })));
    expect(warnings[0]).toBe(`${sets("3/3/6", NOON)} The change of capacity.target is applied on top.`);
    expect(group.capacity).toEqual({ ...BIG, target: 4 });
  });

  test.each([closed([UNKNOWN]), closed(UNKNOWN), { capacity: undefined, capacitySchedule: UNKNOWN }])(
    "says that it may set the capacity, if it is not known yet (%#)",
    async (args) => {
      const { stack } = await deployed(open());
      expect((await stack.preview(workers(args))).warnings).toEqual([
        'Elastigroup "workers" may set its capacity to what capacitySchedule asks for now. Its tasks are not known yet.',
      ]);
    },
  );

  test("shows no value of a secret one", async () => {
    const { stack } = await deployed(open());
    const { warnings } = await stack.preview(
      workers({ capacity: undefined, capacitySchedule: secret(officeHours({ capacity: BIG })) }),
    );
    expect(warnings).toEqual([sets("[secret]/[secret]/[secret]", "Mon 13:00 in [secret]")]);
  });
});

describe("a task with a secret time that someone removes", () => {
  const once = (startTime) => ({ scheduling: { tasks: [{ ...scaleTo(OFF), startTime }] } });

  test.each([
    ["a secret schedule", { capacity: undefined, capacitySchedule: secret(closed([TOMORROW]).capacitySchedule) }],
    ["a secret closed date", closed([secret(TOMORROW)])],
    ["a secret cron", { scheduling: { tasks: [scaleTo(OFF, secret("00 20 * * 1-5"))] } }],
    ["a secret start", once(secret(`${TOMORROW}T07:00:00Z`))],
  ])("is named by that time in no warning, and not in plain state: %s", async (_name, args) => {
    const { stack, group } = await deployed(args);
    group.edit({ scheduling: { tasks: null } });

    const { warnings } = await stack.refresh();
    expect(warnings).toEqual([expect.stringContaining("has drifted: scheduling.tasks. A deploy")]);
    expect(stack.stateText()).not.toMatch(/2030-01-08|\* \*/);
    expect((await stack.up(workers(args))).warnings.join()).not.toMatch(/2030-01-08|\* \*/);
    await stack.expectQuiet(workers(args));
  });
});

test("the drift of a secret schedule that is a plain capacity shows no number", async () => {
  const { stack, group } = await deployed({ capacity: undefined, capacitySchedule: secret(officeHours(ALWAYS)) });
  group.scale({ maximum: 9 });
  expect((await stack.refresh()).warnings).toEqual([expect.stringContaining("has drifted: capacity. A deploy")]);
});

describe("a closed day", () => {
  test.each([{}, { strategy: { persistence: { shouldPersistRootDevice: true } } }])(
    "is open for one minute, and is a working day a year later with no deploy (%j)",
    async (more) => {
      const { group } = await deployed(closed([TOMORROW], {}, more));
      const times = ["05:59:59", "06:00:00", "06:00:59", "06:01:00", "12:00:00"].map((time) => `${TOMORROW}T${time}Z`);
      expect(targetsAt(group, ...times)).toEqual([0, 2, 2, 0, 0]);
      expect(targetsAt(group, "2030-01-09T06:01:00Z", "2031-01-08T06:01:00Z")).toEqual([2, 2]);
      expect(group.fields.scheduling.tasks).toHaveLength(6);
    },
  );

  test("is quiet as it passes, and so are the removal and the addition of past dates", async () => {
    const args = closed([TOMORROW], { from: "22:00", to: "06:00" });
    const { stack, group } = await deployed(args);
    for (const time of [`${TOMORROW}T12:00Z`, `${TOMORROW}T22:00Z`, "2030-01-09T01:00Z"]) {
      service.clock.set(time);
      expect(await stack.up(workers(args))).toMatchObject({ changes: {}, writes: [], warnings: [] });
      await stack.expectQuiet(workers(args));
    }
    group.scale({ target: 4 });
    for (const closedOn of [[], ["2029-12-24..2030-01-01"]]) {
      const program = workers(closed(closedOn, { from: "22:00", to: "06:00" }));
      expect(await stack.up(program)).toMatchObject({ writes: [], warnings: [] });
    }
  });

  test("that is past is not sent, with a new group or with another date", async () => {
    const scheduling = { tasks: [scaleTo({ maximum: 8 }, "1 6 25 12 *")] };
    const { stack, result } = await deployed(closed(["2029-12-25"], {}, { scheduling }));
    const next = await stack.up(workers(closed(["2029-12-25", TOMORROW], {}, { scheduling })));
    const startTimes = (each) => _.compact(_.map(sent(each)[0].scheduling.tasks, "startTime"));
    expect([result, next].map((each) => [startTimes(each), each.warnings])).toEqual([
      [[], []],
      [[`${TOMORROW}T06:01:00Z`], []],
    ]);
  });

  test("whose task someone removes has drifted, and is put back", async () => {
    const { stack, group } = await deployed(closed([TOMORROW]));
    group.edit({ scheduling: { tasks: _.filter(group.fields.scheduling.tasks, "cronExpression") } });
    const { warnings } = await stack.up(workers(closed([TOMORROW])), { refresh: true });
    expect(warnings).toEqual([expect.stringContaining("has drifted: scheduling.tasks")]);
    expect(targetsAt(group, `${TOMORROW}T12:00Z`)).toEqual([0]);
  });

  test("that is added today closes the group, also after a failed deploy", async () => {
    const { stack, group } = await deployed(open());
    service.inject({ method: "PUT", path: /sig-/, fault: { status: 400 } });
    await stack.failing.up(workers(closed([TODAY])));
    expect(sent(await stack.up(workers(closed([TODAY]))))).toEqual([{ capacity: OFF }]);
    expect(group.capacity).toEqual(OFF);
  });

  test("that ends while the write is on its way leaves the group open", async () => {
    const { stack, group } = await deployed(closed([TODAY, TOMORROW], ALWAYS));
    service.clock.set(monday("22:59"));
    service.inject({ method: "PUT", path: /sig-/, fault: { before: () => service.clock.set(monday("23:01")) } });
    await stack.up(workers(closed([TODAY], ALWAYS)));
    expect(group.capacity).toEqual(DAY);
  });

  test("is made up for when its task falls in a roll", async () => {
    const onImage = (imageId) =>
      closed([TOMORROW], {}, { roll: { batchSizePercentage: 50, gracePeriod: 0 }, compute: computeWith({ imageId }) });
    service.durations.spotRollBatch = 60_000;
    const { stack, group } = await deployed(onImage("ami-1"));
    service.clock.set(`${TOMORROW}T06:00:30Z`);
    await stack.up(workers(onImage("ami-2")));
    expect(group).toMatchObject({ capacity: OFF, rolls: ["finished"] });
  });

  test("is added to a constant schedule, and taken from it, with the capacity that is due", async () => {
    const { stack, group } = await deployed(open(ALWAYS));
    expect((await stack.up(workers(closed(["2029-12-25"], ALWAYS)))).writes).toEqual([]);
    await stack.up(workers(closed([TODAY], ALWAYS)));
    await stack.up(workers(closed([TODAY], { ...ALWAYS, capacity: BIG })));
    expect(targetsAt(group, monday("22:59"), monday("23:00"))).toEqual([0, 3]);
    await stack.expectQuiet(workers(closed([TODAY], { ...ALWAYS, capacity: BIG })));
    await stack.up(workers(closed([TOMORROW], ALWAYS)));
    expect(group.capacity).toEqual(OFF);
    await stack.up(workers(open(ALWAYS)));
    expect(group.capacity).toEqual(DAY);
    await stack.expectQuiet(workers(open(ALWAYS)));
  });

  test("does not let declared numbers stand in for a constant schedule's", async () => {
    expect((await deployed(closed([TOMORROW], ALWAYS, { capacity: OFF }))).group.capacity).toEqual(DAY);
  });

  test.each([
    [["12/25/2030"], "capacitySchedule.closedOn[0] could be read with the day or the month first."],
    [[UNKNOWN, "Dec 25"], "capacitySchedule.closedOn[1] has a date with no year"],
    [
      ["2030-01-01..2031-12-31"],
      "closedOn needs 522 tasks, and may have 500. Remove dates that are past or far ahead.",
    ],
  ])("is refused in preview as %j", async (closedOn, fault) => {
    const { errors } = await new DirectStack(service).trying.preview(workers(closed(closedOn)));
    expect(errors).toEqual([expect.stringContaining(fault)]);
  });
});
