import _ from "lodash";
import { computeOf } from "../compute/compute";
import { resolveSpec } from "../compute/spec";
import { invalidParameter } from "../kernel/reply";
import type { Wire } from "../kernel/wire";
import type { Workspace } from "../kernel/workspace";
import { everyTask, type Settings, type Task } from "./fields";
import { switches } from "./switches";

function expandCluster(workspace: Workspace, sent: Wire, caller: string): Wire {
  if (sent.autotermination_minutes) throw invalidParameter("Automated clusters do not support autotermination.");
  if (sent.workload_type) throw invalidParameter("Automated clusters do not support workload_type.");
  const { effective, requested } = resolveSpec(computeOf(workspace), sent, { caller, clusterType: "job" });
  if (!workspace.kernel.switches(switches).jobAccessModeKept) return effective;
  return { ...effective, data_security_mode: requested.data_security_mode ?? effective.data_security_mode };
}

function fillTask(workspace: Workspace, task: Task, hasGit: boolean): void {
  _.defaults(task, { run_if: "ALL_SUCCESS", timeout_seconds: 0, email_notifications: {} });
  for (const code of [task.notebook_task, task.spark_python_task, task.sql_task?.file, task.dbt_task]) {
    if (code?.source === "GIT" && !hasGit) {
      throw invalidParameter(`Task ${task.task_key} has source GIT, but the job has no git_source.`);
    }
    if (code) code.source ??= hasGit ? "GIT" : "WORKSPACE";
  }
  if (!workspace.kernel.switches(switches).taskFlagsFilled) return;
  task.retry_on_timeout ??= false;
  if (task.spark_jar_task) task.spark_jar_task.run_as_repl ??= true;
}

/** The settings as they are stored: with the defaults, and with what policies and pools put into their clusters. */
export function expand(workspace: Workspace, sent: Settings, caller: string): Settings {
  const settings = _.defaults(_.cloneDeep(sent), {
    name: "Untitled",
    max_concurrent_runs: 1,
    timeout_seconds: 0,
    email_notifications: {},
    webhook_notifications: {},
  });
  if (!workspace.kernel.switches(switches).defaultQueueHidden) settings.queue ??= { enabled: true };
  for (const start of _.compact([settings.schedule, settings.trigger, settings.continuous])) {
    start.pause_status ??= "UNPAUSED";
  }
  const tasks = everyTask(settings);
  for (const task of tasks) fillTask(workspace, task, settings.git_source !== undefined);
  for (const holder of [...(settings.job_clusters ?? []), ...tasks]) {
    holder.new_cluster &&= expandCluster(workspace, holder.new_cluster, caller);
  }
  return { ...settings, format: "MULTI_TASK" };
}
