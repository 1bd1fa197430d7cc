import _ from "lodash";
import { readFields } from "../kernel/fields";
import { invalidParameter, refusal } from "../kernel/reply";
import { isWire, type Wire } from "../kernel/wire";
import { perWorkspace, type Workspace } from "../kernel/workspace";
import { expand } from "./expansion";
import { Settings } from "./fields";
import { switches } from "./switches";
import { validate } from "./validation";

export interface Job {
  readonly id: string;
  readonly creator: string;
  readonly createdAt: number;
  /** As they were last sent. */
  sent: Settings;
  /** With all that the service put in. Reads show these. */
  settings: Settings;
  /** The API that last wrote all settings. Where they have no `queue`, 2.2 queues runs and 2.1 does not. */
  apiVersion: ApiVersion;
}

export type ApiVersion = "2.1" | "2.2";

/** The lists in which a partial update replaces single entries. */
const MERGED_BY: Record<string, string> = { tasks: "task_key", job_clusters: "job_cluster_key" };

/** The jobs of one workspace. */
export class Jobs {
  readonly switches: Readonly<Record<keyof typeof switches, boolean>>;
  readonly #byId = new Map<string, Job>();

  constructor(readonly workspace: Workspace) {
    this.switches = workspace.kernel.switches(switches);
  }

  all(): Job[] {
    return [...this.#byId.values()];
  }

  find(id: string): Job | undefined {
    return this.#byId.get(id);
  }

  get(id: string): Job {
    const job = this.find(id);
    if (job) return job;
    const message = `Job ${id} does not exist.`;
    throw this.switches.missingJobIs404 ? refusal(404, "RESOURCE_DOES_NOT_EXIST", message) : invalidParameter(message);
  }

  create(sent: unknown, caller: string, apiVersion: ApiVersion = "2.2"): Job {
    const { ids, clock } = this.workspace.kernel;
    const accepted = this.#accept(sent, caller, apiVersion);
    const id = ids.digits(this.switches.longJobIds ? 19 : 15);
    const job = { id, creator: caller, createdAt: clock.now(), ...accepted };
    this.#byId.set(id, job);
    return job;
  }

  /** Replaces all settings, but for an identity that the new ones leave out. */
  reset(job: Job, sent: unknown, caller: string, apiVersion: ApiVersion = "2.2"): void {
    const { run_as } = job.settings;
    Object.assign(job, this.#accept(sent, caller, apiVersion));
    job.settings.run_as ??= run_as;
  }

  /** Replaces the given top-level fields, and removes those named, or single entries as in `tasks/KEY`. */
  update(job: Job, sent: Wire, removals: readonly string[], caller: string): void {
    const settings: Wire = { ..._.omit(job.sent, removals), ...sent };
    for (const [list, key] of Object.entries(MERGED_BY)) {
      const entries = _.unionBy([sent[list]].flat().filter(isWire), [job.sent[list]].flat().filter(isWire), key);
      settings[list] = entries.filter(
        (entry) => ![list, `${list}/${String(entry[key])}`].some((name) => removals.includes(name)),
      );
    }
    this.reset(job, settings, caller, job.apiVersion);
  }

  delete(job: Job): void {
    this.#byId.delete(job.id);
  }

  #accept(sent: unknown, caller: string, apiVersion: ApiVersion): Pick<Job, "sent" | "settings" | "apiVersion"> {
    const { access_control_list, ...settings } = readFields(Settings, sent);
    validate(settings);
    const expanded = expand(this.workspace, settings, caller);
    if (apiVersion === "2.1" && !settings.queue) delete expanded.queue;
    for (const trigger of expanded.triggers ?? []) trigger.pause_status ??= "UNPAUSED";
    return { sent: settings, settings: expanded, apiVersion };
  }
}

export const jobsOf = perWorkspace((workspace) => new Jobs(workspace));
