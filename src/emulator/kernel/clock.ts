/** The emulator's time. Every state is worked out from it when asked for, so there are no timers. */
export interface Clock {
  /** Milliseconds since the epoch. */
  now(): number;
  advance(ms: number): void;
  set(date: Date | string | number): void;
}

export const CLOCK_MODES = ["real", "manual"] as const;

/** `real` runs along with the machine's clock; `manual` moves only when told to. */
export type ClockMode = (typeof CLOCK_MODES)[number];

export function createClock(mode: ClockMode): Clock {
  const started = Date.now();
  const base = (): number => (mode === "real" ? Date.now() : started);
  let offset = 0;
  return {
    now: () => base() + offset,
    advance(ms) {
      if (!Number.isFinite(ms) || ms < 0) throw new Error(`The clock advances by 0 or more milliseconds, not ${ms}.`);
      offset += ms;
    },
    set(date) {
      const time = new Date(date).getTime();
      if (Number.isNaN(time)) throw new Error(`"${String(date)}" is not a date. Write it as 2030-01-31T07:00:00Z.`);
      offset = time - base();
    },
  };
}
