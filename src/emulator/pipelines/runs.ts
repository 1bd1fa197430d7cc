import type { KernelEnvironment } from "../kernel/environment";
import type { Wire } from "../kernel/wire";
import { durations } from "./settings";

interface Run {
  readonly id: string;
  readonly startsAt: number;
  readonly isContinuous: boolean;
  readonly failure: string | undefined;
  cancelledAt?: number;
}

type RunState = "INITIALIZING" | "RUNNING" | "STOPPING" | "COMPLETED" | "CANCELED" | "FAILED";

const PIPELINE_STATES: Record<RunState, string> = {
  INITIALIZING: "STARTING",
  RUNNING: "RUNNING",
  STOPPING: "STOPPING",
  COMPLETED: "IDLE",
  CANCELED: "IDLE",
  FAILED: "FAILED",
};

/** The runs of one pipeline, which the API calls updates. They execute nothing, and their states follow from the clock. */
export class Runs {
  #all: Run[] = [];

  constructor(private readonly kernel: KernelEnvironment) {}

  /** The pipeline's state. */
  get state(): string {
    const [latest] = this.#shown();
    return latest ? PIPELINE_STATES[this.#stateOf(latest)] : "IDLE";
  }

  get isActive(): boolean {
    return !["IDLE", "FAILED"].includes(this.state);
  }

  get cause(): string | undefined {
    return this.state === "FAILED" ? this.#shown()[0]?.failure : undefined;
  }

  /** The last few, the newest first. */
  latest(): Wire[] {
    return this.#shown()
      .slice(0, 5)
      .map((run) => ({
        update_id: run.id,
        state: this.#stateOf(run),
        creation_time: new Date(run.startsAt).toISOString(),
      }));
  }

  /** Starts a run after the delay, which cancels any other. Gives its id. */
  start({ isContinuous, failure, delay }: Pick<Run, "isContinuous" | "failure"> & { delay: number }): string {
    const startsAt = this.kernel.clock.now() + delay;
    this.cancel(startsAt);
    const run = { id: this.kernel.ids.uuid(), startsAt, isContinuous, failure };
    this.#all = [run, ...this.#shown()];
    return run.id;
  }

  /** A run that does not show yet is missed. */
  cancel(at = this.kernel.clock.now()): void {
    const [latest] = this.#shown();
    if (latest && this.isActive) latest.cancelledAt ??= at;
  }

  /** Moves the runs back in time, so that a start or a stop is over. */
  skipAhead(): void {
    const { pipelineStart, pipelineStop, pipelineStartLag } = this.kernel.durations(durations);
    const span = pipelineStartLag + Math.max(pipelineStart, pipelineStop);
    this.#all = this.#all.map((run) => ({
      ...run,
      startsAt: run.startsAt - span,
      cancelledAt: run.cancelledAt === undefined ? undefined : run.cancelledAt - span,
    }));
  }

  #shown(): Run[] {
    return this.#all.filter(({ startsAt }) => startsAt <= this.kernel.clock.now());
  }

  #stateOf({ startsAt, cancelledAt = Infinity, failure, isContinuous }: Run): RunState {
    const { pipelineStart, pipelineStop, pipelineRun } = this.kernel.durations(durations);
    const now = this.kernel.clock.now();
    if (now >= cancelledAt) return now < cancelledAt + pipelineStop ? "STOPPING" : "CANCELED";
    if (now < startsAt + pipelineStart) return "INITIALIZING";
    if (failure !== undefined) return "FAILED";
    return isContinuous || now < startsAt + pipelineStart + pipelineRun ? "RUNNING" : "COMPLETED";
  }
}
