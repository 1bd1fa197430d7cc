import _ from "lodash";
import { emulated, invalid, OK, SPEC } from "../client";

const task = (task_key, more = {}) => ({ task_key, notebook_task: { notebook_path: "/n" }, ...more });
const after = (task_key) => ({ depends_on: [{ task_key }] });

async function jobsApi(options = {}) {
  const { emulator, call } = await emulated(options);
  const get = (name, query = {}) => call(`/api/2.2/jobs/${name}?${new URLSearchParams(query)}`);
  const post = (name, body) =>
    call(`/api/2.2/jobs/${name}`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    });
  const create = async (settings) => (await post("create", settings)).body.job_id;
  const read = async (job_id) => (await get("get", { job_id })).body;
  return { emulator, get, post, create, read };
}

test("a job is read with its defaults filled in", async () => {
  const { create, read } = await jobsApi();
  expect((await read(await create({ tasks: [task("a")], continuous: {}, tags: {} }))).settings).toEqual({
    name: "Untitled",
    format: "MULTI_TASK",
    max_concurrent_runs: 1,
    timeout_seconds: 0,
    queue: { enabled: true },
    continuous: { pause_status: "UNPAUSED" },
    email_notifications: {},
    webhook_notifications: {},
    tasks: [
      {
        task_key: "a",
        notebook_task: { notebook_path: "/n", source: "WORKSPACE" },
        run_if: "ALL_SUCCESS",
        timeout_seconds: 0,
        email_notifications: {},
      },
    ],
  });
});

test("a policy is checked and expanded into the stored job, and the flag for its defaults is lost", async () => {
  const { emulator, create, post, read } = await jobsApi();
  const definition = {
    "custom_tags.team": { type: "fixed", value: "data" },
    cluster_type: { type: "fixed", value: "job" },
  };
  const spec = {
    ...SPEC,
    policy_id: emulator.addPolicy({ name: "p", definition }).id,
    apply_policy_default_values: true,
  };
  const [{ new_cluster }] = (await read(await create({ tasks: [task("a", { new_cluster: spec })] }))).settings.tasks;
  expect(new_cluster.custom_tags).toEqual({ team: "data" });
  expect(new_cluster).not.toHaveProperty("apply_policy_default_values");
  const tasks = [task("a", { new_cluster: { ...spec, custom_tags: { team: "x" } } })];
  expect(await post("create", { tasks })).toEqual(invalid("Validation failed for custom_tags, team must be data"));
});

test("long lists come 100 to a page, and a list of jobs cuts them short", async () => {
  const { create, get } = await jobsApi();
  const job_id = await create({ name: "Big", tasks: _.times(130, (index) => task(`t${index}`)) });
  await create({ name: "other" });
  const first = (await get("get", { job_id })).body;
  const second = (await get("get", { job_id, page_token: first.next_page_token })).body;
  expect([first.settings.tasks.length, second.settings.tasks.length, second.next_page_token]).toEqual([
    100,
    30,
    undefined,
  ]);

  const { jobs } = (await get("list", { name: "big", expand_tasks: true })).body;
  expect(jobs).toMatchObject([{ job_id, has_more: true, settings: { tasks: first.settings.tasks } }]);
  const page = (await get("list", { limit: 1 })).body;
  expect((await get("list", { limit: 1, page_token: page.next_page_token })).body.jobs[0].settings).not.toHaveProperty(
    "tasks",
  );
});

test("a reset replaces all but the identity, and an update merges tasks by key", async () => {
  const { create, post, read } = await jobsApi();
  const job_id = await create({ description: "Old", run_as: { user_name: "ada@example.com" } });
  await post("reset", { job_id, new_settings: { tags: { a: "b" }, tasks: [task("a"), task("b"), task("c")] } });
  const update = { new_settings: { tasks: [task("a", { max_retries: 1 })] }, fields_to_remove: ["tags", "tasks/b"] };
  expect(await post("update", { job_id, ...update })).toEqual(OK);

  const { settings, run_as_user_name } = await read(job_id);
  expect([run_as_user_name, settings.description, settings.tags]).toEqual(["ada@example.com", undefined, undefined]);
  expect(_.mapValues(_.keyBy(settings.tasks, "task_key"), "max_retries")).toStrictEqual({ a: 1, c: undefined });
});

test("a deleted job gives 400", async () => {
  const { create, get, post } = await jobsApi();
  const job_id = await create({});
  expect(await post("delete", { job_id })).toEqual(OK);
  expect(await get("get", { job_id })).toEqual(invalid(`Job ${job_id} does not exist.`));
});

test("calls past the limit get 429 until the next second", async () => {
  const { emulator, post } = await jobsApi({ switches: { jobCallsLimited: true } });
  const answers = await Promise.all(_.times(25, () => post("create", {})));
  expect(_.countBy(answers, "status")).toEqual({ 200: 20, 429: 5 });
  emulator.clock.advance(1000);
  expect((await post("create", {})).status).toBe(200);
});

test.each([
  ["Duplicate task_key", { tasks: [task("a"), task("a")] }],
  ["Dependency 'b'", { tasks: [task("a", after("b"))] }],
  ["form a cycle", { tasks: [task("a", after("b")), task("b", after("a"))] }],
  ["Job cluster 'main'", { tasks: [task("a", { job_cluster_key: "main" })] }],
  ["Only one of notebook_task, pipeline_task", { tasks: [task("a", { pipeline_task: {} })] }],
  ["do not support autotermination", { tasks: [task("a", { new_cluster: { ...SPEC, autotermination_minutes: 10 } })] }],
  ["Invalid quartz_cron_expression", { schedule: { quartz_cron_expression: "0 30 2 * * *", timezone_id: "UTC" } }],
  ["git_source.git_provider must be one of", { git_source: { git_url: "u", git_branch: "main" } }],
  ["Invalid value for tasks", { tasks: _.times(1001, (index) => task(`t${index}`)) }],
])("settings are refused: %s", async (message, settings) => {
  expect(await (await jobsApi()).post("create", settings)).toEqual(invalid(message));
});
