import { groupBy, isEqual, range, sortBy, uniq } from "lodash";
import { type Capacity, type CapacityNumber, formatCapacity } from "../capacity";
import { closuresOf, type Crons, oneOffsOf } from "./closures";
import { DAY_MS } from "./dates";
import { type CapacitySchedule, type LocalWeek, localWeekOf } from "./schedule";
import { covers, DAY, MINUTE_MS, minuteOfWeek, WEEK, wrapped } from "./week";
import { type Stretch, stretchesOf } from "./zones";

/** A task has either a cron, or the one time at which it runs. */
export interface ScaleTask {
  readonly taskType: "scale";
  readonly cronExpression?: string;
  readonly startTime?: string;
  readonly scaleMinCapacity: number;
  readonly scaleTargetCapacity: number;
  readonly scaleMaxCapacity: number;
}

/** The capacity is set at this UTC minute of every week of this month. */
interface Firing {
  readonly month: number;
  readonly minute: number;
  readonly capacity: Capacity;
}

/**
 * The UTC tasks that keep a valid schedule in every year: crons for the week, then one-offs for the closed dates. One that
 * never changes the capacity needs none.
 */
export function compileSchedule(schedule: CapacitySchedule): ScaleTask[] {
  const week = localWeekOf(schedule);
  const months = offsetsByMonth(schedule, week);
  const firings = months.flatMap((offsets, month) =>
    firingsIn(week, offsets, months.at(month - 1) ?? []).map((firing) => ({ ...firing, month })),
  );
  const alike = groupBy(
    sortBy(firings, ({ minute }) => minute % DAY),
    ({ minute, capacity }) => `${minute % DAY} ${formatCapacity(capacity)}`,
  );
  const oneOffs = oneOffsOf(schedule, { at: heldByCrons(schedule), firingsBetween: timesOf(firings) });
  return [
    ...Object.values(alike).flatMap(tasksOf),
    ...oneOffs.map(({ time, capacity }) =>
      scaleTask({ startTime: new Date(time).toISOString().replace(".000", "") }, capacity),
    ),
  ];
}

/** The capacity that the compiled tasks are to hold a group at, at a time in milliseconds since the epoch. */
export function capacityDue(schedule: CapacitySchedule, time: number): Capacity {
  const at = heldByCrons(schedule);
  const isClosed = closuresOf(schedule, { at }).some(({ start, end }) => start <= time && time < end);
  return isClosed ? schedule.otherwise : at(time);
}

function heldByCrons(schedule: CapacitySchedule): Crons["at"] {
  const week = localWeekOf(schedule);
  const months = offsetsByMonth(schedule, week);
  return (time) => mostAsked(week, months[new Date(time).getUTCMonth()] ?? [], minuteOfWeek(time));
}

function timesOf(firings: readonly Firing[]): Crons["firingsBetween"] {
  const byDay = groupBy(sortBy(firings, "minute"), ({ month, minute }) => `${month} ${Math.floor(minute / DAY)}`);
  return (from, until) =>
    range(from - (from % DAY_MS), until + 1, DAY_MS)
      .flatMap((midnight) => {
        const date = new Date(midnight);
        const ofDay = byDay[`${date.getUTCMonth()} ${date.getUTCDay()}`] ?? [];
        return ofDay.map(({ minute }) => midnight + (minute % DAY) * MINUTE_MS);
      })
      .filter((time) => from <= time && time <= until);
}

function offsetsByMonth({ timeZone }: CapacitySchedule, week: LocalWeek): number[][] {
  return stretchesOf(timeZone).map((stretches) => offsetsIn(week, stretches));
}

/** The offsets that a month must cover. One that holds only for hours in which it makes no difference is left out. */
function offsetsIn(week: LocalWeek, stretches: readonly Stretch[]): number[] {
  const usual = stretches.find(({ length }) => length === WEEK)?.offset ?? 0;
  const matters = (stretch: Stretch): boolean =>
    [stretch.start, ...edgesAt(week, [usual, stretch.offset])].some(
      (minute) => covers(stretch, minute) && !isEqual(week.at(minute + usual), week.at(minute + stretch.offset)),
    );
  return stretches.reduce(
    (offsets, stretch) =>
      offsets.includes(stretch.offset) || !matters(stretch) ? offsets : [...offsets, stretch.offset],
    [usual],
  );
}

/** The UTC minutes of the week at which a window opens or closes, at any of the offsets. */
function edgesAt(week: LocalWeek, offsets: readonly number[]): number[] {
  return offsets.flatMap((offset) => week.edges.map((edge) => wrapped(edge - offset)));
}

/** Of each number, the most that is asked at any of the offsets. */
function mostAsked(week: LocalWeek, offsets: readonly number[], minute: number): Capacity {
  const asked = offsets.map((offset) => week.at(minute + offset));
  const most = (number: CapacityNumber): number => Math.max(...asked.map((capacity) => capacity[number]));
  return { minimum: most("minimum"), target: most("target"), maximum: most("maximum") };
}

function firingsIn(
  week: LocalWeek,
  offsets: readonly number[],
  monthBefore: readonly number[],
): Omit<Firing, "month">[] {
  const midnights = range(0, WEEK, DAY);
  return uniq([...midnights, ...edgesAt(week, offsets)]).flatMap((minute) => {
    const capacity = mostAsked(week, offsets, minute);
    // Any midnight may be the month's first, and then finds the capacity that the month before left.
    const pasts = midnights.includes(minute) ? [offsets, monthBefore] : [offsets];
    return pasts.every((past) => isEqual(mostAsked(week, past, minute - 1), capacity)) ? [] : [{ minute, capacity }];
  });
}

/** Firings of one capacity at one time of day. Spot documents ranges but not lists, so each range is a task. */
function tasksOf(firings: readonly Firing[]): ScaleTask[] {
  const [first] = firings;
  if (!first) return [];
  const { minute, capacity } = first;
  const weekdays = Object.values(groupBy(firings, "month")).flatMap((ofMonth) =>
    rangesOf(
      ofMonth.map((firing) => Math.floor(firing.minute / DAY)),
      7,
    ).map((days) => ({ days, month: (ofMonth[0]?.month ?? 0) + 1 })),
  );
  return Object.entries(groupBy(weekdays, "days")).flatMap(([days, ofDays]) =>
    rangesOf(
      ofDays.map(({ month }) => month),
      12,
    ).map((months) =>
      scaleTask({ cronExpression: `${minute % 60} ${Math.floor((minute % DAY) / 60)} * ${months} ${days}` }, capacity),
    ),
  );
}

function scaleTask(when: Pick<ScaleTask, "cronExpression" | "startTime">, capacity: Capacity): ScaleTask {
  return {
    taskType: "scale",
    ...when,
    scaleMinCapacity: capacity.minimum,
    scaleTargetCapacity: capacity.target,
    scaleMaxCapacity: capacity.maximum,
  };
}

/** The runs among the values of a cron field that has `all` values. */
function rangesOf(values: readonly number[], all: number): string[] {
  if (values.length === all) return ["*"];
  const sorted = sortBy(values);
  const lasts = sorted.filter((value) => !values.includes(value + 1));
  return sorted
    .filter((value) => !values.includes(value - 1))
    .map((first, index) => uniq([first, lasts[index]]).join("-"));
}
