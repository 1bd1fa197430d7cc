import { z } from "zod";
import { inPlace, type Json, keyedBy, member, type RuleTable } from "../../diff";
import { clusterSpec } from "../compute/cluster-spec";
import { clusterSpecRules } from "../compute/cluster-spec-rules";
import { librariesRules, librarySpec } from "../compute/library-spec";
import { count, extraField, oneOf, rulesUnder, softLimit, text } from "../core";
import { monitoringFields, monitoringRules, notificationSettings } from "./notifications";
import { taskKindFields, taskKindRules } from "./task-kinds";

/** The name of a task, a job cluster or an environment. */
export const key = softLimit(z.string().regex(/^[\w-]+$/, "must be 1 to 100 letters, digits, hyphens or underscores"), {
  max: 100,
});

const innerTask = z.strictObject({
  /** The task's name, which is unique in its job. Tasks are matched by it, whatever their order. */
  taskKey: key,
  /** What the task is for. */
  description: z.string().optional(),
  /** The tasks that must end first. Only the declared ones are owned. */
  dependsOn: z
    .array(
      z.strictObject({
        /** That task's key. */
        taskKey: text,
        /** For a condition task, the result on which this one runs. */
        outcome: oneOf("true", "false").optional(),
      }),
    )
    .optional(),
  /** How those tasks must have ended for this one to run. Default: `"ALL_SUCCESS"`. */
  runIf: oneOf(
    "ALL_SUCCESS",
    "AT_LEAST_ONE_SUCCESS",
    "NONE_FAILED",
    "ALL_DONE",
    "AT_LEAST_ONE_FAILED",
    "ALL_FAILED",
  ).optional(),
  ...taskKindFields,
  /** The entry of `jobClusters` to run on. With no cluster of any kind, the task runs on serverless compute. */
  jobClusterKey: text.optional(),
  /** A cluster that is made for each run of this task alone. */
  newCluster: clusterSpec.optional(),
  /** An all-purpose cluster to run on. */
  existingClusterId: text.optional(),
  /** The entry of `environments` to run in. Serverless Python, wheel and dbt tasks need one. */
  environmentKey: text.optional(),
  /** The entry of `environmentVariables` to run with. */
  environmentVariablesKey: text.optional(),
  /** What serverless compute must offer. */
  compute: z
    .strictObject({
      /** The GPUs. */
      hardwareAccelerator: oneOf("GPU_1xA10", "GPU_1xH100", "GPU_8xH100", "GPU_8xB300").optional(),
    })
    .optional(),
  /** Libraries for the task's cluster. Only the declared ones are owned. */
  libraries: z.array(librarySpec).optional(),
  /** How often a failed run is tried again, or -1 for without end. Default: 0. */
  maxRetries: z.int().min(-1).optional(),
  /** The least time from the start of a failed run to that of the next. Default: 0. */
  minRetryIntervalMillis: count.optional(),
  /** Also tries again after a timeout. Default: `false`. */
  retryOnTimeout: z.boolean().optional(),
  /** Turns off the retries and tuning of serverless compute. Default: `false`. */
  disableAutoOptimization: z.boolean().optional(),
  /** Keeps the task in the job, and does not run it. Default: `false`. */
  disabled: z.boolean().optional(),
  ...monitoringFields,
  /** Which runs are not reported. */
  notificationSettings: notificationSettings
    .extend({
      /** Reports a failure only once no retry is left. Default: `false`. */
      alertOnLastAttempt: z.boolean().optional(),
    })
    .optional(),
  ...extraField,
});

export const task = innerTask.extend({
  /** Runs a task once for each of some inputs. */
  forEachTask: z
    .strictObject({
      /** A JSON array as text, or a reference to one, such as `{{tasks.list.values.tables}}`. */
      inputs: text,
      /** How many run at once. Default: 1. */
      concurrency: count.min(1).optional(),
      /** The task, in which `{{input}}` stands for the input. */
      task: innerTask,
    })
    .optional(),
});

export type Task = z.infer<typeof task>;

/** The block of a task that says where its code is, if it has one. */
export function codeOf(task: Task): { source?: string } | undefined {
  return task.notebookTask ?? task.sparkPythonTask ?? task.sqlTask?.file ?? task.dbtTask;
}

/** The fields of which a task has one at most. */
export const TASK_CLUSTERS = ["jobClusterKey", "newCluster", "existingClusterId"] as const;

/** A job's clusters are made anew for each run, so no change restarts one. */
export const newClusterRules: RuleTable = rulesUnder("newCluster", {
  ...clusterSpecRules((options) => inPlace({ ...options, reason: "later runs use the new cluster" })),
  numWorkers: inPlace(),
  autoscale: inPlace(),
});

/** A task may depend on both outcomes of one condition, so the outcome is part of a dependency's key. */
export function dependencyKey(dependency: Json): string {
  return [member(dependency, "taskKey"), member(dependency, "outcome")]
    .filter((part) => typeof part === "string")
    .join(":");
}

const innerRules: RuleTable = {
  dependsOn: inPlace({ as: keyedBy(dependencyKey) }),
  description: inPlace({ absent: "" }),
  runIf: inPlace({ absent: "ALL_SUCCESS" }),
  ...taskKindRules,
  ...newClusterRules,
  ...librariesRules(),
  maxRetries: inPlace({ absent: 0 }),
  minRetryIntervalMillis: inPlace({ absent: 0 }),
  retryOnTimeout: inPlace({ absent: false }),
  disableAutoOptimization: inPlace({ absent: false }),
  disabled: inPlace({ absent: false }),
  ...monitoringRules,
};

export const taskRules: RuleTable = {
  ...innerRules,
  "forEachTask.concurrency": inPlace({ absent: 1 }),
  ...rulesUnder("forEachTask.task", innerRules),
};
