import { range } from "lodash";
import { DAYS, firesFrom } from "./quartz-dates";

/** It is not the current year, so that a program which deploys today is not refused next year. */
const FIRST_YEAR = 2026;
const FIELDS: readonly [name: string, least: number, most: number][] = [
  ["second", 0, 59],
  ["minute", 0, 59],
  ["hour", 0, 23],
  ["day of the month", 1, 31],
  ["month", 1, 12],
  ["day of the week", 1, 7],
];
const ONE_KIND_OF_DAY = "Quartz takes a day of the month or a day of the week, and ? for the other";

/** What is wrong with a Quartz expression, in words that read on from its field's name. */
export function quartzFault(expression: string): string | undefined {
  const fields = expression.trim().split(/\s+/);
  if (fields.length === 5) {
    const corrected = withOneKindOfDay(["0", ...fields.slice(0, 4), weekdaysOf(fields)]);
    const advice = corrected ? `Write "${corrected}".` : `Add them, and note that ${ONE_KIND_OF_DAY}.`;
    return `has five fields, and Quartz needs six, the seconds first. ${advice}`;
  }
  if (fields.length !== 6 && fields.length !== 7) {
    return `must have six fields: second, minute, hour, day, month and weekday, as in "0 30 2 * * ?".`;
  }
  if ((fields[3] === "?") === (fields[5] === "?")) {
    const corrected = withOneKindOfDay(fields);
    return `is not valid: ${ONE_KIND_OF_DAY}.${corrected ? ` Write "${corrected}".` : ""}`;
  }
  const beyond = FIELDS.find(([, least, most], index) =>
    // What follows `/`, `#` or `L-` is a step or a count, and no value of the field.
    fields[index]?.match(/(?<![\d/#]|L-)\d+/gi)?.some((digits) => Number(digits) < least || Number(digits) > most),
  );
  if (beyond) return `must have its ${beyond[0]} from ${beyond[1]} to ${beyond[2]}.`;
  if (firesFrom(FIRST_YEAR, expression)) return undefined;
  return `never fires: its day, month and year name no date to come. To hold a schedule back, set pauseStatus: "PAUSED".`;
}

/** `undefined` where both kinds of day are restricted, which Quartz cannot express. */
function withOneKindOfDay(fields: readonly string[]): string | undefined {
  const isAny = (index: number): boolean => fields[index] === "*" || fields[index] === "?";
  if (isAny(5))
    return fields
      .with(5, "?")
      .with(3, isAny(3) ? "*" : (fields[3] ?? ""))
      .join(" ");
  return isAny(3) ? fields.with(3, "?").join(" ") : undefined;
}

/** Unix cron counts Monday as 1 and Quartz as 2, so numbers become names. An expression with `?` is Quartz already. */
function weekdaysOf(fields: readonly string[]): string {
  const weekdays = fields[4] ?? "";
  if (fields.includes("?")) return weekdays;
  const name = (day: number): string => DAYS[day % 7] ?? "";
  return weekdays.replace(
    /(?<![^,])([0-7])(?:-([0-7]))?(?:\/([1-7]))?(?![^,#L])/g,
    (_entry, ...groups: (string | undefined)[]) => {
      const [first, last, step] = groups;
      const [from, to] = [Number(first), Number(last ?? (step ? 6 : first))];
      if (step === undefined && to !== from && to < 7) return `${name(from)}-${name(to)}`;
      return [...new Set(range(from, Math.max(from, to) + 1, Number(step ?? 1)).map(name))].join();
    },
  );
}

/** Whether Java, and so the service, may know the zone: by its name, or as an offset. */
export function isTimeZone(id: string): boolean {
  if (/^(GMT|UTC|UT)?[+-]\d/.test(id)) return true;
  try {
    new Intl.DateTimeFormat("en", { timeZone: id });
    return true;
  } catch {
    return false;
  }
}
