// Spot's cron has no year and no end time, and it cannot name both a day of the month and a weekday. So a cron that left
// out a holiday would leave out that date in every later year too. The crons therefore stay as they are, and one-off
// tasks overrule them: one where the closed days begin, one after each cron that fires on them, and one where they end.
// Spot deletes each once it has run, and only the crons are left.
import { isEqual } from "lodash";
import type { Capacity } from "../capacity";
import { type CapacitySchedule, closedDatesOf, localWeekOf } from "./schedule";
import { MINUTE_MS, minuteOfWeek } from "./week";
import { offsetAt, startOfDate } from "./zones";

/** What the crons of a schedule do. Times are in milliseconds since the epoch. */
export interface Crons {
  /** The capacity that they hold a group at. */
  at(time: number): Capacity;
  /** The times at which one fires, in order and with both ends included. */
  firingsBetween(from: number, until: number): number[];
}

/** A time in which `otherwise` holds, from `start` and up to `end`. */
export interface Closure {
  readonly start: number;
  readonly end: number;
}

export interface OneOff {
  readonly time: number;
  readonly capacity: Capacity;
}

/** Spot does not say in which order it runs the tasks of one minute, so the next minute is the first that is sure. */
const OVERRULED_AFTER_MS = MINUTE_MS;

/** The closed dates of a valid schedule, from local midnight to local midnight. */
export function closuresOf(schedule: CapacitySchedule, crons: Pick<Crons, "at">): Closure[] {
  const { timeZone, otherwise } = schedule;
  const week = localWeekOf(schedule);
  // In a month that covers two offsets, the crons hold a closed day's window open past midnight, for nobody.
  const isSpare = (time: number): boolean =>
    !isEqual(crons.at(time), otherwise) && isEqual(week.at(minuteOfWeek(time) + offsetAt(timeZone, time)), otherwise);
  return closedDatesOf(schedule).map(({ first, last }) => {
    let [start, end] = [startOfDate(timeZone, first), startOfDate(timeZone, last + 1)];
    while (isSpare(start - MINUTE_MS)) start -= MINUTE_MS;
    while (isSpare(end)) end += MINUTE_MS;
    return { start, end };
  });
}

/** The one-off tasks that keep the closed dates, past ones included, so that they are the same on any day. */
export function oneOffsOf(schedule: CapacitySchedule, crons: Crons): OneOff[] {
  const { otherwise } = schedule;
  const isOpen = (time: number): boolean => !isEqual(crons.at(time), otherwise);
  return closuresOf(schedule, crons).flatMap(({ start, end }) => {
    const firings = new Set(crons.firingsBetween(start, end));
    const closings = [start, ...[...firings].filter(isOpen).map((time) => time + OVERRULED_AFTER_MS)];
    return [
      ...closings.filter((time) => time < end).map((time) => ({ time, capacity: otherwise })),
      { time: end, capacity: crons.at(end) },
      // No task shares its minute with a cron, and none is needed where the crons already hold `otherwise`.
    ].filter(({ time }) => !firings.has(time) && isOpen(time));
  });
}
