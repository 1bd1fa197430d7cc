import _ from "lodash";
import type { Program, ResourceOptions, Result } from "../../direct/index.js";

export const RESET = ["POST /api/2.2/jobs/reset"];
export const SPEC = { sparkVersion: "16.4.x-scala2.12", nodeTypeId: "m5d.large", numWorkers: 2 };
export const SCHEDULE = { quartzCronExpression: "0 30 2 * * ?", timezoneId: "UTC" };

export const task = (taskKey: string, more: object = {}) => ({
  taskKey,
  notebookTask: { notebookPath: `/etl/${taskKey}` },
  ...more,
});
export const after = (...keys: string[]) => ({ dependsOn: keys.map((taskKey) => ({ taskKey })) });

/** A program with the one job `etl`. */
export const etl =
  (args: object = {}, options?: ResourceOptions): Program =>
  (declare) =>
    declare("Job", "etl", { tasks: [task("load")], ...args }, options);

/** A chain of tasks, each with a cluster of its own, and a last one that depends on all the others. */
export function manyTasks(count: number, more: object = {}) {
  const keys = _.times(count - 1, (index) => `t${index}`);
  const chain = keys.map((key, index) =>
    task(key, { ...after(...keys.slice(Math.max(0, index - 1), index)), newCluster: SPEC, ...more }),
  );
  return [...chain, task("last", after(...keys))];
}

export const tasksIn = (settings) => _.keyBy(settings.tasks, "task_key");

/** The settings that a deploy wrote. */
export function sentBy({ requests }: Pick<Result, "requests">) {
  const { body } = requests.find(({ write, path }) => write && path.includes("/jobs/"));
  return body.new_settings ?? body;
}
