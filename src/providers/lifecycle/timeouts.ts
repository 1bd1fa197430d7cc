const UNITS: Readonly<Record<string, number>> = { h: 3_600_000, m: 60_000, s: 1000, ms: 1 };

/** Milliseconds, from a duration as `customTimeouts` takes it: `"90s"`, `"1h30m"`. */
export function parseTimeout(text: string): number {
  const parts = [...text.matchAll(/(\d*\.?\d+)(ms|h|m|s)/g)];
  if (parts.map(([part]) => part).join("") !== text) {
    throw new Error(`customTimeouts has "${text}", which is not a duration. Write it like "45m" or "1h30m".`);
  }
  return parts.reduce((sum, [, amount, unit = ""]) => sum + Number(amount) * (UNITS[unit] ?? 0), 0);
}
