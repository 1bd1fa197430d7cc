import { memoize, range } from "lodash";
import { probablyMeant } from "../../core";
import { DAY_MS } from "./dates";
import { MINUTE_MS, minuteOfWeek, type Span, WEEK } from "./week";

/**
 * Any 28 years in a row hold every layout of the calendar. These are fixed, so that the result does not depend on the
 * day, and far enough ahead that the time zone database has only each zone's standing rule for them.
 */
const YEARS = range(2040, 2068);

/** Two changes a year, each of which can fall on either side of a UTC month's end. */
const MAX_CHANGING_MONTHS = 4;

/** A part of the UTC week in which, in some year, a zone is `offset` minutes ahead of UTC. */
export interface Stretch extends Span {
  readonly offset: number;
}

/** What is wrong with a time zone, in words that read on from the field's name. */
export function faultOfZone(timeZone: string): string | undefined {
  // Intl takes BST for Bangladesh, and EST for a zone with no summer time.
  if (/^(?!UTC|GMT|[CEW]ET)[A-Z]{3}$/i.test(timeZone)) {
    return 'is an abbreviation, which may stand for several zones. Name a place, as in "America/New_York".';
  }
  if (!clockOf(timeZone)) return `is not a known time zone. ${suggestion(timeZone)}`;
  if (changingMonths(timeZone).length <= MAX_CHANGING_MONTHS) return undefined;
  return (
    "changes its clocks in different months from year to year, which cron cannot follow. " +
    'Use a zone with one offset, such as "UTC" or "Etc/GMT-1", and widen the windows by an hour.'
  );
}

/** The UTC months, from 0, in which the zone can be at more than one offset. */
export function changingMonths(timeZone: string): number[] {
  const months = stretchesOf(timeZone);
  return range(12).filter((month) => new Set(months[month]?.map(({ offset }) => offset)).size > 1);
}

/** For each UTC month, the offsets that the zone can be at, and when in the week. */
export const stretchesOf: (timeZone: string) => Stretch[][] = memoize((timeZone: string) =>
  range(12).map((month) => {
    const all = YEARS.flatMap((year) => stretchesIn(timeZone, Date.UTC(year, month), Date.UTC(year, month + 1)));
    return [...new Map(all.map((stretch) => [JSON.stringify(stretch), stretch])).values()];
  }),
);

function stretchesIn(timeZone: string, from: number, until: number): Stretch[] {
  const offset = offsetAt(timeZone, from);
  let end = until;
  if (offsetAt(timeZone, until - MINUTE_MS) !== offset) {
    for (let same = from; end - same > MINUTE_MS;) {
      const middle = same + Math.floor((end - same) / MINUTE_MS / 2) * MINUTE_MS;
      if (offsetAt(timeZone, middle) === offset) same = middle;
      else end = middle;
    }
  }
  const length = (end - from) / MINUTE_MS;
  const stretch = length < WEEK ? { offset, start: minuteOfWeek(from), length } : { offset, start: 0, length: WEEK };
  return end === until ? [stretch] : [stretch, ...stretchesIn(timeZone, end, until)];
}

/** When a date begins in a zone. Where the clocks change at midnight, it may have two midnights or none. */
export function startOfDate(timeZone: string, date: number): number {
  const midnight = date * DAY_MS;
  const candidates = [-DAY_MS, DAY_MS].map((away) => midnight - offsetAt(timeZone, midnight + away) * MINUTE_MS);
  return Math.min(...candidates.filter((time) => time + offsetAt(timeZone, time) * MINUTE_MS >= midnight));
}

/** The minutes by which a zone is ahead of UTC at a time. */
export function offsetAt(timeZone: string, time: number): number {
  const [, sign = "+", hours = 0, minutes = 0] = /GMT(\D)(\d+):(\d+)/.exec(clockOf(timeZone)?.format(time) ?? "") ?? [];
  return (sign === "+" ? 1 : -1) * (Number(hours) * 60 + Number(minutes));
}

const clockOf = memoize((timeZone: string): Intl.DateTimeFormat | undefined => {
  try {
    return new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
  } catch {
    return undefined;
  }
});

function suggestion(timeZone: string): string {
  const placeOf = (name: string): string => name.toLowerCase().replace(/^.*\/|[\s_]/g, "");
  const zones = new Map(Intl.supportedValuesOf("timeZone").map((name) => [placeOf(name), name]));
  const place = placeOf(timeZone.slice(-100));
  const meant = probablyMeant(place, [...zones.keys()]);
  return meant === undefined
    ? 'Give its IANA name, as in "Europe/Berlin".'
    : `Did you mean "${zones.get(meant) ?? meant}"?`;
}
