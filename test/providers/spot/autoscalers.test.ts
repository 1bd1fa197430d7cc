import { ecs, monday, officeHours, onCpu, scaleTo } from "./groups.js";
import { sent, spotSetting, workers } from "./setting.js";

const { service, deployed } = spotSetting();
const capacity = { minimum: 0, target: 2, maximum: 50 };
const autoScale = { isEnabled: true };
const olderForm = (operand: object) => onCpu("older", { action: undefined, ...operand });
const integrated = (name: string) => ({ thirdPartiesIntegration: { [name]: { autoScale } } });

const OWNERS = [
  ecs({ autoScale }),
  ...["kubernetes", "nomad", "dockerSwarm"].map(integrated),
  { scaling: { up: [olderForm({ adjustment: 2 })] } },
  { scaling: { up: [olderForm({ minTargetCapacity: 20 })] } },
  { scaling: { down: [olderForm({ maxTargetCapacity: 20 })] } },
  { scaling: { up: [onCpu("new", { action: { type: "doubleTheFleet" } })] } },
  { scheduling: { tasks: [{ taskType: "followTheSun", frequency: "fortnightly" }] } },
];

describe.each(["the program", "someone else"])("what %s added owns the target", (who) => {
  test.each(OWNERS)("%j", async (owner) => {
    service.switches.spotNewerFields = true;
    const args = { capacity, ...(who === "the program" && { extra: owner }) };
    const { stack, group } = await deployed(args);
    if (who !== "the program") group.edit(JSON.parse(JSON.stringify(owner)));
    group.scale({ target: 20 });
    const program = workers({ ...args, description: "new" });
    expect([sent(await stack.up(program)), group.capacity.target]).toEqual([[{ description: "new" }], 20]);
    await stack.expectQuiet(program);
  });
});

test.each([
  ecs(),
  ecs({ autoScale: { isEnabled: false } }),
  { scaling: { up: [olderForm({ adjustment: 2, isEnabled: false })] } },
])("%j owns nothing", async (args) => {
  const { stack, group } = await deployed({ capacity, ...args });
  group.scale({ target: 20 });
  await stack.up(workers({ capacity, ...args }), { refresh: true });
  expect(group.capacity.target).toBe(2);
});

test("turning the autoscaler off sets the declared target, and preview says so", async () => {
  const { stack, group } = await deployed({ capacity, ...ecs({ autoScale }) });
  group.demand(20);
  const { warnings } = await stack.up(workers({ capacity, ...ecs({ autoScale: { isEnabled: false } }) }));
  expect([warnings, group.capacity.target]).toEqual([[expect.stringContaining("sets what is declared")], 2]);
});

test("an image that the ECS integration keeps up to date is not drift", async () => {
  const args = ecs({ optimizeImages: { shouldOptimizeEcsAmi: true, performAt: "always" } });
  const { stack, group } = await deployed(args);
  group.edit({ compute: { launchSpecification: { imageId: "ami-9" } } });
  await stack.expectQuiet(workers(args));
});

describe("reading an update back does not fail it", () => {
  test("when the autoscaler takes the target back at once", async () => {
    const { stack, group } = await deployed({ capacity, ...ecs({ autoScale }) });
    group.demand(20);
    const result = await stack.up(workers({ capacity: { ...capacity, target: 5 }, ...ecs({ autoScale }) }));
    expect([sent(result), group.capacity.target]).toEqual([[{ capacity: { target: 5 } }], 20]);
    expect(result.warnings).toEqual([expect.stringContaining("will overwrite that")]);
  });

  test("when a task that runs once takes it back, and is gone", async () => {
    const scheduling = { tasks: [{ ...scaleTo({ target: 2 }), startTime: monday("13:00") }] };
    const { stack, group } = await deployed({ capacity });
    group.edit({ scheduling: { tasks: [{ ...scheduling.tasks[0], isEnabled: true }] } });
    const fire = () => service.clock.set(monday("13:01"));
    const afterWrite = () => service.inject({ method: "GET", path: /sig-\w+$/, fault: { before: fire } });
    service.inject({ method: "PUT", path: /sig-/, fault: { before: afterWrite } });
    await stack.up(workers({ capacity: { ...capacity, target: 5 }, description: "new" }));
    expect(group.capacity.target).toBe(2);
  });

  test("or warn, when the numbers are left to a schedule", async () => {
    const { stack } = await deployed({ capacitySchedule: officeHours() });
    const result = await stack.up(workers({ capacity: undefined, capacitySchedule: officeHours() }));
    expect(result).toMatchObject({ writes: [], warnings: [] });
  });

  test("or warn, when a task no longer says that it is enabled", async () => {
    const task = scaleTo({ target: 2 }, "0 7 * * *");
    const { stack } = await deployed({ scheduling: { tasks: [{ ...task, isEnabled: true }] } });
    expect((await stack.up(workers({ scheduling: { tasks: [task] } }))).warnings).toEqual([]);
  });
});

test("a bound that Spot accepts and does not keep fails the update", async () => {
  const { stack, group } = await deployed({ capacity, ...ecs({ autoScale }) });
  const undo = () => group.scale({ maximum: 50 });
  const afterWrite = () => service.inject({ method: "GET", path: /sig-\w+$/, fault: { before: undo } });
  service.inject({ method: "PUT", path: /sig-/, fault: { before: afterWrite } });
  const { errors } = await stack.failing.up(workers({ capacity: { ...capacity, maximum: 60 }, ...ecs({ autoScale }) }));
  expect(errors).toEqual([expect.stringContaining("capacity.maximum, but still shows the old value")]);
});
