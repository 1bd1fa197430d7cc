import { CLUSTER_SPEC_INSTEAD_OF } from "../compute/cluster-spec-checks";
import { atMostOneOf, type Check, eachKnown, exactlyOneOf, reportUnder } from "../core";
import { isTimeZone, quartzFault } from "./quartz";
import { CLUSTER_PATHS, GIT_REFERENCES, IDENTITIES, type JobSettings } from "./settings";
import { TASK_CLUSTERS } from "./task";
import { checkCluster, checkUnique, taskChecks } from "./task-checks";
import { taskKindFields } from "./task-kinds";
import { STARTS, TRIGGER_KINDS } from "./triggers";

const MAX_TAGS = 25;

export const jobChecks: readonly Check<JobSettings>[] = [
  ...taskChecks,
  (job, report) => checkUnique(job.jobClusters, "jobClusterKey", reportUnder(report, "jobClusters")),
  (job, report) => checkUnique(job.environments, "environmentKey", reportUnder(report, "environments")),
  (job, report) => checkUnique(job.parameters, "name", reportUnder(report, "parameters")),
  (job, report) => checkUnique(job.health?.rules, "metric", reportUnder(report, "health", "rules")),
  (job, report) =>
    eachKnown(job.jobClusters, (cluster, index) => checkCluster(cluster, reportUnder(report, "jobClusters", index))),
  (job, report) => atMostOneOf<Record<string, unknown>>(job, STARTS, report),
  ({ trigger }, report) =>
    trigger && atMostOneOf<Record<string, unknown>>(trigger, TRIGGER_KINDS, reportUnder(report, "trigger")),
  ({ schedule }, report) => {
    const fault = schedule && quartzFault(schedule.quartzCronExpression);
    if (fault) report("schedule.quartzCronExpression", fault);
  },
  ({ schedule }, report) => {
    if (schedule && !isTimeZone(schedule.timezoneId)) {
      report("schedule.timezoneId", `is not a time zone. Give one such as "Europe/Paris" or "UTC".`);
    }
  },
  ({ gitSource }, report) => gitSource && exactlyOneOf(gitSource, GIT_REFERENCES, reportUnder(report, "gitSource")),
  ({ runAs }, report) => runAs && exactlyOneOf(runAs, IDENTITIES, reportUnder(report, "runAs")),
  ({ tags = {} }, report) => {
    if (Object.keys(tags).length > MAX_TAGS) report("tags", `must have at most ${MAX_TAGS} tags.`);
  },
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
