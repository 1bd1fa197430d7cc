import { findOne } from "../kernel/lookup";
import { asReceived, mergePatch, type Wire } from "../kernel/wire";
import type { Workspace } from "../kernel/workspace";
import { aclsOf } from "../access/permissions/acls";
import { rosterOf } from "../access/scim/roster";
import { type ApiVersion, type Job, jobsOf } from "./jobs";
import { identityOf, settingsOf } from "./view";

export interface JobHandle {
  readonly id: string;
  readonly name: string;
  /** The settings that `get` would give, all pages joined. */
  readonly settings: Wire;
  /** Whom the job runs as. */
  readonly runAs: string;
  /** Whether a run that cannot start yet waits. The settings do not always show it. */
  readonly queues: boolean;
  /** The condition of its table trigger, which reads hide. */
  readonly tableCondition: string | undefined;
  /** Merges API fields into the settings; `null` removes one, and a list replaces the whole list. */
  edit(patch: Wire): void;
  /** Merges API fields into one task, or adds it. */
  editTask(taskKey: string, patch: Wire): void;
  /** Merges API fields into the specification of one job cluster, or adds it. */
  editCluster(jobClusterKey: string, patch: Wire): void;
  /** Makes a user or a service principal its owner. The old owner can still manage it. */
  transferTo(owner: string): void;
  delete(): void;
}

export interface JobHandles {
  job(nameOrId: string): JobHandle;
  jobs(): JobHandle[];
  /** Takes the fields of `jobs/create`. A job from API 2.1 has no `queue` unless it is given one, and does not queue. */
  addJob(settings: Wire, options?: { readonly apiVersion?: ApiVersion }): JobHandle;
}

export function jobHandles(workspace: Workspace): JobHandles {
  const store = jobsOf(workspace);
  const caller = workspace.kernel.someoneElse.name;
  const handleOf = (job: Job): JobHandle => {
    const editEntry = (list: "tasks" | "job_clusters", field: string, key: string, patch: Wire): void => {
      const entries: Wire[] = job.sent[list] ?? [];
      const entry = entries.find((other) => other[field] === key) ?? { [field]: key };
      store.update(job, { [list]: [mergePatch(entry, patch)] }, [], caller);
    };
    return {
      id: job.id,
      get name() {
        return job.settings.name ?? "";
      },
      get settings() {
        return asReceived(settingsOf(store, job));
      },
      get runAs() {
        return identityOf(store, job);
      },
      get queues() {
        return job.settings.queue?.enabled ?? job.apiVersion === "2.2";
      },
      get tableCondition() {
        return job.settings.trigger?.table_update?.condition;
      },
      edit: (patch) => store.reset(job, mergePatch(job.sent, patch), caller, job.apiVersion),
      editTask: (key, patch) => editEntry("tasks", "task_key", key, patch),
      editCluster: (key, patch) => editEntry("job_clusters", "job_cluster_key", key, { new_cluster: patch }),
      transferTo(owner) {
        const list = aclsOf(workspace).get("jobs", job.id);
        const others = [...list.direct()].map(
          ([who, level]) => [who, level.replace("IS_OWNER", "CAN_MANAGE")] as const,
        );
        list.put(new Map([...others, [findOne("principal", rosterOf(workspace).all(), owner), "IS_OWNER"]]), 0);
      },
      delete: () => store.delete(job),
    };
  };
  const jobs = (): JobHandle[] => store.all().map(handleOf);
  return {
    jobs,
    job: (nameOrId) => findOne("job", jobs(), nameOrId),
    addJob: (settings, options) => handleOf(store.create(settings, caller, options?.apiVersion)),
  };
}
