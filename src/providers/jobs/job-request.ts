import { keyBy } from "lodash";
import type { UsablePolicies } from "../../api/compute/policies";
import type { JsonObject } from "../../diff";
import { toWire } from "../../resources/core";
import {
  ENVIRONMENT_BASES,
  GIT_REFERENCES,
  IDENTITIES,
  JOB_CLUSTER_KINDS,
  type JobSettings,
  jobSettings,
} from "../../resources/jobs/settings";
import { SQL_KINDS } from "../../resources/jobs/sql-tasks";
import { codeOf, dependencyKey, type Task, TASK_CLUSTERS } from "../../resources/jobs/task";
import { kindsOf } from "../../resources/jobs/task-kinds";
import { STARTS, TRIGGER_KINDS } from "../../resources/jobs/triggers";
import { governed, UNGOVERNED } from "../compute/policy-paths";
import { specLessDerived, specToSend } from "../compute/spec-request";
import { Refusal } from "../lifecycle/failure";
import { clusterHoldersOf, tasksOf } from "./parts";

const TRIGGER_RIVALS = [...TRIGGER_KINDS, "jobCompletion"] as const;

export interface JobSides {
  /** The live settings with the edits made. */
  readonly target: JobSettings;
  readonly live: JobSettings;
  readonly declared: JobSettings;
}

/**
 * The settings to write, as the API spells them. A reset replaces them all, so they carry whatever others added, known to
 * this library or not. Only what the service derived, or would refuse beside a declared value, is left out.
 */
export async function settingsToSend(
  policies: UsablePolicies,
  { target, live, declared }: JobSides,
): Promise<JsonObject> {
  const job = lessOutputs(target);
  dropRivals(job, declared, STARTS);
  // Kinds that the service already holds side by side do not exclude each other.
  if (TRIGGER_RIVALS.some((kind) => job.trigger?.[kind] && !live.trigger?.[kind]))
    dropRivals(job.trigger, declared.trigger, TRIGGER_RIVALS);
  dropRivals(job.gitSource, declared.gitSource, GIT_REFERENCES);
  dropRivals(job.runAs, declared.runAs, IDENTITIES);
  const [clusters, environments] = [
    keyBy(declared.jobClusters, "jobClusterKey"),
    keyBy(declared.environments, "environmentKey"),
  ];
  for (const cluster of job.jobClusters ?? []) dropRivals(cluster, clusters[cluster.jobClusterKey], JOB_CLUSTER_KINDS);
  for (const { environmentKey, spec } of job.environments ?? [])
    dropRivals(spec, environments[environmentKey]?.spec, ENVIRONMENT_BASES);
  // The default is spelt out, because reads may not echo it, and a job that shows no `queue` is taken not to queue.
  job.queue = { enabled: true, ...job.queue };

  const declaredTasks = tasksOf(declared);
  for (const [name, task] of tasksOf(job)) {
    const mine = declaredTasks.get(name);
    if (!mine) continue;
    yieldToDeclared(task, mine);
    // The service filled in the source by whether the job was in Git, and must do so again if that changes.
    if (filledSource(job) !== filledSource(live) && codeOf(mine)?.source === undefined) dropFilledSource(task, live);
  }
  refuseToStrand(job, live);
  await prepareClusters(policies, { target: job, live, declared }, specToSend);

  for (const { runJobTask } of tasksOf(job).values()) {
    if (runJobTask) Object.assign(runJobTask, { jobId: BigInt(runJobTask.jobId) });
  }
  return toWire(jobSettings, job as JsonObject);
}

/** The live settings less all that the service or a policy derived. */
export async function settingsLessDerived(
  policies: UsablePolicies,
  live: JobSettings,
  prepare = specLessDerived,
): Promise<JobSettings> {
  const job = lessOutputs(live);
  for (const task of tasksOf(job).values()) dropFilledSource(task, live);
  await prepareClusters(policies, { target: job, live, declared: {} }, prepare);
  return job;
}

