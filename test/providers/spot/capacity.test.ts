import { computeWith, DAY, monday, NIGHTLY, OFF, officeHours, onCpu, scaleTo, UPDATE } from "./groups.js";
import { sent, spotSetting, workers } from "./setting.js";

const { service, deployed } = spotSetting();

async function atNight(args: object = { scheduling: NIGHTLY }) {
  const setting = await deployed(args);
  service.clock.set(monday("23:00"));
  expect(setting.group.capacity).toEqual(OFF);
  return setting;
}

describe("capacity that something moves", () => {
  test("is left alone by an unrelated deploy, with or without a refresh", async () => {
    const { stack, group } = await atNight();
    for (const refresh of [false, true]) {
      const description = `refresh: ${refresh}`;
      const result = await stack.up(workers({ scheduling: NIGHTLY, description }), { refresh });
      expect([sent(result), result.warnings, group.capacity]).toEqual([[{ description }], [], OFF]);
    }
  });

  test.each([
    ["a relative task", { scheduling: { tasks: [{ taskType: "scaleUp", adjustment: 1, frequency: "daily" }] } }],
    ["a simple policy", { scaling: { up: [onCpu()] } }],
    [
      "a step",
      {
        scaling: {
          down: [
            onCpu("idle", {
              threshold: undefined,
              action: undefined,
              stepAdjustments: [onCpu()].map(({ threshold, action }) => ({ threshold, action })),
            }),
          ],
        },
      },
    ],
    [
      "a target policy",
      { scaling: { target: [onCpu("even", { threshold: undefined, action: undefined, target: 50 })] } },
    ],
  ])("is only the target under %s, so a changed bound is drift", async (_name, automation) => {
    const { stack, group } = await deployed(automation);
    group.scale({ target: 3 });
    await stack.expectQuiet(workers(automation));

    group.scale({ maximum: 9 });
    const result = await stack.up(workers(automation), { refresh: true });
    expect(result.warnings).toEqual([expect.stringContaining("has drifted: capacity.maximum (now 9).")]);
    expect(sent(result)).toEqual([{ capacity: { maximum: 4 } }]);
  });

  test("includes a target that a task's bound takes along", async () => {
    const scheduling = { tasks: [scaleTo({ minimum: 3 }, "0 20 * * *")] };
    const { stack, group } = await deployed({ scheduling });
    service.clock.set(monday("23:00"));
    expect(group.capacity).toEqual({ minimum: 3, target: 3, maximum: 4 });
    await stack.expectQuiet(workers({ scheduling }));
  });

  test("includes what someone else's task moves", async () => {
    const { stack, group } = await deployed();
    group.edit({ scheduling: NIGHTLY });
    service.clock.set(monday("23:00"));
    await stack.expectQuiet(workers());
    expect(group.capacity).toEqual(OFF);
  });

  test("is sent when the program changes it, and preview says that it will not last", async () => {
    const { stack, group } = await deployed({ scheduling: NIGHTLY });
    const program = workers({ scheduling: NIGHTLY, capacity: { ...DAY, target: 3 } });
    expect((await stack.preview(program)).warnings).toEqual([
      'Elastigroup "workers" changes capacity.target, within the bounds that hold now. Its schedule or a scaling policy will overwrite that.',
    ]);
    expect(sent(await stack.up(program))).toEqual([{ capacity: { target: 3 } }]);
    expect(group.instances).toHaveLength(3);
  });

  test.each([
    [{ minimum: 3, target: 3, maximum: 4 }, [], OFF],
    [{ minimum: 2, target: 2, maximum: 6 }, [{ capacity: { maximum: 6 } }], { ...OFF, maximum: 6 }],
  ])("stays within the night's bounds when the program changes it to %j", async (capacity, writes, after) => {
    const { stack, group } = await atNight();
    const program = workers({ scheduling: NIGHTLY, capacity });
    expect([sent(await stack.up(program)), group.capacity]).toEqual([writes, after]);
    await stack.expectQuiet(program);
  });

  test("says so when the bounds hold a change back", async () => {
    const { stack } = await atNight();
    const { warnings } = await stack.up(workers({ scheduling: NIGHTLY, capacity: { ...DAY, target: 3 } }));
    expect(warnings[1]).toContain("holds capacity.target within the bounds that it has now, and is at 0/0/0.");
  });

  test("is planned again if a task fires between the read and the write", async () => {
    const { stack, group } = await deployed({ scheduling: NIGHTLY });
    service.inject({ method: "PUT", path: /sig-/, fault: { before: () => service.clock.set(monday("20:00")) } });
    const result = await stack.up(
      workers({ scheduling: NIGHTLY, description: "new", capacity: { ...DAY, target: 3 } }),
    );
    expect(sent(result)).toEqual([{ description: "new", capacity: { target: 3 } }, { description: "new" }]);
    expect(group.capacity).toEqual(OFF);
  });
});

