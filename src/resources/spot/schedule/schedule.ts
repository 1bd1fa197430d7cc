import { sumBy } from "lodash";
import { z } from "zod";
import { type Check, count, eachKnown, faultsIn, reportUnder, text } from "../../core";
import type { JsonObject } from "../../../diff";
import { type Capacity, checkOrder, NUMBERS } from "../capacity";
import { DATE, type DateRange, DATES, merged, parseDates } from "./dates";
import { covers, DAY, formatDay, formatTime, type Span, wrapped } from "./week";
import { parseDays, parseTime } from "./wording";
import { faultOfZone } from "./zones";

const MAX_WINDOWS = 100;
const MAX_CLOSED_DAYS = 1000;

const capacity = z.strictObject({
  /** The fewest instances. */
  minimum: count,
  /** The instances to run. */
  target: count,
  /** The most instances. */
  maximum: count,
});

const DAYS = 'must name days, as in "Mon-Fri", "Monday" or ["Sat", "Sun"]';
const TIME = 'must be a time of day, as in "07:00", "7:30pm" or "24:00"';
const time = z.string(TIME).refine((words) => parseTime(words) !== undefined, TIME);

const window = z.strictObject({
  /** The days on which the window opens: `"Mon-Fri"`, `"Fri-Mon"`, `"Monday"`, `["Sat", "Sun"]`, `"weekdays"`, `"daily"`. */
  days: z.union([z.string(), z.array(z.string())], DAYS).refine((words) => parseDays(words) !== undefined, DAYS),
  /** When it opens, in local time: `"07:00"`, `"7:00"`, `"7am"`. */
  from: time,
  /** When it closes, up to `"24:00"`. A time before `from` is on the next day. */
  to: time,
  /** The capacity while it is open. */
  capacity,
});

const closedRange = z.strictObject({
  /** The first closed date. */
  from: z.string(DATE),
  /** The last closed date. */
  to: z.string(DATE),
});

export const capacityScheduleSchema = z.strictObject({
  /** The IANA name of the zone that the times are in, such as `"Europe/Berlin"`. */
  timeZone: text,
  /** The times of the week that have a capacity of their own: 1 to 100, which may touch but not overlap. */
  windows: z.array(window).min(1).max(MAX_WINDOWS),
  /** The capacity outside the windows. */
  otherwise: capacity,
  /**
   * Local dates on which `otherwise` holds from midnight to midnight: `"2030-12-25"`, `"25 Dec 2030"`, or a range with
   * both ends, as `"2030-12-24..2031-01-01"` or `{ from, to }`. A window still opens on them, for one minute.
   */
  closedOn: z
    .array(z.union([z.string(), closedRange], DATES))
    .max(MAX_CLOSED_DAYS)
    .optional(),
});

/** A group's capacity through the week, in local time. */
export type CapacitySchedule = z.infer<typeof capacityScheduleSchema>;

type Window = z.infer<typeof window>;

export const scheduleChecks: readonly Check<CapacitySchedule>[] = [
  ({ timeZone }, report) => {
    const fault = faultOfZone(timeZone);
    if (fault !== undefined) report("timeZone", fault);
  },
  ({ otherwise }, report) => checkOrder(otherwise, NUMBERS, reportUnder(report, "otherwise")),
  ({ windows }, report) =>
    eachKnown(windows, (each, index) =>
      checkOrder(each.capacity, NUMBERS, reportUnder(report, "windows", index, "capacity")),
    ),
  ({ windows }, report) => {
    const earlier: (Span & { index: number })[] = [];
    eachKnown(windows, (each, index) => {
      const spans = spansOf(each);
      if (spans.some(({ length }) => length === 0)) {
        report(["windows", index], 'closes as it opens. For whole days, write from: "00:00", to: "24:00".');
        return;
      }
      const [clash] = spans.flatMap((span) =>
        earlier
          .filter((other) => covers(other, span.start) || covers(span, other.start))
          .map((other) => ({ index: other.index, at: covers(other, span.start) ? span.start : other.start })),
      );
      if (clash) {
        const at = `${formatDay(clash.at)} ${formatTime(clash.at)}`;
        report(["windows", index], `overlaps windows[${clash.index}] from ${at}. End one where the other begins.`);
      }
      earlier.push(...spans.map((span) => ({ ...span, index })));
    });
  },
  ({ closedOn }, report) =>
    eachKnown(closedOn, (entry, index) => {
      const fault = parseDates(entry);
      if (typeof fault === "string") report(["closedOn", index], fault);
    }),
  (schedule, report) => {
    if (sumBy(closedDatesOf(schedule), ({ first, last }) => last - first + 1) <= MAX_CLOSED_DAYS) return;
    report("closedOn", `has more than ${MAX_CLOSED_DAYS} days. Check the years of its ranges, or remove past dates.`);
  },
];

/** The faults in a schedule that has not come through a resource's own check. */
export function faultsInSchedule(schedule: CapacitySchedule): string[] {
  return faultsIn({ schema: capacityScheduleSchema, checks: scheduleChecks }, schedule as JsonObject);
}

/** The closed dates, in order. */
export function closedDatesOf({ closedOn = [] }: CapacitySchedule): DateRange[] {
  return merged(closedOn.map(parseDates).filter((dates) => typeof dates !== "string"));
}

/** What a valid schedule asks for through the local week. */
export interface LocalWeek {
  /** The minutes of the week at which a window opens or closes. */
  readonly edges: readonly number[];
  at(minute: number): Capacity;
}

export function localWeekOf({ windows, otherwise }: CapacitySchedule): LocalWeek {
  const spans = windows.flatMap((each) => spansOf(each).map((span) => ({ ...span, capacity: each.capacity })));
  return {
    edges: spans.flatMap(({ start, length }) => [start, wrapped(start + length)]),
    at: (minute) => spans.find((span) => covers(span, minute))?.capacity ?? otherwise,
  };
}

function spansOf(each: Window): Span[] {
  const from = parseTime(each.from) ?? 0;
  // Midnight closes a window at the end of its day, however it is written.
  const to = parseTime(each.to) || DAY;
  const length = to >= from ? to - from : to + DAY - from;
  return (parseDays(each.days) ?? []).map((day) => ({ start: wrapped(day * DAY + from), length }));
}
