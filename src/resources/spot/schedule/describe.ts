import { range, sum, uniq } from "lodash";
import { listed } from "../../core";
import { formatCapacity } from "../capacity";
import { DAY_MS, formatDates } from "./dates";
import { type CapacitySchedule, closedDatesOf, faultsInSchedule, localWeekOf } from "./schedule";
import { DAY, formatDay, formatTime, MINUTE_MS, minuteOfWeek, WEEK } from "./week";
import { changingMonths, offsetAt } from "./zones";

const CELL_MINUTES = 30;
const BARS = "·▁▂▃▄▅▆▇█";

/**
 * A text chart of a schedule's week in local time, its instance-hours against running always at its highest target, and
 * its closed dates. Throws if the schedule is not valid.
 *
 * @example
 * console.log(
 *   describeSchedule({
 *     timeZone: "Europe/Berlin",
 *     windows: [{ days: "Mon-Fri", from: "07:00", to: "20:00", capacity: { minimum: 2, target: 2, maximum: 4 } }],
 *     otherwise: { minimum: 0, target: 0, maximum: 0 },
 *   }),
 * );
 */
export function describeSchedule(schedule: CapacitySchedule): string {
  const faults = faultsInSchedule(schedule);
  if (faults.length > 0) throw new Error(`The schedule cannot be described: ${faults.join(" ")}`);

  const week = localWeekOf(schedule);
  const capacities = range(WEEK).map((minute) => week.at(minute));
  const targets = capacities.map(({ target }) => target);
  const peak = Math.max(...targets);
  const barOf = (target: number): string => BARS.charAt(target && Math.ceil((target / peak) * (BARS.length - 1)));

  const hours = range(0, DAY, 180).map((minute) => formatTime(minute).padEnd(180 / CELL_MINUTES));
  const days = range(1, 8).map((day) => {
    const start = (day % 7) * DAY;
    const cells = range(start, start + DAY, CELL_MINUTES).map((from) => targets.slice(from, from + CELL_MINUTES));
    return `${formatDay(start)}  ${cells.map((cell) => barOf(Math.max(...cell))).join("")}`;
  });
  const key = uniq(capacities)
    .sort((a, b) => b.target - a.target)
    .map((capacity) => `${barOf(capacity.target)} ${formatCapacity(capacity)}`);

  return [
    `Capacity in ${schedule.timeZone} time`,
    `     ${hours.join("").trimEnd()}`,
    ...days,
    `     ${uniq(key).join("   ")}   (minimum/target/maximum)`,
    savingOf(sum(targets) / 60, (peak * WEEK) / 60),
    ...clockChangesOf(schedule.timeZone),
    ...closedDatesIn(schedule),
  ].join("\n");
}

/** A time as a schedule sees it: `Mon 23:00 in Europe/Berlin`, and whether that day is closed. */
export function describeMoment(schedule: CapacitySchedule, time: number): string {
  const local = time + offsetAt(schedule.timeZone, time) * MINUTE_MS;
  const [minute, date] = [minuteOfWeek(local), Math.floor(local / DAY_MS)];
  const isClosed = closedDatesOf(schedule).some(({ first, last }) => first <= date && date <= last);
  return `${formatDay(minute)} ${formatTime(minute)} in ${schedule.timeZone}${isClosed ? ", a closed day" : ""}`;
}

function closedDatesIn(schedule: CapacitySchedule): string[] {
  const lines = closedDatesOf(schedule).map((dates) => `     ${formatDates(dates)}`);
  const heading = `Closed at ${formatCapacity(schedule.otherwise)}, but for one minute each time a window opens:`;
  return lines.length === 0 ? [] : [heading, ...lines];
}

function savingOf(scheduled: number, alwaysOn: number): string {
  const saved = alwaysOn && Math.round((1 - scheduled / alwaysOn) * 100);
  return `${Number(scheduled.toFixed(1))} instance-hours a week, against ${alwaysOn} always on: ${saved}% less.`;
}

function clockChangesOf(timeZone: string): string[] {
  const names = changingMonths(timeZone).map((month) =>
    new Date(Date.UTC(2000, month)).toLocaleString("en-US", { month: "long", timeZone: "UTC" }),
  );
  return names.length === 0 ? [] : [`Clocks can change in ${listed(names)}: then capacity covers both offsets.`];
}
