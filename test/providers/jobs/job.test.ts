import _ from "lodash";
import { DirectStack, emulated } from "../../direct/index.js";
import { after, etl, RESET, SCHEDULE, sentBy, SPEC, task, tasksIn } from "./setting.js";

const service = emulated();
const job = () => service.job("etl");
const GIT = { gitUrl: "https://example.com/etl.git", gitProvider: "gitHub", gitBranch: "main" };
const ROBOT = "6f1c0b1e-8a53-4d0c-9a53-0e3f6d1c2b7a";

async function deployed(args = {}) {
  const stack = new DirectStack(service);
  await stack.up(etl(args));
  return stack;
}

test("tasks, dependencies and webhooks that come back in another order are not changes", async () => {
  service.switches.jobListsReordered = true;
  const keys = ["a", "b", "c", "d", "e"];
  const webhookNotifications = { onFailure: [{ id: "w1" }, { id: "w2" }, { id: "w3" }] };
  const inner = task("each", { webhookNotifications, ...after(...keys) });
  const args = {
    tasks: [
      ...keys.map((key) => task(key)),
      task("sum", { webhookNotifications, ...after(...keys) }),
      { taskKey: "loop", forEachTask: { inputs: "[1, 2]", task: inner } },
    ],
    jobClusters: keys.map((jobClusterKey) => ({ jobClusterKey, newCluster: SPEC })),
    environments: keys.map((environmentKey) => ({ environmentKey, spec: { environmentVersion: "3" } })),
    parameters: keys.map((name) => ({ name, default: "" })),
    webhookNotifications,
  };
  const stack = await deployed(args);

  const { settings } = job();
  expect(Object.keys(tasksIn(settings))).not.toEqual(_.map(args.tasks, "taskKey"));
  expect(_.map(tasksIn(settings).sum.depends_on, "task_key")).not.toEqual(keys);
  expect(settings.webhook_notifications.on_failure).not.toEqual(webhookNotifications.onFailure);
  await stack.expectQuiet(etl(args));
  await stack.expectQuiet(etl({ ...args, tasks: args.tasks.toReversed() }));
});

test("every kind of task reaches the service in its own spelling, on serverless compute, and is quiet", async () => {
  Object.assign(service.switches, { taskFlagsFilled: true, defaultQueueHidden: true });
  const environmentKey = "default";
  const args = {
    environments: [{ environmentKey, spec: { environmentVersion: "3", dependencies: ["polars"] } }],
    queue: { enabled: true },
    tasks: [
      { taskKey: "notebook", notebookTask: { notebookPath: "/n", baseParameters: { runDate: "", run_id: "1" } } },
      { taskKey: "file", environmentKey, sparkPythonTask: { pythonFile: "/f.py", parameters: ["-v", "-v"] } },
      { taskKey: "wheel", environmentKey, pythonWheelTask: { packageName: "etl", entryPoint: "main" } },
      { taskKey: "jar", environmentKey, sparkJarTask: { mainClassName: "etl.Main" } },
      { taskKey: "sql", sqlTask: { warehouseId: "w", file: { path: "/q.sql" } } },
      { taskKey: "dbt", environmentKey, dbtTask: { commands: ["dbt run"] } },
      { taskKey: "pipeline", pipelineTask: { pipelineId: "p", fullRefresh: false } },
      { taskKey: "job", runJobTask: { jobId: 7 } },
      { taskKey: "if", conditionTask: { left: "1", op: "EQUAL_TO", right: "1" } },
      {
        taskKey: "loop",
        dependsOn: [{ taskKey: "if", outcome: "true" }],
        forEachTask: { inputs: "[]", task: task("in") },
      },
      { taskKey: "novel", extra: { dashboard_task: { dashboard_id: "d" } } },
    ],
  };
  const stack = await deployed(args);
  expect(tasksIn(job().settings)).toMatchObject({
    notebook: { notebook_task: { base_parameters: { runDate: "", run_id: "1" }, source: "WORKSPACE" } },
    file: { spark_python_task: { python_file: "/f.py", parameters: ["-v", "-v"] } },
    wheel: { python_wheel_task: { package_name: "etl", entry_point: "main" } },
    jar: { spark_jar_task: { main_class_name: "etl.Main" } },
    sql: { sql_task: { warehouse_id: "w" } },
    dbt: { dbt_task: { commands: ["dbt run"] } },
    pipeline: { pipeline_task: { pipeline_id: "p", full_refresh: false } },
    job: { run_job_task: { job_id: 7 } },
    if: { condition_task: { op: "EQUAL_TO" } },
    loop: { for_each_task: { task: { notebook_task: { notebook_path: "/etl/in" } } } },
    novel: { dashboard_task: { dashboard_id: "d" } },
  });
  await stack.expectQuiet(etl(args));
});

