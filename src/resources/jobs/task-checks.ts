import { isEmpty } from "lodash";
import { clusterSpecChecks } from "../compute/cluster-spec-checks";
import type { ClusterSpec } from "../compute/cluster-spec";
import { checkLibraries } from "../compute/library-spec";
import {
  atMostOneOf,
  type Check,
  eachKnown,
  type Field,
  hasUnknownField,
  oneChoiceOf,
  type Report,
  probablyMeant,
  reportUnder,
  whenKnown,
} from "../core";
import type { JobSettings } from "./settings";
import { SQL_KINDS, sqlTask as sqlTaskSchema } from "./sql-tasks";
import { codeOf, dependencyKey, type Task, TASK_CLUSTERS, task as taskSchema } from "./task";
import { kindsOf } from "./task-kinds";

/** Visits the tasks, and those inside for-each tasks. */
function eachTask(job: JobSettings, report: Report, visit: Check<Task>): void {
  eachKnown(job.tasks, (task, index) => {
    whenKnown(() => visit(task, reportUnder(report, "tasks", index)));
    if (task.forEachTask) visit(task.forEachTask.task, reportUnder(report, "tasks", index, "forEachTask", "task"));
  });
}

export function checkCluster(holder: { readonly newCluster?: ClusterSpec }, report: Report): void {
  const spec = holder.newCluster;
  if (spec) for (const check of clusterSpecChecks) whenKnown(() => check(spec, reportUnder(report, "newCluster")));
}

export function checkUnique<Key extends string, Entry extends Readonly<Record<Key, string>>>(
  list: readonly Entry[] | undefined,
  key: Key,
  report: Report,
  keyOf: (entry: Entry) => string = (entry) => entry[key],
): void {
  const firsts = new Map<string, number>();
  eachKnown(list, (entry, index) => {
    const first = firsts.get(keyOf(entry));
    if (first === undefined) firsts.set(keyOf(entry), index);
    else report([index], `has the same ${key} as entry ${first}. Change it, or remove one of the two.`);
  });
}

const checksOfOne: readonly Check<Task>[] = [
  (task, report) => {
    const kinds = kindsOf(task) as (keyof Task)[];
    if (kinds.length === 0 && !hasUnknownField(taskSchema, task))
      report([], "has nothing to run. Add a notebookTask, a sparkPythonTask or another kind.");
    atMostOneOf(task, kinds, report);
  },
  (task, report) => atMostOneOf(task, TASK_CLUSTERS, report),
  (task, report) => {
    const needsOne = task.sparkPythonTask ?? task.pythonWheelTask ?? task.dbtTask;
    const hasNone = task.environmentKey === undefined && TASK_CLUSTERS.every((field) => task[field] === undefined);
    if (needsOne && hasNone && !hasUnknownField(taskSchema, task)) {
      report(
        [],
        "runs on serverless compute, where its kind needs an environment. Set environmentKey, or give it a cluster.",
      );
    }
  },
  ({ sqlTask }, report) => sqlTask && oneChoiceOf(sqlTaskSchema, sqlTask, SQL_KINDS, reportUnder(report, "sqlTask")),
  ({ pythonWheelTask: wheel }, report) => {
    if (!wheel || isEmpty(wheel.parameters) || isEmpty(wheel.namedParameters)) return;
    atMostOneOf(wheel, ["parameters", "namedParameters"], reportUnder(report, "pythonWheelTask"));
  },
  (task, report) => checkUnique(task.dependsOn, "taskKey", reportUnder(report, "dependsOn"), dependencyKey),
  (task, report) => checkUnique(task.health?.rules, "metric", reportUnder(report, "health", "rules")),
  (task, report) => checkLibraries(task.libraries, report),
  checkCluster,
];

/** Gives a check that a key is one of these. */
function among(keys: readonly string[], list: string): (key: string | undefined, at: Field, report: Report) => void {
  const known = new Set(keys);
  return (key, at, report) => {
    if (key === undefined || known.has(key)) return;
    const meant = probablyMeant(key, keys);
    const advice = meant === undefined ? "Add it there." : `Add it there, or did you mean "${meant}"?`;
    report(at, `names ${JSON.stringify(key)}, which is not in ${list}. ${advice}`);
  };
}

/** The tasks of one cycle, the first of them again at the end. It looks at each task and each dependency once. */
function cycleIn(needs: ReadonlyMap<string, readonly string[]>): string[] | undefined {
  const cleared = new Set<string>();
  const trail = new Set<string>();
  const follow = (keys: Iterable<string>): string[] | undefined => {
    for (const key of keys) {
      if (trail.has(key)) return [...[...trail].slice([...trail].indexOf(key)), key];
      if (cleared.has(key)) continue;
      trail.add(key);
      const cycle = follow(needs.get(key) ?? []);
      if (cycle) return cycle;
      trail.delete(key);
      cleared.add(key);
    }
    return undefined;
  };
  return follow(needs.keys());
}

export const taskChecks: readonly Check<JobSettings>[] = [
  (job, report) => checkUnique(job.tasks, "taskKey", reportUnder(report, "tasks")),
  ...checksOfOne.map(
    (check): Check<JobSettings> =>
      (job, report) =>
        eachTask(job, report, check),
  ),
  (job, report) => {
    const check = among(job.jobClusters?.map(({ jobClusterKey }) => jobClusterKey) ?? [], "jobClusters");
    eachTask(job, report, (task, reportHere) => check(task.jobClusterKey, "jobClusterKey", reportHere));
  },
  (job, report) => {
    const check = among(job.environments?.map(({ environmentKey }) => environmentKey) ?? [], "environments");
    eachTask(job, report, (task, reportHere) => check(task.environmentKey, "environmentKey", reportHere));
  },
  (job, report) => {
    const keys = job.environmentVariables?.map(({ environmentVariablesKey }) => environmentVariablesKey) ?? [];
    const check = among(keys, "environmentVariables");
    eachTask(job, report, (task, here) => check(task.environmentVariablesKey, "environmentVariablesKey", here));
  },
  (job, report) => {
    const check = among(job.tasks?.map(({ taskKey }) => taskKey) ?? [], "tasks");
    eachTask(job, report, (task, reportHere) =>
      eachKnown(task.dependsOn, ({ taskKey }, index) => check(taskKey, ["dependsOn", index], reportHere)),
    );
  },
  (job, report) => {
    const needs = new Map<string, string[]>();
    eachKnown(job.tasks, (task) => {
      const keys: string[] = [];
      needs.set(task.taskKey, keys);
      eachKnown(task.dependsOn, ({ taskKey }) => keys.push(taskKey));
    });
    const [first, ...rest] = cycleIn(needs)?.map((key) => `"${key}"`) ?? [];
    if (first)
      report(
        "tasks",
        `has a cycle: ${first} depends on ${rest.join(", which depends on ")}. Remove one of these dependencies.`,
      );
  },
  (job, report) => {
    if (job.gitSource) return;
    eachTask(job, report, (task, reportHere) => {
      if (codeOf(task)?.source === "GIT") reportHere([], `has source "GIT", and the job has no gitSource. Add one.`);
    });
  },
];
