// Finds out whether a Quartz expression names any date that exists. Syntax that it cannot read counts as firing.
import { range } from "lodash";

export const DAYS = ["SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT"];
const MONTHS = ["JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC"];
const YEARS = { first: 1970, last: 2199 };

/** Whether the expression fires on some day of this year or a later one. */
export function firesFrom(firstYear: number, expression: string): boolean {
  const [, , , day = "*", month = "*", weekday = "?", year = "*"] = expression.trim().toUpperCase().split(/\s+/);
  const months = valuesOf(numbered(month, MONTHS), 1, 12);
  const years = valuesOf(year, YEARS.first, YEARS.last);
  if (!months || !years) return true;
  const firstDayIn = firstDayOf(day, numbered(weekday, DAYS));
  return years.some(
    (y) => y >= firstYear && months.some((m) => firstDayIn(y, m) <= new Date(Date.UTC(y, m, 0)).getUTCDate()),
  );
}

/** Gives the number of days that a month must have for the expression to fire in it. */
function firstDayOf(day: string, weekday: string): (year: number, month: number) => number {
  const [, wanted, nth] = /^([1-7])#(\d+)$/.exec(weekday) ?? [];
  if (wanted !== undefined) {
    return (year, month) => {
      const weekdayOfFirst = new Date(Date.UTC(year, month - 1, 1)).getUTCDay() + 1;
      return ((Number(wanted) - weekdayOfFirst + 7) % 7) + 1 + (Number(nth) - 1) * 7;
    };
  }
  const [, beforeLast] = /^L-(\d+)W?$/.exec(day) ?? [];
  // Quartz moves a day with W to the nearest weekday, which for a day past the month's end may lie in the month.
  const least = beforeLast === undefined ? Math.min(...(valuesOf(day, 1, 31) ?? [1])) : Number(beforeLast) + 1;
  return () => least;
}

function numbered(field: string, names: readonly string[]): string {
  return field.replace(/[A-Z]{3}/g, (name) => (names.includes(name) ? String(names.indexOf(name) + 1) : name));
}

/** The values that a field names with lists, ranges and steps. A range may wrap round, as in `11-2`. */
function valuesOf(field: string, least: number, most: number): number[] | undefined {
  const values: number[] = [];
  for (const entry of field.split(",")) {
    const match = /^(?:\*|(\d{1,4})(?:-(\d{1,4}))?)(?:\/([1-9]\d*))?$/.exec(entry);
    if (!match) return undefined;
    const [, first, last, step] = match;
    const from = Number(first ?? least);
    const to = Number(last ?? (step === undefined ? first : undefined) ?? most);
    const all = from <= to ? range(from, to + 1) : [...range(from, most + 1, 1), ...range(least, to + 1, 1)];
    values.push(...all.filter((_value, index) => index % Number(step ?? 1) === 0));
  }
  return values;
}
