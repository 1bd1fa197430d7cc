import type { Clock } from "./runtime";

export interface Rate {
  readonly calls: number;
  readonly perSeconds: number;
}

/** Lets no more than so many calls start in any window of time. Urgent calls go ahead of the others. */
export class Limiter {
  private readonly started: number[] = [];
  private readonly urgent: (() => void)[] = [];
  private readonly ordinary: (() => void)[] = [];
  private readonly calls: number;
  private readonly window: number;
  private pausedUntil = 0;
  private isDraining = false;

  constructor(
    private readonly clock: Clock,
    { calls, perSeconds }: Rate,
  ) {
    this.calls = Math.max(1, Math.floor(calls));
    this.window = (perSeconds * 1000 * this.calls) / calls;
  }

  /** Resolves when the call may start. */
  turn({ urgent = false } = {}): Promise<void> {
    return new Promise((resolve) => {
      (urgent ? this.urgent : this.ordinary).push(resolve);
      if (!this.isDraining) void this.drain();
    });
  }

  /** Holds every call back, as a throttled service asks. */
  pause(milliseconds: number): void {
    this.pausedUntil = Math.max(this.pausedUntil, this.clock.now() + milliseconds);
  }

  private async drain(): Promise<void> {
    this.isDraining = true;
    while (this.urgent.length + this.ordinary.length > 0) {
      const oldest = this.started.length < this.calls ? undefined : this.started[0];
      const wait = Math.max(this.pausedUntil, oldest === undefined ? 0 : oldest + this.window) - this.clock.now();
      if (wait > 0) {
        await this.clock.sleep(wait);
        continue;
      }
      if (this.started.push(this.clock.now()) > this.calls) this.started.shift();
      (this.urgent.shift() ?? this.ordinary.shift())?.();
    }
    this.isDraining = false;
  }
}
