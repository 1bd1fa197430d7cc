import _ from "lodash";
import { type Clock, Runtime, type RuntimeOptions } from "../../src/api/runtime.js";
import type { Emulator, LoggedRequest } from "../../src/emulator/index.js";
import type { Environment } from "../engine/environment.js";
import type { Report } from "../engine/events.js";
import { skippingClock } from "./clock.js";
import { type Declare, type Flags, Run } from "./run.js";
import { blanked, unwrapped } from "./secrets.js";
import type { Stored } from "./state.js";

/** Awaiting a declaration makes the next ones depend on it; `Promise.all` runs them at once. */
export type Program = (declare: Declare) => Promise<unknown>;

export interface Settings {
  /** On top of the service's variables. `undefined` takes one away. */
  readonly env?: Environment;
  readonly config?: Readonly<Record<string, string | number | undefined>>;
}

export interface Options extends Settings, Flags {
  readonly refresh?: boolean;
}

export interface Result extends Report {
  readonly writes: string[];
  readonly requests: LoggedRequest[];
}

/** A clock that can be advanced is skipped ahead. Any other is waited for. */
export interface Service extends Pick<Emulator, "requests" | "writes" | "clearLog"> {
  readonly env: Environment;
  readonly clock: Emulator["clock"] | Clock;
}

type Command = "up" | "preview" | "refresh" | "destroy";

/** By service: what the operations on it have in common. */
const lasting = new WeakMap<Service, Runtime>();

/** Each operation has tokens and caches of its own, as a new process does. Connections are slow to make, so they last. */
class ConnectedRuntime extends Runtime {
  constructor(
    private readonly service: Service,
    options: RuntimeOptions,
  ) {
    super(options);
    if (!lasting.has(service)) lasting.set(service, new Runtime());
  }

  override shared<T>(key: readonly unknown[], make: () => T): T {
    const connections = key[0] === "dispatcher" ? lasting.get(this.service) : undefined;
    return connections ? connections.shared(key, make) : super.shared(key, make);
  }
}

class Operations {
  constructor(private readonly operate: (command: Command, program?: Program, options?: Options) => Promise<Result>) {}

  up = (program: Program, options?: Options) => this.operate("up", program, options);
  preview = (program: Program, options?: Options) => this.operate("preview", program, options);
  refresh = (options?: Options) => this.operate("refresh", undefined, options);
  destroy = (options?: Options) => this.operate("destroy", undefined, options);
}

/**
 * A stack whose providers are called directly, in the engine's order, on the emulator's clock. An operation takes
 * milliseconds. Start the emulator with `clock: "manual"`. What depends on the engine itself belongs in `test/scenarios`.
 */
export class DirectStack extends Operations {
  /** The same operations, expected to fail. */
  readonly failing = new Operations((...args) => this.expecting("failure", ...args));
  /** The same operations, which may end either way. */
  readonly trying = new Operations((...args) => this.run(...args));
  readonly state: Stored[] = [];

  constructor(
    private readonly service: Service,
    private readonly settings: Settings = {},
  ) {
    super((...args) => this.expecting("success", ...args));
  }

  /** Deploys with refresh, and expects no change, no write and no warning. */
  async expectQuiet(program: Program, options?: Options): Promise<Result> {
    const result = await this.up(program, { ...options, refresh: true });
    expect(_.pick(result, "changes", "writes", "warnings")).toEqual({ changes: {}, writes: [], warnings: [] });
    return result;
  }

  /** A resource in state, with secrets in the clear. */
  resource(name: string): Stored {
    const found = this.state.find((stored) => stored.name === name && !stored.isCondemned);
    if (!found) throw new Error(`"${name}" is not in state, which has: ${_.map(this.state, "name").join(", ")}`);
    return unwrapped(found);
  }

  /** Drops a resource from state, as a kill inside its create does. */
  forget(name: string): void {
    _.remove(this.state, { name });
  }

  /** The state as it would be stored, where a secret must not show. */
  stateText(): string {
    return JSON.stringify(blanked(this.state));
  }

  private async expecting(expected: string, command: Command, program?: Program, options?: Options): Promise<Result> {
    const result = await this.run(command, program, options);
    const outcome = result.errors.length === 0 ? "success" : "failure";
    if (outcome === expected) return result;
    throw new Error([`${command} ended in ${outcome}:`, ...result.errors, ...result.writes].join("\n"));
  }

  private async run(command: Command, program?: Program, options: Options = {}): Promise<Result> {
    const { service, settings } = this;
    const { clock } = service;
    const config = { ...settings.config, ...options.config };
    const runtime = new ConnectedRuntime(service, {
      env: { ...service.env, ...settings.env, ...options.env },
      config: (key) => config[key]?.toString(),
      clock: "advance" in clock ? skippingClock({ clock }) : clock,
    });
    const isPreview = command === "preview";
    const run = new Run(isPreview ? _.cloneDeep(this.state) : this.state, runtime, { ...options, isPreview });
    const errors: string[] = [];

    service.clearLog();
    try {
      if (command === "refresh" || options.refresh) await run.refresh();
      await program?.(run.declare);
      if (command !== "refresh") await run.sweep();
    } catch (error) {
      // A failed assertion inside the program is not a failure of the deploy.
      if ("matcherResult" in (error as Error)) throw error;
      errors.push((error as Error).message);
    }
    await run.settle();

    const said = (level: string) => run.messages.filter((message) => message.level === level).map(({ text }) => text);
    return {
      steps: run.steps,
      changes: _.omitBy(run.steps, (step) => step === "same"),
      errors: [...run.errors, ...errors],
      warnings: said("warning"),
      infos: said("info"),
      statuses: _.compact(said("status")),
      writes: service.writes(),
      requests: [...service.requests],
    };
  }
}
