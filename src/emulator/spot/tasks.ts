import { Cron } from "croner";
import _ from "lodash";
import { invalid } from "./envelope";
import type { GroupFields, Task } from "./fields";

export type Size = Pick<GroupFields["capacity"], "minimum" | "target" | "maximum">;

const FREQUENCIES = { hourly: "0 * * * *", daily: "0 0 * * *", weekly: "0 0 * * 0", continuous: "*/10 * * * *" };

/** Spot checks tasks loosely: one that can never work is stored all the same. */
export function checkTasks(tasks: readonly Task[], refusesLists: boolean): void {
  tasks.forEach(({ cronExpression = "" }, index) => {
    const weekday = cronExpression.trim().split(/\s+/)[4] ?? "";
    if (weekday.includes("7") || (refusesLists && /[,/]/.test(cronExpression))) {
      throw invalid(["group", "scheduling", "tasks", index, "cronExpression"], "is not a valid cron expression");
    }
  });
}

export function isOneOff({ cronExpression, frequency }: Task): boolean {
  return (cronExpression ?? frequency) === undefined;
}

/** When the task next runs after a time, or `Infinity`. */
export function nextRun(task: Task, after: number): number {
  const start = task.startTime === undefined ? -Infinity : Date.parse(task.startTime);
  if (isOneOff(task)) return start > after ? start : Infinity;
  const cron = cronOf(task.cronExpression ?? _.get(FREQUENCIES, task.frequency ?? "daily", ""));
  return cron?.nextRun(new Date(Math.max(after, start - 1)))?.getTime() ?? Infinity;
}

const cronOf = _.memoize((expression: string): Cron | undefined => {
  if (!/^([\d*,/-]+\s+){4}[\d*,/-]+$/.test(expression.trim())) return undefined;
  const cron = _.attempt(() => new Cron(expression.trim(), { utcOffset: 0 }));
  return cron instanceof Error ? undefined : cron;
});

/** The numbers that a task sets. Those that it leaves out stay. */
export function numbersSetBy(task: Task, { target }: Size): Partial<Size> {
  const { adjustment = 0, adjustmentPercentage = 0 } = task;
  const share = Math.round((target * adjustmentPercentage) / 100);
  const byType: Record<string, Partial<Size>> = {
    scale: { minimum: task.scaleMinCapacity, target: task.scaleTargetCapacity, maximum: task.scaleMaxCapacity },
    statefulUpdateCapacity: { minimum: task.minCapacity, target: task.targetCapacity, maximum: task.maxCapacity },
    scaleUp: { target: target + adjustment },
    scaleDown: { target: target - adjustment },
    percentageScaleUp: { target: target + share },
    percentageScaleDown: { target: target - share },
  };
  return byType[task.taskType] ?? {};
}

/** A size with some numbers set. A bound that is set pushes the other, and the target stays between them. */
export function resized(size: Size, set: Partial<Size>): Size {
  const maximum = set.maximum ?? Math.max(size.maximum, set.minimum ?? 0);
  const minimum = Math.min(set.minimum ?? size.minimum, maximum);
  return { minimum, target: _.clamp(set.target ?? size.target, minimum, maximum), maximum };
}