/** A copy to change in place, in which no object is in two places, as one may be in a program. */
function lessOutputs(settings: JobSettings): JobSettings {
  const job = JSON.parse(JSON.stringify(settings)) as JobSettings;
  Reflect.deleteProperty(job, "format");
  Reflect.deleteProperty(job.gitSource ?? {}, "git_snapshot");
  return job;
}

/** Of fields that exclude each other, the declared one wins over one that someone else set. */
function dropRivals(block: object = {}, declared: object = {}, rivals: readonly string[]): void {
  const isEmptyList = (value: unknown): boolean => Array.isArray(value) && value.length === 0;
  if (!rivals.some((field) => field in declared && field in block && !isEmptyList(Reflect.get(block, field)))) return;
  for (const field of rivals) if (!(field in declared)) Reflect.deleteProperty(block, field);
}

function yieldToDeclared(task: Task, declared: Task): void {
  dropRivals(task, declared, kindsOf(task));
  dropRivals(task, declared, TASK_CLUSTERS);
  dropRivals(task.sqlTask, declared.sqlTask, SQL_KINDS);
  dropRivals(task.pythonWheelTask, declared.pythonWheelTask, ["parameters", "namedParameters"]);
  // A declared dependency on a condition wins over one on its other outcome.
  const mine = new Set(declared.dependsOn?.map(dependencyKey));
  const settled = new Set(
    task.dependsOn?.filter((each) => mine.has(dependencyKey(each))).map(({ taskKey }) => taskKey),
  );
  if (task.dependsOn)
    task.dependsOn = task.dependsOn.filter((each) => mine.has(dependencyKey(each)) || !settled.has(each.taskKey));
}

/** What the service fills in where a task does not say where its code is. */
export function filledSource({ gitSource }: JobSettings): string {
  return gitSource ? "GIT" : "WORKSPACE";
}

function dropFilledSource(task: Task, live: JobSettings): void {
  const code = codeOf(task);
  if (code?.source === filledSource(live)) delete code.source;
}

/** What others added may lean on a task, a cluster or an environment that is no longer declared. */
function refuseToStrand(job: JobSettings, live: JobSettings): void {
  const supportsOf = ({
    tasks = [],
    jobClusters = [],
    environments = [],
    environmentVariables = [],
  }: JobSettings): Set<string> =>
    new Set([
      ...tasks.map(({ taskKey }) => `task "${taskKey}"`),
      ...jobClusters.map(({ jobClusterKey }) => `job cluster "${jobClusterKey}"`),
      ...environments.map(({ environmentKey }) => `environment "${environmentKey}"`),
      ...environmentVariables.map(
        ({ environmentVariablesKey }) => `environment variables "${environmentVariablesKey}"`,
      ),
    ]);
  const [before, after] = [supportsOf(live), supportsOf(job)];
  for (const [
    name,
    { dependsOn = [], jobClusterKey = "", environmentKey = "", environmentVariablesKey = "" },
  ] of tasksOf(job)) {
    const needs = [
      ...dependsOn.map(({ taskKey }) => `task "${taskKey}"`),
      `job cluster "${jobClusterKey}"`,
      `environment "${environmentKey}"`,
      `environment variables "${environmentVariablesKey}"`,
    ];
    const lost = needs.find((support) => before.has(support) && !after.has(support));
    if (lost === undefined) continue;
    throw new Refusal(
      `was not changed, as that would remove ${lost}, and someone else has made ${name} rely on it. ` +
        `Undo that in the workspace, or declare ${lost} again.`,
    );
  }
}

async function prepareClusters(policies: UsablePolicies, sides: JobSides, prepare: typeof specToSend): Promise<void> {
  const [lives, declarations] = [clusterHoldersOf(sides.live), clusterHoldersOf(sides.declared)];
  const preparing = [...clusterHoldersOf(sides.target)].map(async ([name, holder]) => {
    const { newCluster: target } = holder;
    if (!target) return;
    const live = lives.get(name)?.newCluster;
    const declared = declarations.get(name)?.newCluster ?? {};
    const policy = live ? await governed(policies, live, target) : UNGOVERNED;
    holder.newCluster = prepare({ target, live: live ?? {}, declared, ...policy, owner: name });
  });
  await Promise.all(preparing);
}
