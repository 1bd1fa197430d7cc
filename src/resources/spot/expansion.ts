import { holdsUnknown, isObject, type Json, type JsonObject, member, UNKNOWN, type Value } from "../../diff";
import { capacityDue, compileSchedule } from "./schedule/compile";
import type { GroupArgs } from "./schema";
import { isStateful } from "./strategy";
import { slotOf } from "./tasks";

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
    return {
      taskType: "statefulUpdateCapacity",
      cronExpression: task.cronExpression,
      minCapacity: task.scaleMinCapacity,
      targetCapacity: task.scaleTargetCapacity,
      maxCapacity: task.scaleMaxCapacity,
    };
  });
}

/** Puts the schedule's tasks after the raw ones. A schedule that needs no task is a plain capacity. */
export function expandSchedule(args: JsonObject): JsonObject {
  const { capacity = {}, scheduling, scheduleTasks } = args;
  const { capacitySchedule } = args as unknown as GroupArgs;
  const isConstant = capacitySchedule && Array.isArray(scheduleTasks) && scheduleTasks.length === 0;
  const lists = [scheduling === UNKNOWN ? UNKNOWN : member(scheduling, "tasks"), scheduleTasks].filter(
    (list) => list !== undefined,
  );
  return {
    ...args,
    ...(lists.length > 0 && { scheduling: { tasks: lists.includes(UNKNOWN) ? UNKNOWN : withRepeats(lists.flat()) } }),
    ...(isConstant && isObject(capacity) && { capacity: { ...capacity, ...capacityDue(capacitySchedule, 0) } }),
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
