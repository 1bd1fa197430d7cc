import { sortBy } from "lodash";
import { DAY, formatDay, MINUTE_MS, minuteOfWeek } from "./week";

export const DAY_MS = DAY * MINUTE_MS;

const MONTHS = "January February March April May June July August September October November December".split(" ");

/** Dates of the calendar from `first` to `last`, both included. A date is a count of days since 1970-01-01, in no zone. */
export interface DateRange {
  readonly first: number;
  readonly last: number;
}

/** The spellings of a date that can be read in only one way. */
const SPELLINGS = [
  /^(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)$/,
  /^(?<day>\d\d?)(?:st|nd|rd|th|\.)?[ -](?<month>[a-z]{3,9})[.,]?[ -](?<year>\d{4})$/,
  /^(?<month>[a-z]{3,9})\.? (?<day>\d\d?)(?:st|nd|rd|th)?,? (?<year>\d{4})$/,
];

/** A slash also stands inside a date, so it joins two dates only where a year follows it. */
const RANGE_JOINT = / ?(?:\.{2,3}|[–—]) ?| (?:-|to|through|thru|until) |(?<=-\d\d?)\/(?=\d{4}-)/;

export const DATE = 'must be a date in text, as in "2030-12-25"';
export const DATES = `${DATE}, or a range, as in "2030-12-24..2031-01-01"`;

/** The date that people's words name. A fault is given in words that read on from the field's name. */
function parseDate(date: string): number | string {
  const words = plain(date);
  const parts = SPELLINGS.map((spelling) => spelling.exec(words)?.groups).find(Boolean);
  if (!parts) return faultOfSpelling(words) ?? DATES;

  const { month: named = "" } = parts;
  const [year, day] = [Number(parts.year), Number(parts.day)];
  const month = /\d/.test(named) ? Number(named) - 1 : MONTHS.findIndex((name) => name.toLowerCase().startsWith(named));
  if (month < 0 || month > 11) return 'has no such month. Write the year, the month and the day, as in "2030-12-25"';
  if (year < 2000 || year > 2099) return "must be in the years 2000 to 2099";
  const length = new Date(Date.UTC(year, month + 1, 0)).getUTCDate();
  if (day < 1 || day > length) return `is not in the calendar: in that year, its month has ${length} days. Correct it`;
  return Date.UTC(year, month, day) / DAY_MS;
}

function faultOfSpelling(words: string): string | undefined {
  if (/\d:\d\d/.test(words)) return 'has a time of day, but only whole days can be closed. Write it as "2030-12-25"';
  if (/^\d\d?[-/.]\d\d?[-/.]\d{2,4}$/.test(words)) {
    return 'could be read with the day or the month first. Start with the year, as in "2030-12-25"';
  }
  if (/^(?:\d\d?[-/.]\d\d?\.?|\d\d?(?:st|nd|rd|th|\.)? [a-z]{3,9}|[a-z]{3,9}\.? \d\d?(?:st|nd|rd|th)?)$/.test(words)) {
    return 'has a date with no year, and dates do not repeat. List it for each year, as in "2030-12-25"';
  }
  return undefined;
}

/** The dates that one entry of `closedOn` names, or its fault. */
export function parseDates(entry: string | { readonly from: string; readonly to: string }): DateRange | string {
  const ends = typeof entry === "string" ? plain(entry).split(RANGE_JOINT) : [entry.from, entry.to];
  if (ends.length > 2) return DATES;
  const [first = DATES, last = first] = ends.map(parseDate);
  if (typeof first === "string") return first;
  if (typeof last === "string") return last;
  return first <= last ? { first, last } : "ends before it begins. Put the earlier date first, and check the years";
}

/** The same dates in order, with ranges that overlap or touch made one. */
export function merged(ranges: readonly DateRange[]): DateRange[] {
  const result: DateRange[] = [];
  for (const range of sortBy(ranges, "first")) {
    const before = result.at(-1);
    if (!before || range.first > before.last + 1) result.push(range);
    else result[result.length - 1] = { first: before.first, last: Math.max(before.last, range.last) };
  }
  return result;
}

/** As in `Wed 2030-12-25`, or `Tue 2030-12-24 to Thu 2030-12-26`. */
export function formatDates({ first, last }: DateRange): string {
  return [...new Set([first * DAY_MS, last * DAY_MS])]
    .map((time) => `${formatDay(minuteOfWeek(time))} ${new Date(time).toISOString().slice(0, 10)}`)
    .join(" to ");
}

function plain(words: string): string {
  return words.trim().toLowerCase().replace(/\s+/g, " ");
}