describe("capacity that nothing moves", () => {
  test.each([
    ["no task", {}],
    ["disabled tasks", { scheduling: { tasks: NIGHTLY.tasks.map((task) => ({ ...task, isEnabled: false })) } }],
    ["a disabled policy", { scaling: { up: [onCpu("busy", { isEnabled: false })] } }],
  ])("is drift with %s, and is put back", async (_name, args) => {
    const { stack, group } = await deployed(args);
    group.scale(OFF);
    expect(sent(await stack.up(workers(args), { refresh: true }))).toEqual([{ capacity: DAY }]);
  });

  test.each([false, true])("pulls a moved target along when it is lowered (clamping: %s)", async (clamps) => {
    service.switches.spotCapacityClamped = clamps;
    const scaling = { up: [onCpu()] };
    const { stack, group } = await deployed({ scaling });
    group.scale({ target: 4 });
    const result = await stack.up(workers({ scaling, capacity: { ...DAY, maximum: 3 } }));
    expect([sent(result), result.warnings]).toEqual([[{ capacity: { target: 3, maximum: 3 } }], []]);
  });

  test.each([0, 1])("comes back when the schedule is removed at night, after %i failed deploys", async (failures) => {
    const { stack, group } = await atNight();
    expect((await stack.preview(workers())).warnings).toEqual([
      expect.stringContaining("this deploy sets what is declared"),
    ]);
    if (failures) {
      service.inject({ method: "PUT", path: /sig-/, fault: { status: 400 } });
      await stack.failing.up(workers());
    }
    expect(sent(await stack.up(workers()))).toEqual([{ scheduling: { tasks: null }, capacity: DAY }]);
    expect(group.capacity).toEqual(DAY);
  });
});

describe("capacitySchedule", () => {
  const scheduled = (window = {}, more = {}) => ({
    capacity: undefined,
    capacitySchedule: officeHours(window),
    ...more,
  });

  test.each([
    ["12:00", DAY],
    ["05:59", OFF],
  ])("starts a new group at %s with what is due", async (time, capacity) => {
    service.clock.set(monday(time));
    expect((await deployed(scheduled())).group.capacity).toEqual(capacity);
  });

  test("starts with the declared numbers, where there are any", async () => {
    const capacity = { minimum: 1, target: 1, maximum: 1 };
    expect((await deployed(scheduled({}, { capacity }))).group.capacity).toEqual(capacity);
  });

  test.each([undefined, 400])("applies what is due now when it changes (first answer: %s)", async (status) => {
    const { stack, group } = await atNight(scheduled());
    const later = workers(scheduled({ to: "2:00" }));
    if (status) {
      service.inject({ method: "PUT", path: /sig-/, fault: { status } });
      await stack.failing.up(later);
    }
    expect((await stack.up(later)).writes).toEqual([expect.stringMatching(UPDATE)]);
    expect(group.capacity).toEqual(DAY);
    await stack.expectQuiet(later);
  });

  test("scales down at once when the open window is removed", async () => {
    const weekend = { days: "Sat", from: "9:00", to: "12:00", capacity: DAY };
    const withWindows = (...windows) => ({ capacity: undefined, capacitySchedule: { ...officeHours(), windows } });
    const { stack, group } = await deployed(withWindows(weekend, ...officeHours().windows));
    await stack.up(workers(withWindows(weekend)));
    expect(group.capacity).toEqual(OFF);
  });

  test("takes over from raw tasks and declared numbers without waking the group", async () => {
    const { stack, group } = await atNight();
    expect(Object.keys(sent(await stack.up(workers(scheduled())))[0])).toEqual(["scheduling"]);
    expect(group).toMatchObject({ capacity: OFF, fields: { scheduling: { tasks: { length: 6 } } } });
  });

  test("leaves a policy's target alone when only a raw task beside it changes", async () => {
    const { stack, group } = await deployed(scheduled());
    group.scale({ target: 4 });
    await stack.up(workers(scheduled({}, { scheduling: { tasks: [scaleTo({ maximum: 8 }, "0 14 * * 5")] } })));
    expect(group).toMatchObject({ capacity: { target: 4 }, fields: { scheduling: { tasks: { length: 7 } } } });
  });

  test("that never changes is a plain capacity", async () => {
    const always = scheduled({ days: "daily", from: "0:00", to: "24:00" });
    const { stack, group } = await deployed(always);
    group.scale(OFF);
    expect(sent(await stack.up(workers(always), { refresh: true }))).toEqual([{ capacity: DAY }]);
  });

  test("uses stateful tasks in a stateful group", async () => {
    const { group } = await atNight(scheduled({}, { strategy: { persistence: { shouldPersistRootDevice: true } } }));
    expect(group.fields).toMatchObject({
      scheduling: { tasks: Array(6).fill({ taskType: "statefulUpdateCapacity" }) },
    });
  });

  test("replaces the tasks that it made under a zone's earlier rules", async () => {
    const { stack, group } = await deployed(scheduled());
    const now = group.fields.scheduling;
    const earlier = [scaleTo(DAY, "0 4 * * 1-5"), scaleTo(OFF, "0 17 * * 1-5")];
    group.edit({ scheduling: { tasks: earlier } });
    stack.state[0].inputs.scheduleTasks = stack.state[0].outputs.scheduleTasks = earlier;
    await stack.up(workers(scheduled()));
    expect(group.fields.scheduling).toEqual(now);
  });

  test("keeps the group's schedule when it is replaced at night", async () => {
    const { stack, group } = await atNight(scheduled());
    const { writes } = await stack.up(workers(scheduled({}, { compute: computeWith({}, { product: "Windows" }) })));
    expect(writes).toEqual(["POST /aws/ec2/group", `DELETE /aws/ec2/group/${group.id}`]);
    expect(service.elastigroup("workers").capacity).toEqual(OFF);
  });
});
