import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";

export interface Clock {
  /** Milliseconds since the epoch. */
  now(): number;
  sleep(milliseconds: number): Promise<void>;
}

export interface RuntimeOptions {
  readonly env?: Readonly<Record<string, string | undefined>>;
  /** Reads Pulumi config by full key, such as `databricks:host`. */
  readonly config?: (key: string) => string | undefined;
  readonly clock?: Clock;
  /** Shows a warning that concerns no one resource. Default: on standard error. */
  readonly warn?: (text: string) => void;
}

/** What every call in one process has in common: settings, time, and the pools, tokens and limiters that it shares. */
export class Runtime {
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly config: (key: string) => string | undefined;
  readonly clock: Clock;
  private readonly showWarning: (text: string) => void;
  private readonly things = new Map<string, unknown>();

  constructor({
    env = process.env,
    config = () => undefined,
    clock = { now: Date.now, sleep },
    warn = (text) => void process.stderr.write(`warning: ${text}\n`),
  }: RuntimeOptions = {}) {
    this.env = env;
    this.config = config;
    this.clock = clock;
    this.showWarning = warn;
  }

  /** Shows a warning, once in the process. */
  warn(text: string): void {
    this.shared(["warning", text], () => this.showWarning(text));
  }

  /** The one thing of this key in the process, made on first use. */
  shared<T>(key: readonly unknown[], make: () => T): T {
    const text = JSON.stringify(key);
    if (!this.things.has(text)) this.things.set(text, make());
    return this.things.get(text) as T;
  }

  /** Runs work of the same key one at a time. */
  inTurn<T>(key: readonly unknown[], work: () => Promise<T>): Promise<T> {
    return this.shared(["turn", ...key], () => new PQueue({ concurrency: 1 })).add(work);
  }
}
