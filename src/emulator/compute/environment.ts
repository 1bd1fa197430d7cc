import _ from "lodash";
import type { Ids } from "../kernel/ids";
import { invalidParameter, type Refusal, refusal } from "../kernel/reply";
import type { Wire } from "../kernel/wire";
import type { Workspace } from "../kernel/workspace";
import type { Library } from "./library";
import { type Runtime, RUNTIMES } from "./runtimes";
import { durations, switches } from "./settings";

const PASSWORDS = ["docker_image.basic_auth.password", "azure_attributes.log_analytics_info.log_analytics_primary_key"];

/** The settings and offerings that the clusters, pools and policies of one workspace share. */
export class ComputeEnvironment {
  readonly switches: Readonly<Record<keyof typeof switches, boolean>>;
  readonly durations: Readonly<typeof durations>;
  readonly ids: Ids;
  readonly runtimes: Runtime[] = [...RUNTIMES];
  /** Those set to install on all clusters. */
  readonly sharedLibraries: Library[] = [];
  /** Reasons for failing, by a library's short name. */
  readonly failingLibraries = new Map<string, string>();
  /** Reasons for failing, by destination. */
  readonly failingInitScripts = new Map<string, string>();
  /** Fields that no client has heard of, which every cluster, policy and pool shows. */
  readonly unknownFields: Wire = {};

  constructor(readonly workspace: Workspace) {
    this.switches = workspace.kernel.switches(switches);
    this.durations = workspace.kernel.durations(durations);
    this.ids = workspace.kernel.ids;
  }

  now(): number {
    return this.workspace.kernel.clock.now();
  }

  /** Such as `0903-134511-5feceb66`. */
  datedId(): string {
    const digits = new Date(this.now()).toISOString().replaceAll(/\D/g, "");
    return `${digits.slice(4, 8)}-${digits.slice(8, 14)}-${this.ids.hex(8)}`;
  }

  missing(message: string): Refusal {
    return refusal(this.switches.missingIs404 ? 404 : 400, "RESOURCE_DOES_NOT_EXIST", message);
  }

  requireRuntime(key: string): void {
    if (!this.runtimes.some((runtime) => runtime.key === key)) throw invalidParameter(`Invalid spark version ${key}.`);
  }

  withUnknownFields(view: Wire): Wire {
    return _.isEmpty(this.unknownFields) ? view : _.merge({}, this.unknownFields, view);
  }

  withoutPasswords(spec: Wire): Wire {
    return this.switches.passwordsHidden ? _.omit(spec, PASSWORDS) : spec;
  }
}
