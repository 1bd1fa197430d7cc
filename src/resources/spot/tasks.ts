import { z } from "zod";
import { type Json, member } from "../../diff";
import { atMostOneOf, count, extraField, listed, oneOf, type Report } from "../core";
import { checkOrder } from "./capacity";
import { onceAt, parseCron, plainCron, type Timing } from "./cron";

/** The fields by which a task sets the minimum, the target and the maximum. */
export const SCALE_FIELDS = ["scaleMinCapacity", "scaleTargetCapacity", "scaleMaxCapacity"] as const;
export const STATEFUL_FIELDS = ["minCapacity", "targetCapacity", "maxCapacity"] as const;

/** Spot publishes no limit, so this one is the library's. It holds for raw tasks, and for those of closed dates. */
export const MAX_TASKS = 500;

const TASK_TYPES = [
  "scale",
  "scaleUp",
  "scaleDown",
  "percentageScaleUp",
  "percentageScaleDown",
  "statefulUpdateCapacity",
  "statefulRecycle",
  "roll",
  "clusterRoll",
  "backup_ami",
] as const;

/** Nothing can be said of what a task of another type needs or does. */
export function isKnownType(taskType: string): boolean {
  return (TASK_TYPES as readonly string[]).includes(taskType);
}

const percentage = z.int().min(1).max(100);

export const taskSchema = z.strictObject({
  /** What the task does. A stateful group takes only the `stateful` types and `backup_ami`. */
  taskType: oneOf(...TASK_TYPES),
  /** When it runs, in UTC: five fields of numbers, as in `"0 20 * * 1-5"`. For local time, use `capacitySchedule`. */
  cronExpression: z
    .string()
    .superRefine((expression, context) => {
      const timing = parseCron(expression);
      if (typeof timing === "string") context.addIssue(timing);
    })
    .optional(),
  /** How often it runs, in place of `cronExpression`. */
  frequency: oneOf("hourly", "daily", "weekly", "continuous").optional(),
  /** When a recurring task begins, in UTC. Given alone, the task runs once, and is not made again afterwards. */
  startTime: z.iso.datetime('must be a UTC time, as in "2030-01-31T07:00:00Z"').optional(),
  /** Whether it runs. Default: `true`. */
  isEnabled: z.boolean().optional(),
  /** The minimum that `scale` sets. Default: unchanged. */
  scaleMinCapacity: count.optional(),
  /** The target that `scale` sets. Default: unchanged. */
  scaleTargetCapacity: count.optional(),
  /** The maximum that `scale` sets. Default: unchanged. */
  scaleMaxCapacity: count.optional(),
  /** The minimum that `statefulUpdateCapacity` sets. */
  minCapacity: count.optional(),
  /** The target that `statefulUpdateCapacity` sets. */
  targetCapacity: count.optional(),
  /** The maximum that `statefulUpdateCapacity` sets. */
  maxCapacity: count.optional(),
  /** How many instances `scaleUp` adds, or `scaleDown` removes. */
  adjustment: z.int().min(1).optional(),
  /** By what share of the target `percentageScaleUp` or `percentageScaleDown` moves it. */
  adjustmentPercentage: z.int().min(1).optional(),
  /** The share of the instances that a roll replaces at a time. */
  batchSizePercentage: percentage.optional(),
  /** Seconds that a roll gives each batch to become healthy. */
  gracePeriod: count.optional(),
  ...extraField,
});

/** A task once its `extra` is folded in. */
export type Task = Omit<z.infer<typeof taskSchema>, "extra">;

/** The numbers that each type of task needs, and those that it may have. */
const OPERANDS: Readonly<Record<string, { needs?: readonly (keyof Task)[]; takes?: readonly (keyof Task)[] }>> = {
  scale: { takes: SCALE_FIELDS },
  statefulUpdateCapacity: { needs: STATEFUL_FIELDS },
  scaleUp: { needs: ["adjustment"] },
  scaleDown: { needs: ["adjustment"] },
  percentageScaleUp: { needs: ["adjustmentPercentage"] },
  percentageScaleDown: { needs: ["adjustmentPercentage"] },
  roll: { needs: ["batchSizePercentage"], takes: ["gracePeriod"] },
  clusterRoll: { needs: ["batchSizePercentage"], takes: ["gracePeriod"] },
};

export const OPERAND_FIELDS = [
  ...new Set(Object.values(OPERANDS).flatMap(({ needs = [], takes = [] }) => [...needs, ...takes])),
];

/** Spot stores a task that can never work without complaint, so every fault must be found here. */
export const taskChecks: readonly ((task: Task, report: Report) => void)[] = [
  (task, report) => {
    atMostOneOf(task, ["cronExpression", "frequency"], report);
    if ((task.cronExpression ?? task.frequency ?? task.startTime) === undefined) {
      report([], "would never run. Set cronExpression, frequency or startTime.");
    }
  },
  (task, report) => {
    if (!isKnownType(task.taskType)) return;
    const { needs = [], takes = [] } = OPERANDS[task.taskType] ?? {};
    const own = [...needs, ...takes];
    for (const field of OPERAND_FIELDS.filter((each) => each in task && !own.includes(each))) {
      const advice = own.length > 0 ? `It takes ${listed(own)}.` : "Remove it.";
      report([field], `means nothing to a ${task.taskType} task. ${advice}`);
    }
    for (const field of needs.filter((each) => !(each in task))) {
      report([field], `is required for a ${task.taskType} task. Add it.`);
    }
    if (task.taskType === "scale" && !SCALE_FIELDS.some((field) => field in task)) {
      report([], `is a scale task with no numbers, and would do nothing. Set ${listed(SCALE_FIELDS, "or")}.`);
    }
  },
  (task, report) => checkOrder(task, SCALE_FIELDS, report),
  (task, report) => checkOrder(task, STATEFUL_FIELDS, report),
];

export function isOneOff({ cronExpression, frequency }: Task): boolean {
  return (cronExpression ?? frequency) === undefined;
}

/** Whether a task runs once, at a time that has come. Spot then deletes it. */
export function isSpent(task: Task, now: number): boolean {
  return isOneOff(task) && Date.parse(task.startTime ?? "") <= now;
}

const FREQUENCIES: Readonly<Record<string, string>> = {
  hourly: "0 * * * *",
  daily: "0 0 * * *",
  weekly: "0 0 * * 0",
  continuous: "*/10 * * * *",
};

/** When a task is due, unless it has a frequency or a cron that this library does not know. */
export function timingOf(task: Task): Timing | undefined {
  if (isOneOff(task)) return onceAt(new Date(task.startTime ?? 0));
  const frequency = member(FREQUENCIES, task.frequency ?? "") as string | undefined;
  const timing = parseCron(task.cronExpression ?? frequency ?? "");
  return typeof timing === "string" ? undefined : timing;
}

/** One spelling for the texts of one instant. */
export function plainTime(time: string): string {
  return new Date(time).toJSON() || time;
}

/** A task has no id, so it is known by what it does and when. */
export function slotOf(task: Json): string {
  const textOf = (field: keyof Task): string | undefined => member(task, field) as string | undefined;
  const cron = textOf("cronExpression");
  const when = cron === undefined ? (textOf("frequency") ?? plainTime(textOf("startTime") ?? "")) : plainCron(cron);
  return `${textOf("taskType") ?? ""} ${when}`;
}

/** Tasks that share a slot are told apart by `repeat`, from 2 up. It is this library's own field, and is never sent. */
export function taskKey(task: Json): string {
  const repeat = member(task, "repeat") as number | undefined;
  return repeat === undefined ? slotOf(task) : `${slotOf(task)} (${repeat})`;
}
