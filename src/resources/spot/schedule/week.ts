/** Lengths in minutes. A minute of the week counts from Sunday 00:00, as cron's weekdays do. */
export const DAY = 24 * 60;
export const WEEK = 7 * DAY;

export const MINUTE_MS = 60_000;

export const WEEKDAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"] as const;

/** Minutes of the week from `start`, which run on past its end into its beginning. */
export interface Span {
  readonly start: number;
  readonly length: number;
}

export function wrapped(minute: number, period = WEEK): number {
  return ((minute % period) + period) % period;
}

export function covers({ start, length }: Span, minute: number): boolean {
  return wrapped(minute - start) < length;
}

/** The UTC minute of the week at a time in milliseconds since the epoch, which began on a Thursday. */
export function minuteOfWeek(time: number): number {
  return wrapped(Math.floor(time / MINUTE_MS) + 4 * DAY);
}

/** As in `Mon`. */
export function formatDay(minute: number): string {
  return WEEKDAYS[Math.floor(wrapped(minute) / DAY)]?.slice(0, 3) ?? "";
}

/** As in `07:30`. */
export function formatTime(minute: number): string {
  const ofDay = wrapped(minute, DAY);
  return [Math.floor(ofDay / 60), ofDay % 60].map((part) => String(part).padStart(2, "0")).join(":");
}
