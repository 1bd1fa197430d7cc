import _ from "lodash";
import { invalidParameter, invalidState } from "../kernel/reply";
import type { Wire } from "../kernel/wire";
import { ClusterLibraries } from "./cluster-libraries";
import type { SpecSources } from "./spec-sources";
import type { ResolvedSpec } from "./spec";
import type { ClusterSpec } from "./spec-fields";

export const STATES = ["RUNNING", "RESIZING", "RESTARTING", "PENDING", "TERMINATING", "TERMINATED"] as const;
export type ClusterState = (typeof STATES)[number];

export interface ClusterEvent {
  cluster_id: string;
  timestamp: number;
  type: string;
  details: Wire;
}

interface TerminationReason {
  code: string;
  type: string;
  parameters: Record<string, string>;
}

const MINUTE = 60_000;
const PURGE_AFTER = 30 * 24 * 60 * MINUTE;

/** One cluster's state machine. `catchUp` applies the transitions that have finished since the last read. */
export class Cluster {
  state: ClusterState = "PENDING";
  readonly libraries: ClusterLibraries;
  readonly events: ClusterEvent[] = [];
  readonly createdAt: number;
  /** What `get` shows as `spec`. Partial writes may leave it behind. */
  snapshot: ResolvedSpec;
  /** An enforcement of the policy that waits for the cluster to stop. */
  deferred?: ResolvedSpec;
  idempotencyToken?: string;
  pinnedBy?: string;
  restarts = 0;
  starts = 0;
  /** The workers that have joined so far. */
  executors = 0;
  /** Changes whenever the driver does. */
  sparkContextId = 0n;
  bootedAt = 0;
  activeAt = 0;
  terminatedAt?: number;
  terminationReason?: TerminationReason;
  #unpinnedAt = 0;
  /** When the transition under way ends. */
  #endsAt = Infinity;

  constructor(
    private readonly compute: SpecSources,
    readonly id: string,
    public spec: ResolvedSpec,
    public creator: string,
    readonly source: string,
    private readonly onChange: () => void,
  ) {
    this.snapshot = spec;
    this.createdAt = compute.now();
    this.libraries = new ClusterLibraries(compute, this);
    this.#boot("PENDING", "CREATING", creator);
  }

  get name(): string {
    return this.spec.effective.cluster_name ?? "";
  }

  get isUp(): boolean {
    return this.state === "RUNNING" || this.state === "RESIZING";
  }

  get isStopping(): boolean {
    return this.state === "TERMINATING" || this.state === "TERMINATED";
  }

  get isPurged(): boolean {
    return this.compute.now() >= this.#purgeAt();
  }

  machinesFrom(poolId: string): number {
    const { instance_pool_id, driver_instance_pool_id } = this.spec.effective;
    if (!this.isUp) return 0;
    return Number(driver_instance_pool_id === poolId) + (instance_pool_id === poolId ? this.executors : 0);
  }

