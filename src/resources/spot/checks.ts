import { atMostOneOf, type Check, eachKnown, exactlyOneOf, type Report, reportUnder } from "../core";
import { checkOrder, NUMBERS } from "./capacity";
import { checkPolicies } from "./scaling";
import { compileSchedule } from "./schedule/compile";
import { type CapacitySchedule, faultsInSchedule, scheduleChecks } from "./schedule/schedule";
import type { GroupArgs } from "./schema";
import { isBase64, SCRIPTS } from "./scripts";
import { isStateful } from "./strategy";
import { isKnownType, isOneOff, MAX_TASKS, type Task, taskChecks } from "./tasks";

type Launch = GroupArgs["compute"]["launchSpecification"];

/** Checks of a block further down, which run where it is declared. */
function within<Block>(
  path: string,
  blockOf: (args: GroupArgs) => Block | undefined,
  checks: readonly Check<Block>[],
): Check<GroupArgs>[] {
  return checks.map((check) => (args, report) => {
    const block = blockOf(args);
    if (block !== undefined) check(block, reportUnder(report, ...path.split(".")));
  });
}

function checkUnique<Entry>(list: readonly Entry[] | undefined, field: keyof Entry & string, report: Report): void {
  const firsts = new Map<unknown, number>();
  eachKnown(list, (entry, index) => {
    const first = firsts.get(entry[field]);
    if (first === undefined) firsts.set(entry[field], index);
    else report([index, field], `repeats that of entry ${first}. Keep one of the two.`);
  });
}

const launchChecks: readonly Check<Launch>[] = [
  (launch, report) => exactlyOneOf(launch, ["imageId", "images"], report),
  ...SCRIPTS.map((field): Check<Launch> => (launch, report) => {
    const encoded = launch[`${field}Base64`];
    if (encoded === undefined) return;
    if (!isBase64(encoded)) report(`${field}Base64`, `is not Base64. Give plain text as ${field}.`);
    atMostOneOf(launch, [field, `${field}Base64`], report);
  }),
  ({ iamRole }, report) => {
    if (iamRole) exactlyOneOf(iamRole, ["name", "arn"], reportUnder(report, "iamRole"));
  },
  ({ tags }, report) => checkUnique(tags, "tagKey", reportUnder(report, "tags")),
  ({ networkInterfaces }, report) =>
    checkUnique(networkInterfaces, "deviceIndex", reportUnder(report, "networkInterfaces")),
  ({ blockDeviceMappings }, report) => {
    checkUnique(blockDeviceMappings, "deviceName", reportUnder(report, "blockDeviceMappings"));
    eachKnown(blockDeviceMappings, (mapping, index) => {
      const here = reportUnder(report, "blockDeviceMappings", index);
      atMostOneOf(mapping, ["virtualName", "ebs"], here);
      atMostOneOf(mapping.ebs ?? {}, ["volumeSize", "dynamicVolumeSize"], reportUnder(here, "ebs"));
      atMostOneOf(mapping.ebs ?? {}, ["iops", "dynamicIops"], reportUnder(here, "ebs"));
    });
  },
  ({ loadBalancersConfig }, report) =>
    eachKnown(loadBalancersConfig?.loadBalancers, (balancer, index) => {
      const field = balancer.type === "CLASSIC" ? "name" : "arn";
      if (field in balancer || !["CLASSIC", "TARGET_GROUP"].includes(balancer.type)) return;
      report(
        ["loadBalancersConfig", "loadBalancers", index, field],
        `is required for a ${balancer.type} balancer. Add it.`,
      );
    }),
];

const typeChecks: readonly Check<GroupArgs["compute"]["instanceTypes"]>[] = [
  (types, report) => exactlyOneOf(types, ["ondemand", "onDemandTypes"], report),
  (types, report) => exactlyOneOf(types, ["spot", "resourceRequirements"], report),
  ({ preferredSpot, spot }, report) =>
    eachKnown(preferredSpot, (type, index) => {
      if (spot && !spot.includes(type)) report(["preferredSpot", index], "is not in spot. Add it there.");
    }),
];

const checkClosedTasks: Check<CapacitySchedule> = (schedule, report) => {
  if (!schedule.closedOn || faultsInSchedule(schedule).length > 0) return;
  const { length } = compileSchedule(schedule).filter(isOneOff);
  if (length <= MAX_TASKS) return;
  report("closedOn", `needs ${length} tasks, and may have ${MAX_TASKS}. Remove dates that are past or far ahead.`);
};

export const groupChecks: readonly Check<GroupArgs>[] = [
  (args, report) => {
    const missing = NUMBERS.filter((number) => !(number in (args.capacity ?? {})));
    if (missing.length < NUMBERS.length) {
      for (const number of missing) report(["capacity", number], "is required beside the other numbers. Add it.");
    } else if (!("capacitySchedule" in args)) {
      report("capacity", "needs minimum, target and maximum. Add them, or give a capacitySchedule.");
    }
  },
  ({ capacity = {} }, report) => checkOrder(capacity, NUMBERS, reportUnder(report, "capacity")),
  ...within("capacitySchedule", (args) => args.capacitySchedule, [...scheduleChecks, checkClosedTasks]),

  ({ compute }, report) => exactlyOneOf(compute, ["availabilityZones", "subnetIds"], reportUnder(report, "compute")),
  (args, report) => {
    // Beside zones, an unknown `subnetIds` may yet turn out to be absent.
    if ("subnetIds" in args.compute && !("availabilityZones" in args.compute) && !("region" in args))
      report("region", "is required with compute.subnetIds. Add it.");
  },
  ({ compute, strategy }, report) => {
    if (strategy?.availabilityVsCost === "equalAzDistribution" && compute.preferredAvailabilityZones?.length) {
      report("compute.preferredAvailabilityZones", "cannot go with equalAzDistribution. Remove one of them.");
    }
  },
  ...within("compute.instanceTypes", (args) => args.compute.instanceTypes, typeChecks),
  ...within("compute.launchSpecification", (args) => args.compute.launchSpecification, launchChecks),

  ...(["up", "down", "target"] as const).flatMap((list) =>
    within<readonly { policyName: string }[]>(`scaling.${list}`, (args) => args.scaling?.[list], [
      (policies, report) => checkUnique(policies, "policyName", report),
    ]),
  ),
  ...(["up", "down"] as const).flatMap((list) =>
    within(`scaling.${list}`, (args) => args.scaling?.[list], [checkPolicies]),
  ),

  ...within<readonly Task[]>(
    "scheduling.tasks",
    (args) => args.scheduling?.tasks,
    taskChecks.map(
      (check) => (tasks, report) => eachKnown(tasks, (task, index) => check(task, reportUnder(report, index))),
    ),
  ),
  ({ scheduling, strategy }, report) =>
    eachKnown(scheduling?.tasks, ({ taskType }, index) => {
      if (!isKnownType(taskType)) return;
      if (taskType === "backup_ami" || taskType.startsWith("stateful") === isStateful(strategy)) return;
      const advice = isStateful(strategy)
        ? "does not work in a stateful group. Use statefulUpdateCapacity or statefulRecycle."
        : "needs a stateful group. Set strategy.persistence, or use a scale task.";
      report(["scheduling", "tasks", index, "taskType"], advice);
    }),
];
