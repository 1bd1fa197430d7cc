import { clamp, isEqual, pickBy } from "lodash";
import type { Edit, JsonObject } from "../../diff";
import { listed } from "../../resources/core";
import { type Capacity, type CapacityNumber, formatCapacity, NUMBERS } from "../../resources/spot/capacity";
import { movedNumbers } from "../../resources/spot/server-managed";
import { capacityDue } from "../../resources/spot/schedule/compile";
import { setsDue } from "../../resources/spot/schedule/due";
import { isSpent } from "../../resources/spot/tasks";
import type { GroupStep, GroupUpdate } from "./scope";

/** The schedule has changed, or a roll has held it up, and the capacity that it asks for now is still to be set. */
export const DUE = "the capacity that is due";

/** What a new group starts with: the declared numbers, or else those that are due. */
export function startingCapacity(step: GroupStep): Partial<Capacity> {
  return step.args.capacity?.target === undefined ? (dueNow(step) ?? {}) : {};
}

/** Whether the changes to the tasks of `capacitySchedule` call for the capacity that is due. */
export function changesSchedule({ api, args, applied, edits, alreadyLive }: GroupUpdate): boolean {
  const paths = [...edits, ...alreadyLive.filter(({ effect }) => effect !== "none")].map(({ path }) => path);
  return Boolean(args.scheduleTasks?.length) && setsDue(args, applied, paths, api.now());
}

/**
 * Notes that the changes have landed. If the schedule turned while they were on their way, a new task may have come too
 * late to run, and the numbers that were sent are out of date. Then what is due is still to be set.
 */
export function settleDue(step: GroupUpdate, changes: JsonObject, plannedAt: number): void {
  const wasDue = step.tasks.delete(DUE);
  if ((wasDue || "scheduling" in changes) && hasTurnedSince(step, plannedAt)) step.tasks.add(DUE);
}

/**
 * The numbers to send. One that nothing else moves is set exactly, and pushes the others if it must. One that something
 * else moves stays within the bounds that hold now, so that a change by day cannot wake a group at night.
 */
export function capacityToSend(step: GroupUpdate): Partial<Capacity> {
  const { args, edits, live, target, tasks } = step;
  const now = live.raw.capacity;
  const base = (tasks.has(DUE) ? dueNow(step) : undefined) ?? now;
  const asked: Partial<Capacity> = Object.fromEntries(
    edits.flatMap(({ path: [field, number = ""], value }) =>
      field === "capacity" && typeof value === "number" ? [[number, value]] : [],
    ),
  );
  const moved = movedNumbers(target, args.capacity);
  const holds = (number: CapacityNumber): boolean => asked[number] !== undefined && !moved.includes(number);

  let { minimum, maximum } = { ...base, ...asked };
  if (minimum > maximum) {
    const keepsMinimum = holds("minimum") || (!holds("maximum") && asked.minimum === undefined);
    minimum = maximum = keepsMinimum ? minimum : maximum;
  }
  const next = { minimum, target: clamp(asked.target ?? base.target, minimum, maximum), maximum };

  const held = NUMBERS.filter((number) => (asked[number] ?? next[number]) !== next[number]);
  if (held.length > 0) {
    const names = listed(held.map((number) => `capacity.${number}`));
    step.warn(`holds ${names} within the bounds that it has now, and is at ${formatCapacity(next)}.`);
  }
  return pickBy(next, (value, number) => value !== now[number]);
}

/** The edits of capacity that a later read cannot confirm: those that are not sent as declared, or may be overwritten at once. */
export function unconfirmable({ args, edits, live, target }: GroupUpdate, sent: Partial<Capacity>): Edit[] {
  const moved: readonly string[] = movedNumbers(target, args.capacity);
  const next: Readonly<Record<string, unknown>> = { ...live.raw.capacity, ...sent };
  return edits.filter(
    ({ path: [field, number = ""], value }) =>
      field === "capacity" && (moved.includes(number) || value !== next[number]),
  );
}

/**
 * Whether the schedule asks for another capacity now than it did at a time. A one-off task since then counts too: on a
 * closed day it undoes a cron, though what is asked stays the same.
 */
export function hasTurnedSince(step: GroupStep, time: number): boolean {
  const { capacitySchedule, scheduleTasks = [] } = step.args;
  if (scheduleTasks.some((task) => isSpent(task, step.api.now()) && !isSpent(task, time))) return true;
  return capacitySchedule !== undefined && !isEqual(capacityDue(capacitySchedule, time), dueNow(step));
}

function dueNow({ args, api }: GroupStep): Capacity | undefined {
  return args.capacitySchedule && capacityDue(args.capacitySchedule, api.now());
}
