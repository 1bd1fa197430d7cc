import { type Clock, type ClockMode, createClock } from "./clock";
import { Ids } from "./ids";
import { type Principal, Tokens } from "./tokens";

export interface EnvironmentSettings {
  url: string;
  clock: ClockMode;
  switches: Record<string, boolean>;
  durations: Record<string, number>;
}

/** The part of the kernel that a workspace can reach: time, ids, tokens and settings. */
export class KernelEnvironment {
  readonly url: string;
  readonly clock: Clock;
  readonly ids: Ids;
  readonly tokens: Tokens;
  readonly accountId: string;
  /** The owner of the personal token. */
  readonly user: Principal = { name: "deployer@example.com", kind: "user", isAdmin: true };
  /** On whose behalf the handles act. */
  readonly someoneElse: Principal = { name: "colleague@example.com", kind: "user", isAdmin: true };

  constructor(private readonly settings: EnvironmentSettings) {
    this.url = settings.url;
    this.clock = createClock(settings.clock);
    this.ids = new Ids(settings.url);
    this.tokens = new Tokens(this.clock);
    this.accountId = this.ids.uuid();
  }

  /** The live settings of the switches, typed by a service's own table. */
  switches<Name extends string>(_table: Record<Name, string>): Readonly<Record<Name, boolean>> {
    return this.settings.switches as Record<Name, boolean>;
  }

  /** The live durations, typed by a service's own table. */
  durations<Name extends string>(_table: Record<Name, number>): Readonly<Record<Name, number>> {
    return this.settings.durations as Record<Name, number>;
  }
}
