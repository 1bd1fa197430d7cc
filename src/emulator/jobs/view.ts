import { createHash } from "node:crypto";
import _ from "lodash";
import { computeOf } from "../compute/compute";
import { pageOf } from "../kernel/paging";
import { toJson, unlessEmpty, type Wire } from "../kernel/wire";
import { aclsOf } from "../access/permissions/acls";
import { everyTask, type Settings } from "./fields";
import type { Job, Jobs } from "./jobs";

const PAGED = ["tasks", "job_clusters", "environments", "parameters"] as const;
const PAGE_SIZE = 100;
const UNLISTED = ["email_notifications", "webhook_notifications", "queue", "run_as"];

/** A repeatable order that is neither alphabetical nor, for more than one entry, the one sent. */
function reordered<Entry extends Wire>(list: Entry[] | undefined, key: string): Entry[] | undefined {
  const sorted = _.sortBy(list, (entry) => createHash("sha256").update(toJson(entry[key])).digest("hex"));
  return unlessEmpty(sorted.every((entry, index) => entry === list?.[index]) ? sorted.reverse() : sorted);
}

/** All of a job's settings as reads show them. */
export function settingsOf({ switches, workspace }: Jobs, job: Job): Settings {
  const compute = computeOf(workspace);
  const settings = _.cloneDeep(job.settings);
  delete settings.trigger?.table_update?.condition;
  const tasks = everyTask(settings);
  for (const task of tasks) {
    task.depends_on = reordered(task.depends_on, "task_key");
    task.libraries = unlessEmpty(task.libraries);
  }
  for (const holder of [settings, ...tasks]) {
    holder.email_notifications &&= _.pickBy(holder.email_notifications, (value) => !_.isEqual(value, []));
    holder.webhook_notifications &&= _.pickBy(
      _.mapValues(holder.webhook_notifications, (hooks) => reordered(hooks, "id")),
      (hooks) => hooks !== undefined,
    );
  }
  for (const holder of [...(settings.job_clusters ?? []), ...tasks]) {
    holder.new_cluster &&= compute.withoutPasswords(holder.new_cluster);
  }
  return {
    ...settings,
    tags: unlessEmpty(settings.tags),
    tasks: reordered(settings.tasks, "task_key"),
    run_as: switches.runAsHidden ? undefined : settings.run_as,
    ...(switches.jobListsReordered && {
      job_clusters: reordered(settings.job_clusters, "job_cluster_key"),
      environments: reordered(settings.environments, "environment_key"),
      parameters: reordered(settings.parameters, "name"),
    }),
  };
}

function pageOfSettings(settings: Settings, token?: string): { lists: Wire; next: string | undefined } {
  const pages = PAGED.map((list) => pageOf<Wire>(settings[list] ?? [], PAGE_SIZE, token));
  return {
    lists: _.zipObject(
      PAGED,
      pages.map(({ items }) => unlessEmpty(items)),
    ),
    next: pages.find(({ next }) => next)?.next,
  };
}

function headOf({ id, creator, createdAt }: Job): Wire {
  return { job_id: BigInt(id), creator_user_name: creator, created_time: createdAt };
}

/** Whom a job runs as. With no `run_as`, that is its owner. */
export function identityOf({ workspace }: Jobs, { id, settings, creator }: Job): string {
  const [named] = Object.values(settings.run_as ?? {});
  if (named !== undefined) return named;
  const owner = [...aclsOf(workspace).get("jobs", id).direct()].find(([, level]) => level === "IS_OWNER");
  return owner?.[0].name ?? creator;
}

/** The answer of `get`. Pages after the first hold the long lists alone. */
export function details(jobs: Jobs, job: Job, token?: string): Wire {
  const settings = settingsOf(jobs, job);
  const { lists, next } = pageOfSettings(settings, token);
  return computeOf(jobs.workspace).withUnknownFields({
    ...headOf(job),
    run_as_user_name: identityOf(jobs, job),
    settings: token ? lists : { ...settings, ...lists },
    next_page_token: next,
  });
}

/** An entry of `list`. */
export function summary(jobs: Jobs, job: Job, isExpanded: boolean): Wire {
  const settings: Settings = _.omit(settingsOf(jobs, job), jobs.switches.jobListOmitsFields ? UNLISTED : []);
  if (!isExpanded) return { ...headOf(job), settings: _.omit(settings, PAGED) };
  const { lists, next } = pageOfSettings(settings);
  return { ...headOf(job), settings: { ...settings, ...lists }, has_more: next ? true : undefined };
}
