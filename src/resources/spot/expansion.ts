import { omit } from "lodash";
import { holdsUnknown, isObject, type Json, type JsonObject, member, UNKNOWN, type Value } from "../../diff";
import { NUMBERS } from "./capacity";
import { capacityDue, compileSchedule } from "./schedule/compile";
import type { GroupArgs } from "./schema";
import { isStateful } from "./strategy";
import { isOneOff, slotOf, type Task } from "./tasks";

/**
 * The tasks that `capacitySchedule` stands for. State keeps them, so that a deploy after the zone's rules have changed
 * knows which tasks were its own, and replaces them.
 */
export function scheduleTasksOf(args: JsonObject): Value {
  const { capacitySchedule, strategy } = args as unknown as GroupArgs;
  if (capacitySchedule === undefined) return undefined;
  if (holdsUnknown([capacitySchedule, strategy?.persistence]) || args.strategy === UNKNOWN) return UNKNOWN;
  return compileSchedule(capacitySchedule).map((task): Json => {
    if (!isStateful(strategy)) return { ...task };
    const { scaleMinCapacity, scaleTargetCapacity, scaleMaxCapacity, ...rest } = task;
    return {
      ...rest,
      taskType: "statefulUpdateCapacity",
      minCapacity: scaleMinCapacity,
      targetCapacity: scaleTargetCapacity,
      maxCapacity: scaleMaxCapacity,
    };
  });
}

/** Puts the schedule's tasks after the raw ones. A schedule that needs no task is a plain capacity. */
export function expandSchedule(args: JsonObject): JsonObject {
  const { capacity = {}, scheduling, scheduleTasks } = args;
  const { capacitySchedule } = args as unknown as GroupArgs;
  const hasNoCron = capacitySchedule && Array.isArray(scheduleTasks) && (scheduleTasks as Task[]).every(isOneOff);
  // With no cron to overwrite them, declared numbers would hold in place of the schedule's.
  const numbers = hasNoCron && scheduleTasks.length === 0 ? capacityDue(capacitySchedule, 0) : {};
  const lists = [scheduling === UNKNOWN ? UNKNOWN : member(scheduling, "tasks"), scheduleTasks].filter(
    (list) => list !== undefined,
  );
  return {
    ...args,
    ...(lists.length > 0 && { scheduling: { tasks: lists.includes(UNKNOWN) ? UNKNOWN : withRepeats(lists.flat()) } }),
    ...(hasNoCron && isObject(capacity) && { capacity: { ...omit(capacity, NUMBERS), ...numbers } }),
  };
}

function withRepeats(tasks: readonly Json[]): Json[] {
  const counts = new Map<string, number>();
  return tasks.map((task) => {
    const repeat = (counts.get(slotOf(task)) ?? 0) + 1;
    counts.set(slotOf(task), repeat);
    return repeat > 1 && isObject(task) ? { ...task, repeat } : task;
  });
}
