import { range } from "lodash";

const FIELDS = [
  ["minute", 0, 59],
  ["hour", 0, 23],
  ["day", 1, 31],
  ["month", 1, 12],
  ["weekday", 0, 6],
] as const;

const LEAP_YEAR = 2028;

/** The UTC minutes in which a task is due. */
export interface Timing {
  readonly minutes: readonly number[];
  readonly hours: readonly number[];
  readonly months: readonly number[];
  /** Only for a task that runs once. */
  readonly year?: number;
  isDueOn(day: number, weekday: number): boolean;
}

/** Reads cron as Spot takes it: five fields of numbers. A fault is given in words that read on from the field's name. */
export function parseCron(expression: string): Timing | string {
  const texts = expression.trim().split(/\s+/);
  if (texts.length !== FIELDS.length) {
    return `has ${texts.length} fields, and Spot takes five: minute, hour, day, month and weekday, as in "0 20 * * 1-5"`;
  }
  const values = FIELDS.map(([, first, last], index) => valuesOf(texts[index] ?? "", first, last));
  const [name, first, last] = FIELDS[values.indexOf(undefined)] ?? [];
  if (name !== undefined) {
    const sunday = name === "weekday" ? ", where 0 is Sunday" : "";
    return `has a faulty ${name}. Use *, or numbers and rising ranges from ${first} to ${last}${sunday}; Spot takes no names`;
  }
  const [minutes = [], hours = [], days = [], months = [], weekdays = []] = values;
  const isEither = !texts[2]?.startsWith("*") && !texts[4]?.startsWith("*");
  const isDueOn: Timing["isDueOn"] = (day, weekday) =>
    isEither ? days.includes(day) || weekdays.includes(weekday) : days.includes(day) && weekdays.includes(weekday);
  const longestMonth = Math.max(...months.map((month) => new Date(Date.UTC(LEAP_YEAR, month, 0)).getUTCDate()));
  if (!isEither && Math.min(...days) > longestMonth) {
    return "never fires, as none of its months has such a day. Correct it. To pause a task, set isEnabled: false";
  }
  return { minutes, hours, months, isDueOn };
}

function valuesOf(field: string, first: number, last: number): number[] | undefined {
  const terms = field.split(",").map((term) => {
    const [whole, from, to, step] = /^(?:\*|(\d+)(?:-(\d+))?)(?:\/(0*[1-9]\d*))?$/.exec(term) ?? [];
    const [low, high] = [Number(from ?? first), Number(to ?? (step === undefined ? from : last) ?? last)];
    const isValid = whole !== undefined && first <= low && low <= high && high <= last;
    return isValid ? range(low, high + 1, Number(step ?? 1)) : undefined;
  });
  return terms.every((term) => term !== undefined) ? [...new Set(terms.flat())] : undefined;
}

export function onceAt(time: Date): Timing {
  return {
    minutes: [time.getUTCMinutes()],
    hours: [time.getUTCHours()],
    months: [time.getUTCMonth() + 1],
    year: time.getUTCFullYear(),
    isDueOn: (day, weekday) => day === time.getUTCDate() && weekday === time.getUTCDay(),
  };
}

/** Whether there is a minute in which both are due. Every day of a month falls on every weekday in some year. */
export function coincide(a: Timing, b: Timing): boolean {
  const share = (field: "minutes" | "hours" | "months"): boolean => a[field].some((value) => b[field].includes(value));
  if (!share("minutes") || !share("hours") || !share("months") || (a.year ?? b.year) !== (b.year ?? a.year))
    return false;
  return range(1, 32).some((day) => range(7).some((weekday) => a.isDueOn(day, weekday) && b.isDueOn(day, weekday)));
}

/** One spelling for the expressions that differ only in spaces and leading zeros. */
export function plainCron(expression: string): string {
  return expression
    .trim()
    .replace(/\s+/g, " ")
    .replace(/\b0+(?=\d)/g, "");
}