test("zero concurrent runs and a disabled queue are sent in an edit, and in every later one", async () => {
  const zeros = { maxConcurrentRuns: 0, queue: { enabled: false } };
  const sent = { max_concurrent_runs: 0, queue: { enabled: false } };
  const stack = await deployed();
  expect(sentBy(await stack.up(etl(zeros)))).toMatchObject(sent);
  await stack.expectQuiet(etl(zeros));
  expect(sentBy(await stack.up(etl({ ...zeros, description: "New" })))).toMatchObject(sent);

  await stack.up(etl());
  expect(job().settings).toMatchObject({ max_concurrent_runs: 1, queue: { enabled: true } });
});

test("a schedule that was paused by hand stays paused, unless the program says otherwise", async () => {
  const stack = await deployed({ schedule: SCHEDULE });
  job().edit({ schedule: { pause_status: "PAUSED" } });
  await stack.expectQuiet(etl({ schedule: SCHEDULE }));

  const { writes } = await stack.up(etl({ schedule: SCHEDULE, tasks: [task("load", { maxRetries: 3 })] }));
  expect(writes).toEqual(RESET);
  expect(job().settings).toMatchObject({ schedule: { pause_status: "PAUSED" }, tasks: [{ max_retries: 3 }] });

  await stack.up(etl({ schedule: { ...SCHEDULE, pauseStatus: "UNPAUSED" } }));
  expect(job().settings.schedule.pause_status).toBe("UNPAUSED");
  await stack.up(etl());
  expect(job().settings).not.toHaveProperty("schedule");
});

test("an empty continuous block is sent, and put back once someone removes it", async () => {
  const stack = await deployed({ continuous: {} });
  await stack.expectQuiet(etl({ continuous: {} }));
  job().edit({ continuous: null });
  const { warnings } = await stack.up(etl({ continuous: {} }), { refresh: true });
  expect(warnings).toEqual([expect.stringContaining("has drifted: continuous.")]);
  expect(job().settings.continuous).toEqual({ pause_status: "UNPAUSED" });
});

test("a declared field wins over a hand-made one that it excludes", async () => {
  const args = {
    schedule: SCHEDULE,
    gitSource: GIT,
    jobClusters: [{ jobClusterKey: "main", newCluster: SPEC }],
    tasks: [task("load", { jobClusterKey: "main" })],
  };
  const stack = await deployed(args);
  const before = job().settings;
  job().edit({ schedule: null, continuous: {}, git_source: { git_branch: null, git_tag: "v1" } });
  job().editTask("load", {
    job_cluster_key: null,
    existing_cluster_id: "0101-000000-abcdefgh",
    notebook_task: null,
    spark_python_task: { python_file: "f.py" },
  });

  const { warnings, writes } = await stack.up(etl(args), { refresh: true });
  expect({ warnings, writes }).toEqual({
    warnings: [expect.stringContaining("tasks.load.jobClusterKey")],
    writes: RESET,
  });
  expect(job().settings).toEqual(before);
});

test("an undeclared source follows the job into Git and back", async () => {
  const tasks = [task("load"), { taskKey: "pinned", notebookTask: { notebookPath: "/p", source: "WORKSPACE" } }];
  const sources = () => _.mapValues(tasksIn(job().settings), "notebook_task.source");
  const stack = await deployed({ tasks });
  await stack.up(etl({ tasks, gitSource: GIT }));
  expect(sources()).toEqual({ load: "GIT", pinned: "WORKSPACE" });
  await stack.up(etl({ tasks }));
  expect(sources()).toEqual({ load: "WORKSPACE", pinned: "WORKSPACE" });
});

