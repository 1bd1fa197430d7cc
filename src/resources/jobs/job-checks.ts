import { CLUSTER_SPEC_INSTEAD_OF } from "../compute/cluster-spec-checks";
import { type Check, eachKnown, oneChoiceOf, reportUnder } from "../core";
import {
  CLUSTER_PATHS,
  GIT_REFERENCES,
  gitSource,
  IDENTITIES,
  JOB_CLUSTER_KINDS,
  jobCluster,
  type JobSettings,
  runAs,
} from "./settings";
import { TASK_CLUSTERS } from "./task";
import { checkCluster, checkUnique, taskChecks } from "./task-checks";
import { taskKindFields } from "./task-kinds";
import { triggerChecks } from "./trigger-checks";

export const jobChecks: readonly Check<JobSettings>[] = [
  ...taskChecks,
  (job, report) => checkUnique(job.jobClusters, "jobClusterKey", reportUnder(report, "jobClusters")),
  (job, report) => checkUnique(job.environments, "environmentKey", reportUnder(report, "environments")),
  (job, report) =>
    checkUnique(job.environmentVariables, "environmentVariablesKey", reportUnder(report, "environmentVariables")),
  (job, report) => checkUnique(job.parameters, "name", reportUnder(report, "parameters")),
  (job, report) => checkUnique(job.health?.rules, "metric", reportUnder(report, "health", "rules")),
  (job, report) =>
    eachKnown(job.jobClusters, (cluster, index) => checkCluster(cluster, reportUnder(report, "jobClusters", index))),
  (job, report) =>
    eachKnown(job.jobClusters, (cluster, index) =>
      oneChoiceOf(jobCluster, cluster, JOB_CLUSTER_KINDS, reportUnder(report, "jobClusters", index)),
    ),
  ...triggerChecks,
  (job, report) =>
    job.gitSource && oneChoiceOf(gitSource, job.gitSource, GIT_REFERENCES, reportUnder(report, "gitSource")),
  (job, report) => job.runAs && oneChoiceOf(runAs, job.runAs, IDENTITIES, reportUnder(report, "runAs")),
];

const OF_A_TASK = [...Object.keys(taskKindFields), ...TASK_CLUSTERS, "libraries", "maxRetries", "retryOnTimeout"];

const NOT_OF_JOB_CLUSTERS = {
  ...CLUSTER_SPEC_INSTEAD_OF,
  autoterminationMinutes: "Remove it: a job's cluster stops when its tasks end.",
  workloadType: "Remove it: a job's cluster runs that job alone.",
  clusterName: "Remove it: a job's cluster is named after the run.",
  libraries: "Give libraries to the tasks that need them.",
};

/** Arguments of `@pulumi/databricks` and of the single-task API that a job does not take. */
export const JOB_INSTEAD_OF: Readonly<Record<string, string>> = Object.fromEntries([
  ...OF_A_TASK.map((field) => [field, "It belongs in an entry of tasks."]),
  ...["alwaysRunning", "controlRunState"].map((field) => [field, "To keep a run going, set continuous: {}."]),
  ["format", "Remove it: every job has a list of tasks."],
  ["accessControlList", "Grant access with a Permissions resource."],
  ["tasks.forEachTask.task.forEachTask", "For-each tasks do not nest. Loop over a runJobTask instead."],
  ["*.noAlertForSkippedRuns", "It belongs in notificationSettings."],
  ...CLUSTER_PATHS.flatMap((path) =>
    Object.entries(NOT_OF_JOB_CLUSTERS).map(([field, advice]) => [`${path.replace(".*", "")}.${field}`, advice]),
  ),
] as [string, string][]);
