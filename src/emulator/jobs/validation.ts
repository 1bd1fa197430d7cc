import _ from "lodash";
import { invalidParameter } from "../kernel/reply";
import { isWire, type Wire } from "../kernel/wire";
import { everyTask, type Settings, type Task } from "./fields";

const GIT_PROVIDERS = `github github_enterprise bitbucket_cloud bitbucket_server azure_devops_services gitlab
  gitlab_enterprise_edition aws_code_commit`.split(/\s+/);

function requireAtMostOne(block: Wire | undefined, names: string[], where = "the job"): void {
  const given = names.filter((name) => block?.[name] !== undefined);
  if (given.length > 1) throw invalidParameter(`Only one of ${given.join(", ")} can be specified in ${where}.`);
}

function uniqueKeys(list: Wire[] | undefined, field: string): Set<unknown> {
  const keys = new Set<unknown>();
  for (const { [field]: key } of list ?? []) {
    if (keys.has(key)) throw invalidParameter(`Duplicate ${field}: ${String(key)}.`);
    keys.add(key);
  }
  return keys;
}

function checkTask(task: Task, known: Record<"tasks" | "clusters" | "environments", Set<unknown>>): void {
  const where = `task ${task.task_key}`;
  const kinds = Object.keys(task).filter((name) => name.endsWith("_task") && isWire(task[name]));
  if (kinds.length === 0) throw invalidParameter(`No task defined for ${task.task_key}.`);
  requireAtMostOne(task, kinds, where);
  requireAtMostOne(task, ["job_cluster_key", "existing_cluster_id", "new_cluster"], where);
  requireAtMostOne(task.sql_task, ["query", "file", "alert", "dashboard"], where);
  const requireIn = (keys: Set<unknown>, what: string, key: string | undefined): void => {
    if (key !== undefined && !keys.has(key)) throw invalidParameter(`${what} '${key}' of ${where} is not defined.`);
  };
  requireIn(known.clusters, "Job cluster", task.job_cluster_key);
  requireIn(known.environments, "Environment", task.environment_key);
  for (const { task_key } of task.depends_on ?? []) requireIn(known.tasks, "Dependency", task_key);

  const compute = task.job_cluster_key ?? task.existing_cluster_id ?? task.new_cluster ?? task.environment_key;
  if (compute === undefined && (task.spark_python_task ?? task.python_wheel_task ?? task.dbt_task)) {
    throw invalidParameter(`An environment is required for serverless ${where}.`);
  }
}

function refuseCycles(tasks: Task[]): void {
  const byKey = new Map(tasks.map((task) => [task.task_key, task]));
  const isFinished = new Map<string, boolean>();
  const visit = (key: string): void => {
    if (isFinished.get(key) === false) throw invalidParameter(`The dependencies of task ${key} form a cycle.`);
    if (isFinished.has(key)) return;
    isFinished.set(key, false);
    for (const { task_key } of byKey.get(key)?.depends_on ?? []) visit(task_key);
    isFinished.set(key, true);
  };
  for (const key of byKey.keys()) visit(key);
}

function checkCron(expression: string): void {
  const fields = expression.trim().split(/\s+/);
  if ([6, 7].includes(fields.length) && (fields[3] === "?") !== (fields[5] === "?")) return;
  throw invalidParameter(
    `Invalid quartz_cron_expression: ${expression}. Databricks uses Quartz cron syntax, which is different from the standard cron syntax.`,
  );
}

function checkGitSource(git: NonNullable<Settings["git_source"]>): void {
  const canonical = (name = ""): string => name.replaceAll("_", "").toLowerCase();
  if (!GIT_PROVIDERS.map(canonical).includes(canonical(git.git_provider))) {
    throw invalidParameter(`git_source.git_provider must be one of: ${GIT_PROVIDERS.join(",")}`);
  }
  requireAtMostOne(git, ["git_branch", "git_tag", "git_commit"], "git_source");
}

function checkJobClusters(clusters: Wire[] = []): void {
  const kinds = ["new_cluster", "serverless_compute", "serverless_compute_id"];
  for (const cluster of clusters) {
    const where = `job cluster ${String(cluster.job_cluster_key)}`;
    if (kinds.every((kind) => cluster[kind] === undefined)) throw invalidParameter(`No compute defined for ${where}.`);
    requireAtMostOne(cluster, kinds, where);
  }
  if (clusters.filter((cluster) => !cluster.new_cluster).length > 1)
    throw invalidParameter("At most one job cluster can be serverless.");
}

/** Refuses settings whose parts do not fit together. */
export function validate(settings: Settings): void {
  const known = {
    tasks: uniqueKeys(settings.tasks, "task_key"),
    clusters: uniqueKeys(settings.job_clusters, "job_cluster_key"),
    environments: uniqueKeys(settings.environments, "environment_key"),
  };
  uniqueKeys(settings.parameters, "name");
  for (const task of everyTask(settings)) checkTask(task, known);
  refuseCycles(settings.tasks ?? []);
  checkJobClusters(settings.job_clusters);
  for (const { spec } of settings.environments ?? []) {
    requireAtMostOne(spec, ["environment_version", "base_environment"], "an environment");
  }
  requireAtMostOne(settings, ["schedule", "trigger", "continuous", "triggers"]);
  requireAtMostOne(settings.trigger, ["periodic", "file_arrival", "table_update", "model"], "trigger");
  if (settings.run_as && _.size(settings.run_as) !== 1) throw invalidParameter("run_as must name one identity.");
  if (settings.schedule) checkCron(settings.schedule.quartz_cron_expression);
  if (settings.git_source) checkGitSource(settings.git_source);
}