  /** When the cluster next changes by itself. */
  get nextChangeAt(): number {
    return Math.min(this.#endsAt, this.#idleAt(), this.#purgeAt());
  }

  catchUp(): this {
    const now = this.compute.now();
    for (;;) {
      const idleMinutes = this.spec.effective.autotermination_minutes ?? 0;
      const idleAt = this.#idleAt();
      if (this.#endsAt <= now) this.#finishTransition(this.#endsAt, this.compute.durations.libraryInstall);
      else if (idleAt > now) return this;
      else this.#stop(idleAt, "INACTIVITY", "SUCCESS", { inactivity_duration_min: String(idleMinutes) });
    }
  }

  /** Ends the transition under way at once, library installs included. */
  skipAhead(): this {
    this.catchUp();
    while (this.#endsAt !== Infinity) this.#finishTransition(this.compute.now(), 0);
    return this;
  }

  requireState(...allowed: ClusterState[]): void {
    if (allowed.includes(this.state)) return;
    throw invalidState(`Cluster ${this.id} is in unexpected state ${_.capitalize(this.state)}.`);
  }

  /** Restarts a running cluster, even if nothing differs. */
  edit(spec: ResolvedSpec, user: string): void {
    this.#requireChangeable("RUNNING", "TERMINATED");
    const parts = ({ num_workers, autoscale, ...attributes }: ClusterSpec): [Wire, Wire] => [
      this.compute.withoutPasswords(attributes),
      { num_workers, autoscale: autoscale && { ...autoscale, target_workers: this.executors } },
    ];
    const [previous_attributes, previous_cluster_size] = parts(this.spec.effective);
    const [attributes, cluster_size] = parts(spec.effective);
    this.#record("EDITED", { previous_attributes, attributes, previous_cluster_size, cluster_size, user });
    this.spec = spec;
    this.deferred = undefined;
    if (this.state === "RUNNING") this.restart(user);
  }

  /** With no user, it is autoscaling at work. */
  resize(spec: ResolvedSpec, user?: string, takes = this.compute.durations.clusterResize): void {
    if (this.compute.switches.busyResizeIsInvalidParameter && this.#endsAt !== Infinity) {
      throw invalidParameter(`Cluster ${this.id} cannot be resized at this time.`);
    }
    this.#requireChangeable("RUNNING");
    this.spec = spec;
    this.state = "RESIZING";
    this.#endsAt = this.compute.now() + takes;
    this.#record("RESIZING", { current_num_workers: this.executors, target_num_workers: this.#target(), user });
  }

  start(user: string): void {
    this.requireState("TERMINATED");
    this.starts++;
    this.#boot("PENDING", "STARTING", user);
  }

  restart(user: string): void {
    this.requireState("RUNNING");
    this.restarts++;
    this.#boot("RESTARTING", "RESTARTING", user);
  }

  terminate(username: string): void {
    if (!this.isStopping) this.#stop(this.compute.now(), "USER_REQUEST", "SUCCESS", { username });
  }

  setPinned(pinned: boolean, user: string): void {
    if (pinned === (this.pinnedBy !== undefined)) return;
    this.pinnedBy = pinned ? user : undefined;
    this.#unpinnedAt = this.compute.now();
    this.#record(pinned ? "PINNED" : "UNPINNED", { user });
  }

  #requireChangeable(...allowed: ClusterState[]): void {
    if (this.compute.switches.stateErrorsReworded && !allowed.includes(this.state)) {
      throw invalidState(`Cluster ${this.id} cannot be changed at this time.`);
    }
    this.requireState(...allowed);
  }

  #idleAt(): number {
    const minutes = this.spec.effective.autotermination_minutes ?? 0;
    return this.state === "RUNNING" && minutes > 0 ? this.activeAt + minutes * MINUTE : Infinity;
  }

  #purgeAt(): number {
    if (this.state !== "TERMINATED" || this.pinnedBy !== undefined) return Infinity;
    return Math.max(this.terminatedAt ?? 0, this.#unpinnedAt) + PURGE_AFTER;
  }

  #target(): number {
    const { num_workers, autoscale } = this.spec.effective;
    return num_workers ?? _.clamp(this.executors, autoscale?.min_workers ?? 0, autoscale?.max_workers ?? 0);
  }

  #record(type: string, details: Wire, timestamp = this.compute.now()): void {
    this.onChange();
    this.events.push({ cluster_id: this.id, timestamp, type, details });
  }

  #boot(state: ClusterState, event: string, user: string): void {
    this.state = state;
    this.bootedAt = this.compute.now();
    this.#endsAt = this.bootedAt + this.compute.durations.clusterStart;
    this.sparkContextId = BigInt(this.compute.ids.digits(19));
    this.executors = 0;
    this.terminatedAt = this.terminationReason = undefined;
    this.libraries.unload();
    this.#record(event, { user });
  }

  #stop(time: number, code: string, type: string, parameters: Record<string, string>): void {
    this.state = "TERMINATING";
    this.#endsAt = time + this.compute.durations.clusterTerminate;
    this.terminationReason = { code, type, parameters };
    this.idempotencyToken = undefined;
    this.executors = 0;
    this.#record("TERMINATING", { reason: this.terminationReason }, time);
  }

  #initScriptFailure(): string | undefined {
    const scripts = (this.spec.effective.init_scripts ?? []).flatMap((script) => Object.values(script));
    return scripts
      .map(({ destination }) => this.compute.failingInitScripts.get(destination))
      .find((reason) => reason !== undefined);
  }

  #finishTransition(time: number, librariesTake: number): void {
    this.#endsAt = Infinity;
    if (this.state === "TERMINATING") {
      this.state = "TERMINATED";
      this.terminatedAt = time;
      this.libraries.dropMarked();
      this.onChange();
      if (this.deferred) this.edit(this.deferred, this.creator);
      return;
    }
    const booting = this.state !== "RESIZING";
    const failure = booting ? this.#initScriptFailure() : undefined;
    if (failure !== undefined) {
      this.#stop(time, "INIT_SCRIPT_FAILURE", "CLIENT_ERROR", { databricks_error_message: failure });
      return;
    }
    this.state = "RUNNING";
    this.activeAt = time;
    this.executors = this.#target();
    if (booting) this.libraries.load(time + librariesTake);
    this.#record(booting ? "RUNNING" : "UPSIZE_COMPLETED", { current_num_workers: this.executors }, time);
  }
}
