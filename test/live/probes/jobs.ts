import _ from "lodash";
import { Jobs } from "../../../src/api/jobs/jobs.js";
import { type Bench, cannotTell, either, listIn, type Probes, refused } from "./probe.js";

const PARAMETERS = ["d", "a", "c", "e", "b"];

/** A job with no schedule, which never runs. */
async function addJob(bench: Bench) {
  const { workspace, offerings } = bench;
  const me = await workspace.me();
  const new_cluster = {
    spark_version: offerings.sparkVersion,
    node_type_id: offerings.nodeTypeId,
    num_workers: 1,
    data_security_mode: "DATA_SECURITY_MODE_AUTO",
  };
  const name = bench.newName();
  const job_id = await new Jobs(workspace.http).create({
    name,
    tasks: [{ task_key: "probe", new_cluster, notebook_task: { notebook_path: `${await workspace.home()}/none` } }],
    parameters: PARAMETERS.map((name) => ({ name, default: name })),
    run_as: { [me.includes("@") ? "user_name" : "service_principal_name"]: me },
  });
  const read = () => workspace.get("2.2/jobs/get", { job_id });
  return { id: job_id, name, read, settings: (await read()).settings };
}

export async function deletedJob(bench: Bench, before?: (id: string) => Promise<unknown>) {
  const job = await addJob(bench);
  await before?.(job.id);
  await new Jobs(bench.workspace.http).remove(job.id);
  return job;
}

const has = async (bench: Bench, path: string) => _.has((await bench.once(addJob)).settings, path);

/** The paths of the fields in a value, at any depth. The entries of a list share one path. */
function fieldsIn(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(fieldsIn);
  if (!_.isObject(value)) return [];
  return Object.entries(value).flatMap(([key, item]) => [key, ...fieldsIn(item).map((path) => `${key}.${path}`)]);
}

export const jobProbes: Probes = {
  missingJobIs404: async (bench) =>
    either((await refused((await deletedJob(bench)).read())).status, { on: 404, off: 400 }),
  longJobIds: async (bench) => !Number.isSafeInteger(Number((await bench.once(addJob)).id)),
  jobListsReordered: async (bench) =>
    !_.isEqual(_.map(listIn((await bench.once(addJob)).settings, "parameters"), "name"), PARAMETERS),
  async jobListOmitsFields(bench) {
    const { name, settings } = await bench.once(addJob);
    const [listed] = listIn(await bench.workspace.get("2.2/jobs/list", { name, expand_tasks: true }), "jobs");
    if (!listed) return cannotTell("The list does not show the new job yet.");
    return _.difference(fieldsIn(settings), fieldsIn(listed.settings)).length > 0;
  },
  defaultQueueHidden: async (bench) => !(await has(bench, "queue")),
  runAsHidden: async (bench) => !(await has(bench, "run_as")),
  taskFlagsFilled: (bench) => has(bench, "tasks[0].retry_on_timeout"),
  jobAccessModeKept: async (bench) =>
    _.get((await bench.once(addJob)).settings, "tasks[0].new_cluster.data_security_mode") === "DATA_SECURITY_MODE_AUTO",
};
