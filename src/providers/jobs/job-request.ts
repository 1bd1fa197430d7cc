import type { Policies } from "../../api/compute/policies";
import type { JsonObject } from "../../diff";
import { toWire } from "../../resources/core";
import { GIT_REFERENCES, IDENTITIES, type JobSettings, jobSettings } from "../../resources/jobs/settings";
import { codeOf, type Task, TASK_CLUSTERS } from "../../resources/jobs/task";
import { kindsOf, SQL_KINDS } from "../../resources/jobs/task-kinds";
import { STARTS, TRIGGER_KINDS } from "../../resources/jobs/triggers";
import { governed } from "../compute/policy-paths";
import { specLessDerived, specToSend } from "../compute/spec-request";
import { Refusal } from "../lifecycle/failure";
import { clusterHoldersOf, tasksOf } from "./parts";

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
export async function settingsToSend(policies: Policies, { target, live, declared }: JobSides): Promise<JsonObject> {
  const job = lessOutputs(target);
  dropRivals(job, declared, STARTS);
  dropRivals(job.trigger, declared.trigger, TRIGGER_KINDS);
  dropRivals(job.gitSource, declared.gitSource, GIT_REFERENCES);
  dropRivals(job.runAs, declared.runAs, IDENTITIES);

  const declaredTasks = tasksOf(declared);
  for (const [name, task] of tasksOf(job)) {
    const mine = declaredTasks.get(name);
    if (mine) yieldToDeclared(task, mine, live);
  }
  refuseToStrand(job, live);
  await prepareClusters(policies, { target: job, live, declared }, specToSend);

  for (const { runJobTask } of tasksOf(job).values()) {
    if (runJobTask) Object.assign(runJobTask, { jobId: BigInt(runJobTask.jobId) });
  }
  return toWire(jobSettings, job as JsonObject);
}

/** The live settings less all that the service or a policy derived. */
export async function settingsLessDerived(policies: Policies, live: JobSettings): Promise<JobSettings> {
  const job = lessOutputs(live);
  for (const task of tasksOf(job).values()) yieldToDeclared(task, { taskKey: task.taskKey }, live);
  await prepareClusters(policies, { target: job, live, declared: {} }, specLessDerived);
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
  const winner = rivals.find((field) => field in declared && field in block);
  if (winner === undefined) return;
  for (const field of rivals) if (field !== winner) Reflect.deleteProperty(block, field);
}

function yieldToDeclared(task: Task, declared: Task, live: JobSettings): void {
  dropRivals(task, declared, kindsOf(task));
  dropRivals(task, declared, TASK_CLUSTERS);
  dropRivals(task.sqlTask, declared.sqlTask, SQL_KINDS);
  dropRivals(task.pythonWheelTask, declared.pythonWheelTask, ["parameters", "namedParameters"]);
  // The service filled this in by whether the job had a Git source, and must do so again if that changes.
  const code = codeOf(task);
  const filled = live.gitSource ? "GIT" : "WORKSPACE";
  if (code?.source === filled && codeOf(declared)?.source === undefined) delete code.source;
}

/** What others added may lean on a task, a cluster or an environment that is no longer declared. */
function refuseToStrand(job: JobSettings, live: JobSettings): void {
  const supportsOf = ({ tasks = [], jobClusters = [], environments = [] }: JobSettings): Set<string> =>
    new Set([
      ...tasks.map(({ taskKey }) => `task "${taskKey}"`),
      ...jobClusters.map(({ jobClusterKey }) => `job cluster "${jobClusterKey}"`),
      ...environments.map(({ environmentKey }) => `environment "${environmentKey}"`),
    ]);
  const [before, after] = [supportsOf(live), supportsOf(job)];
  for (const [name, { dependsOn = [], jobClusterKey = "", environmentKey = "" }] of tasksOf(job)) {
    const needs = [
      ...dependsOn.map(({ taskKey }) => `task "${taskKey}"`),
      `job cluster "${jobClusterKey}"`,
      `environment "${environmentKey}"`,
    ];
    const lost = needs.find((support) => before.has(support) && !after.has(support));
    if (lost === undefined) continue;
    throw new Refusal(
      `was not changed, as that would remove ${lost}, and someone else has made ${name} rely on it. ` +
        `Undo that in the workspace, or declare ${lost} again.`,
    );
  }
}

async function prepareClusters(policies: Policies, sides: JobSides, prepare: typeof specToSend): Promise<void> {
  const [lives, declarations] = [clusterHoldersOf(sides.live), clusterHoldersOf(sides.declared)];
  const preparing = [...clusterHoldersOf(sides.target)].map(async ([name, holder]) => {
    const { newCluster: target } = holder;
    if (!target) return;
    const live = lives.get(name)?.newCluster;
    const declared = declarations.get(name)?.newCluster ?? {};
    const policy = live ? await governed(policies, live, target) : { decided: [], fixed: [] };
    holder.newCluster = prepare({ target, live: live ?? {}, declared, ...policy, owner: name });
  });
  await Promise.all(preparing);
}
