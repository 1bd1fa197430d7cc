import { theOne } from "../kernel/lookup";
import { asReceived, mergePatch, type Wire } from "../kernel/wire";
import type { Workspace } from "../kernel/workspace";
import { type Job, jobsOf } from "./jobs";
import { identityOf, settingsOf } from "./view";

export interface JobHandle {
  readonly id: string;
  readonly name: string;
  /** The settings that `get` would give, all pages joined. */
  readonly settings: Wire;
  /** Whom the job runs as. */
  readonly runAs: string;
  /** Lays API fields over the settings; `null` removes one, and a list replaces the whole list. */
  edit(patch: Wire): void;
  /** Lays API fields over one task, or adds it. */
  editTask(taskKey: string, patch: Wire): void;
  /** Lays API fields over the specification of one job cluster, or adds it. */
  editCluster(jobClusterKey: string, patch: Wire): void;
  delete(): void;
}

export interface JobHandles {
  job(nameOrId: string): JobHandle;
  jobs(): JobHandle[];
  /** Takes the fields of `jobs/create`. */
  addJob(settings: Wire): JobHandle;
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
        return identityOf(job);
      },
      edit: (patch) => store.reset(job, mergePatch(job.sent, patch), caller),
      editTask: (key, patch) => editEntry("tasks", "task_key", key, patch),
      editCluster: (key, patch) => editEntry("job_clusters", "job_cluster_key", key, { new_cluster: patch }),
      delete: () => store.delete(job),
    };
  };
  const jobs = (): JobHandle[] => store.all().map(handleOf);
  return {
    jobs,
    job: (nameOrId) => theOne("job", jobs(), nameOrId),
    addJob: (settings) => handleOf(store.create(settings, caller)),
  };
}