test.each([false, true])("runAs changes, drifts and goes back to the owner (hidden: %s)", async (runAsHidden) => {
  service.switches.runAsHidden = runAsHidden;
  const stack = new DirectStack(service);
  for (const runAs of [{ userName: "ada@example.com" }, { groupName: "data" }, { servicePrincipalName: ROBOT }]) {
    await stack.up(etl({ runAs }));
    expect(job().runAs).toBe(Object.values(runAs)[0]);
    await stack.expectQuiet(etl({ runAs }));
  }
  job().edit({ run_as: { service_principal_name: null, user_name: "eve@example.com" } });
  await stack.up(etl({ runAs: { servicePrincipalName: ROBOT } }), { refresh: true });
  expect(job().runAs).toBe(ROBOT);

  await stack.up(etl());
  expect(job().runAs).toBe("deployer@example.com");
  job().edit({ run_as: { user_name: "eve@example.com" } });
  await stack.up(etl({ description: "New" }));
  expect(job().runAs).toBe("eve@example.com");
});

test("a job id keeps all its digits, and is the same as a number and as text", async () => {
  service.switches.longJobIds = true;
  const { id } = service.addJob({ name: "other" });
  const calling = (jobId) => ({ tasks: [{ taskKey: "call", runJobTask: { jobId } }] });
  const stack = await deployed(calling(id));
  expect(stack.resource("etl").id).toBe(job().id);
  expect(String(job().settings.tasks[0].run_job_task.job_id)).toBe(id);
  await stack.expectQuiet(etl(calling(id)));

  expect(sentBy(await stack.up(etl(calling("42")))).tasks[0].run_job_task).toEqual({ job_id: 42 });
  await stack.expectQuiet(etl(calling(42)));
  await stack.destroy();
  expect(_.map(service.jobs(), "id")).toEqual([id]);
});

describe("what others added", () => {
  test("stays through an edit: recipients, libraries, parameters and settings that the library does not know", async () => {
    const mine = { emailNotifications: { onFailure: ["us@example.com"] }, parameters: [{ name: "a", default: "1" }] };
    const stack = await deployed({ ...mine, tasks: [task("load", { libraries: [{ whl: "/a.whl" }] })] });
    job().edit({
      email_notifications: { on_failure: ["us@example.com", "them@example.com"] },
      parameters: [...mine.parameters, { name: "b", default: "2" }],
      parent_path: "/Shared",
    });
    job().editTask("load", {
      libraries: [{ whl: "/a.whl" }, { whl: "/b.whl" }],
      compute: { hardware_accelerator: "x" },
    });

    await stack.up(etl());
    expect(job().settings).toMatchObject({
      email_notifications: { on_failure: ["them@example.com"] },
      parameters: [{ name: "b" }],
      parent_path: "/Shared",
      tasks: [{ libraries: [{ whl: "/b.whl" }], compute: { hardware_accelerator: "x" } }],
    });
  });

  test("is not left without a task that it depends on", async () => {
    const stack = await deployed({ tasks: [task("load"), task("sum")] });
    job().editTask("audit", { depends_on: [{ task_key: "sum" }], notebook_task: { notebook_path: "/audit" } });
    const { errors, writes } = await stack.failing.up(etl());
    expect(errors).toEqual([expect.stringContaining('remove task "sum", and someone else has made task "audit" rely')]);
    expect(writes).toEqual([]);

    const { warnings } = await stack.up(etl({ exclusive: true }));
    expect(warnings).toEqual([
      expect.stringContaining("may remove tasks"),
      expect.stringContaining("removed tasks.audit, which someone else had added"),
    ]);
    expect(Object.keys(tasksIn(job().settings))).toEqual(["load"]);
  });
});

test("a namesake is in the way, one in another case is not, and adopting a match writes nothing", async () => {
  service.addJob({ name: "ETL" });
  const { id } = service.addJob({
    name: "etl",
    tasks: [{ task_key: "load", notebook_task: { notebook_path: "/etl/load" } }],
  });
  const stack = new DirectStack(service);
  expect((await stack.failing.up(etl())).errors).toEqual([expect.stringContaining(`exists (${id})`)]);
  expect((await stack.up(etl({ ifExists: "adopt" }))).writes).toEqual([]);
  expect(stack.resource("etl").id).toBe(id);
});

test.each([false, true])("a job that was deleted by hand comes back after a refresh (404: %s)", async (is404) => {
  service.switches.missingJobIs404 = is404;
  const stack = await deployed();
  job().delete();
  expect((await stack.up(etl(), { refresh: true })).writes).toEqual(["POST /api/2.2/jobs/create"]);
});

test("a job that may not be read is not taken for deleted", async () => {
  const stack = await deployed();
  service.inject({ path: "/api/2.2/jobs/get", fault: { status: 403 } });
  await stack.failing.refresh();
  expect(stack.resource("etl").id).toBe(job().id);
});
