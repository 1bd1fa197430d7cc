import type { JsonObject } from "../../diff";
import type { JobSettings } from "../../resources/jobs/settings";
import type { Task } from "../../resources/jobs/task";

/** A job's tasks and those inside them, by the words that name each in a message. The values are the job's own objects. */
export function tasksOf({ tasks = [] }: JobSettings): Map<string, Task> {
  const found = new Map<string, Task>();
  for (const task of tasks) {
    found.set(`task "${task.taskKey}"`, task);
    if (task.forEachTask) found.set(`the task inside "${task.taskKey}"`, task.forEachTask.task);
  }
  return found;
}

/** The same for all that can hold a `newCluster`. */
export function clusterHoldersOf(job: JobSettings): Map<string, { newCluster?: JsonObject }> {
  const shared = (job.jobClusters ?? []).map((cluster) => [`job cluster "${cluster.jobClusterKey}"`, cluster] as const);
  return new Map<string, object>([...shared, ...tasksOf(job)]);
}
