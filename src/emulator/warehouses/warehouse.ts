import type { KernelEnvironment } from "../kernel/environment";
import type { Settings } from "./fields";
import { durations } from "./settings";

export type State = "STARTING" | "RUNNING" | "STOPPING" | "STOPPED" | "DELETING" | "DELETED";

/** The last thing that a warehouse was told to do. Its state follows from that and the clock. */
interface Order {
  readonly action: "start" | "stop" | "delete";
  readonly doneAt: number;
  /** Why this start fails. */
  readonly failure?: string;
}

const DURATION_OF = { start: "warehouseStart", stop: "warehouseStop", delete: "warehouseDelete" } as const;

export class Warehouse {
  /** How often it was started while stopped, its creation not counted. */
  starts = 0;
  restarts = 0;
  readonly id: string;
  #order: Order;

  constructor(
    private readonly kernel: KernelEnvironment,
    readonly creator: string,
    public settings: Settings,
    failure: string | undefined,
  ) {
    this.id = kernel.ids.hex(16);
    this.#order = this.#orderOf("start", failure);
  }

  get state(): State {
    const { action, doneAt, failure } = this.#order;
    const since = this.kernel.clock.now() - doneAt;
    if (action === "delete") return since < 0 ? "DELETING" : "DELETED";
    if (action === "stop") return since < 0 ? "STOPPING" : "STOPPED";
    if (since < 0) return "STARTING";
    // No query ever runs here, so a warehouse is idle from its start.
    const idleMinutes = this.settings.auto_stop_mins || Infinity;
    return failure !== undefined || since >= idleMinutes * 60_000 ? "STOPPED" : "RUNNING";
  }

  /** Why its last start failed. */
  get failure(): string | undefined {
    return this.state === "STOPPED" ? this.#order.failure : undefined;
  }

  get isUp(): boolean {
    return this.state === "STARTING" || this.state === "RUNNING";
  }

  get isDeleted(): boolean {
    return this.#order.action === "delete";
  }

  /** Starts it anew, whatever its state. */
  launch(failure: string | undefined): void {
    if (this.isUp) this.restarts++;
    else this.starts++;
    this.#order = this.#orderOf("start", failure);
  }

  stop(): void {
    if (this.isUp) this.#order = this.#orderOf("stop");
  }

  delete(): void {
    this.#order = this.#orderOf("delete");
  }

  /** Ends the present start, stop or deletion at once. */
  complete(): void {
    this.#order = { ...this.#order, doneAt: Math.min(this.#order.doneAt, this.kernel.clock.now()) };
  }

  #orderOf(action: Order["action"], failure?: string): Order {
    const { kernel } = this;
    return { action, doneAt: kernel.clock.now() + kernel.durations(durations)[DURATION_OF[action]], failure };
  }
}
