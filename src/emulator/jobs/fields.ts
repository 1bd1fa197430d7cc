import _ from "lodash";
import { z } from "zod";
import { Library } from "../compute/library";
import { flag, integer } from "../kernel/fields";

const text = z.string();
const key = text.regex(/^[\w-]{1,100}$/, "expected 1 to 100 letters, digits, hyphens or underscores");
const spec = z.record(text, z.unknown());
const pausable = z.looseObject({ pause_status: z.enum(["PAUSED", "UNPAUSED"]).optional() });
const source = z.enum(["WORKSPACE", "GIT"]).optional();

/** An int64, as a number or as text. */
export const jobId = z
  .union([z.bigint(), z.int(), text.regex(/^\d+$/)], "expected an integer")
  .transform((id) => BigInt(id));

const shared = {
  timeout_seconds: integer(0).optional(),
  email_notifications: z.record(text, z.union([z.array(text), flag])).optional(),
  webhook_notifications: z.record(text, z.array(z.looseObject({ id: text })).max(3)).optional(),
};

const InnerTask = z.looseObject({
  ...shared,
  task_key: key,
  depends_on: z.array(z.looseObject({ task_key: text, outcome: text.optional() })).optional(),
  job_cluster_key: text.optional(),
  environment_key: text.optional(),
  new_cluster: spec.optional(),
  libraries: z.array(Library).optional(),
  max_retries: integer(-1).optional(),
  notebook_task: z.looseObject({ notebook_path: text, source }).optional(),
  spark_python_task: z.looseObject({ python_file: text, source }).optional(),
  spark_jar_task: z.looseObject({}).optional(),
  dbt_task: z.looseObject({ commands: z.array(text), source }).optional(),
  sql_task: z.looseObject({ warehouse_id: text, file: z.looseObject({ path: text, source }).optional() }).optional(),
  run_job_task: z.looseObject({ job_id: jobId }).optional(),
});
export type Task = z.infer<typeof InnerTask>;

const OuterTask = InnerTask.extend({ for_each_task: z.looseObject({ inputs: text, task: InnerTask }).optional() });

const pacing = {
  min_time_between_triggers_seconds: integer(60).optional(),
  wait_after_last_change_seconds: integer(60).optional(),
};

const Trigger = pausable.extend({
  file_arrival: z.looseObject({ ...pacing, url: text.endsWith("/") }).optional(),
  table_update: z
    .looseObject({ ...pacing, table_names: z.array(text), condition: text.optional() })
    .refine(({ table_names, condition }) => table_names.length < 2 || condition, "several tables need a condition")
    .optional(),
});

export const Settings = z.looseObject({
  ...shared,
  name: text.optional(),
  max_concurrent_runs: integer(0, 1000).optional(),
  tags: z
    .record(text, text)
    .refine((tags) => _.size(tags) <= 25, "at most 25 tags are allowed")
    .optional(),
  tasks: z.array(OuterTask).max(1000).optional(),
  job_clusters: z.array(z.looseObject({ job_cluster_key: key, new_cluster: spec.optional() })).optional(),
  environments: z.array(z.looseObject({ environment_key: key, spec: spec.optional() })).optional(),
  parameters: z.array(z.looseObject({ name: text, default: text })).optional(),
  schedule: pausable.extend({ quartz_cron_expression: text, timezone_id: text }).optional(),
  trigger: Trigger.optional(),
  triggers: z.array(Trigger).optional(),
  continuous: pausable.optional(),
  git_source: z.looseObject({ git_url: text, git_provider: text.optional() }).optional(),
  queue: z.looseObject({ enabled: flag }).optional(),
  run_as: z.object({ user_name: text, service_principal_name: text, group_name: text }).partial().optional(),
});
export type Settings = z.infer<typeof Settings>;

/** The tasks, and those inside for-each tasks. */
export function everyTask({ tasks = [] }: Settings): Task[] {
  return tasks.flatMap((task) => (task.for_each_task ? [task, task.for_each_task.task] : [task]));
}
