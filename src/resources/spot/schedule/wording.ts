import { range } from "lodash";
import { DAY, WEEKDAYS, wrapped } from "./week";

const GROUPS = new Map([
  ["weekday", "mon-fri"],
  ["weekend", "sat-sun"],
  ["daily", "sun-sat"],
  ["everyday", "sun-sat"],
]);

/** The weekdays that people's words name, with 0 for Sunday; or `undefined` if the words are not days. */
export function parseDays(days: string | readonly string[]): number[] | undefined {
  const terms = [days]
    .flat()
    .join(",")
    .toLowerCase()
    .replace(/every\sday/g, "everyday")
    .replace(/\s+/g, " ")
    .replace(/ ?(?:[-–—]|\.\.|\b(?:to|through|thru)\b) ?/g, "-")
    .split(/[ ,;/&+]|\band\b/)
    .filter(Boolean);
  const found = terms.map((term) => daysOf(GROUPS.get(term.replace(/s$/, "")) ?? term));
  return found.length > 0 && found.every((each) => each !== undefined) ? [...new Set(found.flat())].sort() : undefined;
}

function daysOf(term: string): number[] | undefined {
  const ends = term.split("-").map(dayOf);
  const [first = -1, last = first] = ends;
  if (ends.length > 2 || ends.includes(-1)) return undefined;
  return range(wrapped(last - first, 7) + 1).map((step) => (first + step) % 7);
}

function dayOf(word: string): number {
  const stem = word.replace(/s?\.?$/, "");
  return stem.length < 2 ? -1 : WEEKDAYS.findIndex((name) => name.toLowerCase().startsWith(stem));
}

/** Minutes since midnight, up to 24:00; or `undefined` if the words are not a time of day. */
export function parseTime(time: string): number | undefined {
  const words = time.trim().toLowerCase();
  if (words === "noon") return DAY / 2;
  if (words === "midnight") return 0;
  const [, hours, minutes, half] = /^(\d\d?)(?:[:.]([0-5]\d)(?::00)?)?\s?(?:([ap])\.?m\.?)?$/.exec(words) ?? [];
  // A bare number could be on either clock: 9 to 5 would run through the night.
  if ((minutes ?? half) === undefined) return undefined;
  if (half !== undefined && (Number(hours) < 1 || Number(hours) > 12)) return undefined;
  const hour = half === undefined ? Number(hours) : (Number(hours) % 12) + (half === "p" ? 12 : 0);
  const minute = hour * 60 + Number(minutes ?? 0);
  return minute <= DAY ? minute : undefined;
}
