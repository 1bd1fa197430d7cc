import { DirectStack, UNKNOWN } from "../../direct/index.js";
import { computeWith, DAY, NIGHTLY, OFF, officeHours, onCpu, scaleTo } from "../../providers/spot/groups.js";
import { spotSetting, workers } from "../../providers/spot/setting.js";

const { service } = spotSetting();
const preview = (args: object) => new DirectStack(service).trying.preview(workers(args));
const tasks = (...list: object[]) => ({ scheduling: { tasks: list } });
const second = (task: object) => tasks(NIGHTLY.tasks[0], task);
const at = (cron: string) => scaleTo(DAY, cron);
const launching = (launch: object) => ({ compute: computeWith(launch) });
const tag = { tagKey: "env", tagValue: "test" };

test.each([
  [second(scaleTo({}, "0 7 * * *")), "scheduling.tasks[1] is a scale task with no numbers"],
  [
    second(scaleTo({ minimum: 3, target: 2 }, "0 7 * * *")),
    "scheduling.tasks[1].scaleMinCapacity is above scaleTargetCapacity",
  ],
  [
    second(scaleTo({ minimum: 3, maximum: 0 }, "0 7 * * *")),
    "scheduling.tasks[1].scaleMinCapacity is above scaleMaxCapacity",
  ],
  [second(at("0 0 7 * * 1-5")), "scheduling.tasks[1].cronExpression has 6 fields, and Spot takes five"],
  [second(at("0 7 * * MON-FRI")), "scheduling.tasks[1].cronExpression has a faulty weekday"],
  [second(at("0 7 * * 7")), "where 0 is Sunday"],
  [second(at("0 24 * * *")), "has a faulty hour"],
  [second(at("0 7 * * 5-1")), "rising ranges"],
  [second(at("*/0 7 * * *")), "has a faulty minute"],
  [second(scaleTo(DAY)), "scheduling.tasks[1] would never run"],
  [second({ ...at("0 7 * * *"), frequency: "daily" }), "has cronExpression and frequency"],
  [second({ ...scaleTo(DAY), startTime: "2030-01-01 07:00" }), "startTime must be a UTC time"],
  [
    second({ ...at("0 7 * * *"), minCapacity: 0 }),
    "minCapacity means nothing to a scale task. It takes scaleMinCapacity",
  ],
  [second({ ...at("0 7 * * *"), timeZone: "UTC" }), "For local time, use capacitySchedule"],
  [second({ ...at("0 7 * * *"), scaleTargetCapacity: "0" }), "scaleTargetCapacity must be a number"],
  [second({ taskType: "scaleUp", frequency: "daily" }), "scheduling.tasks[1].adjustment is required"],
  [second({ taskType: "statefulRecycle", frequency: "daily" }), "taskType needs a stateful group"],
  [
    { ...tasks(at("0 7 * * *")), strategy: { persistence: { shouldPersistPrivateIp: true } } },
    "does not work in a stateful group",
  ],
  [tasks(at(UNKNOWN), scaleTo({}, UNKNOWN)), "scheduling.tasks[1] is a scale task with no numbers"],
  [{ capacity: { ...DAY, minimum: 3 } }, "capacity.minimum is above target"],
  [{ capacity: { target: 1, maximum: 1 } }, "capacity.minimum is required"],
  [{ capacity: undefined }, "capacity needs minimum, target and maximum"],
  [
    { capacitySchedule: { ...officeHours(), timeZone: "Berlin" } },
    "capacitySchedule.timeZone is not a known time zone",
  ],
  [{ capacitySchedule: officeHours({ days: "Mo-Fx" }) }, "capacitySchedule.windows[0].days must name days"],
  [
    {
      capacitySchedule: {
        ...officeHours(),
        windows: [...officeHours().windows, ...officeHours({ days: "Fri-Mon" }).windows],
      },
    },
    "capacitySchedule.windows[1] overlaps windows[0]",
  ],
  [{ region: undefined }, "region is required with compute.subnetIds"],
  [{ accountId: "123456789012" }, "accountId must be the id of a Spot account"],
  [{ desiredCapacity: 2 }, "Write capacity: { minimum, target, maximum }"],
  [{ roll: { batchSizePercentage: 0 } }, "roll.batchSizePercentage must be at least 1"],
  [launching({ tags: [tag, tag] }), "tags[1].tagKey repeats that of entry 0"],
  [launching({ imageId: undefined }), "needs one of imageId or images"],
  [
    launching({ loadBalancersConfig: { loadBalancers: [{ type: "TARGET_GROUP", name: "web" }] } }),
    "loadBalancers[0].arn is required",
  ],
  [{ scaling: { up: [onCpu(), onCpu()] } }, "scaling.up[1].policyName repeats"],
  [
    { scaling: { down: [onCpu("idle", { action: { type: "updateCapacity" } })] } },
    "scaling.down[0].action would do nothing",
  ],
])("preview refuses %j", async (args, fault) => {
  expect(await preview(args)).toMatchObject({ errors: [expect.stringContaining(fault)], requests: [] });
});

describe("tasks that are due in the same minute", () => {
  const once = (startTime: string) => ({ ...scaleTo(OFF), startTime });

  test.each([
    [at("0 20 * * 1-5"), at("0 20 * * 1-5")],
    [at("00 20 * * 1-5"), at("*/30 18-22 * * 5,6")],
    [at("0 20 1 * *"), at("0 20 * * 0")],
    [at("0 20 1 * 1"), at("0 20 2 * *")],
    [at("0 0 * * 3"), { taskType: "backup_ami", frequency: "daily" }],
    [at("0 20 * * 1"), once("2031-01-06T20:00:30Z")],
  ])("give a warning: %j and %j", async (...pair) => {
    expect(await preview(tasks(...pair))).toMatchObject({
      errors: [],
      warnings: [expect.stringContaining("due in the same minute: scheduling.tasks[0] and scheduling.tasks[1].")],
    });
  });

  test.each([
    [at("0 20 * * 1-5"), at("0 20 * * 0,6")],
    [at("0 20 * 1-6 *"), at("0 20 * 7-12 *")],
    [at("0 20 * * *"), at("1 20 * * *")],
    [at("0 20 * * *"), { ...at("0 20 * * *"), isEnabled: false }],
    [at("0 20 * * 2"), once("2031-01-06T20:00:00Z")],
    [once("2042-01-06T20:00:00Z"), once("2031-01-06T20:00:00Z")],
  ])("are not %j and %j", async (...pair) => {
    expect(await preview(tasks(...pair))).toMatchObject({ errors: [], warnings: [] });
  });

  test("may be a raw one and one of the schedule's", async () => {
    const { warnings } = await preview({ ...tasks(at("0 18 * * 5")), capacitySchedule: officeHours() });
    expect(warnings).toEqual([expect.stringContaining("scheduling.tasks[0] and capacitySchedule")]);
  });
});

test("a task that sets the target to zero and leaves the minimum gives a warning", async () => {
  const { warnings } = await preview(tasks(scaleTo({ target: 0 }, "0 20 * * *")));
  expect(warnings).toEqual([expect.stringContaining("may never reach the target of scheduling.tasks[0]")]);
});
