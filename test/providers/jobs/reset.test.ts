// A reset replaces all of a job's settings. These tests cover what reads hide, and what others set.
import _ from "lodash";
import { DirectStack, emulated } from "../../direct/index.js";
import { after, etl, RESET, SCHEDULE, sentBy, SPEC, task, tasksIn } from "./setting.js";

const service = emulated();
const job = () => service.job("etl");
const LOAD = { task_key: "load", notebook_task: { notebook_path: "/etl/load" } };
const TABLES = ["main.raw.orders", "main.raw.items"];
const ADOPT = { ifExists: "adopt" };

async function deployed(args = {}) {
  const stack = new DirectStack(service);
  await stack.up(etl(args));
  return stack;
}

describe("the condition of a table trigger, which reads hide", () => {
  const on = (condition) => ({ trigger: { tableUpdate: { tableNames: TABLES, condition } } });

  test("is quiet, is sent with other edits, and can change", async () => {
    const stack = await deployed(on("ALL_UPDATED"));
    expect(job().settings.trigger.table_update).not.toHaveProperty("condition");
    await stack.expectQuiet(etl(on("ALL_UPDATED")));

    expect((await stack.up(etl({ ...on("ALL_UPDATED"), description: "New" }))).writes).toEqual(RESET);
    expect(job().tableCondition).toBe("ALL_UPDATED");
    await stack.up(etl(on("ANY_UPDATED")));
    expect(job().tableCondition).toBe("ANY_UPDATED");
  });

  test("keeps a change by hand through an edit, if the trigger is ignored", async () => {
    const program = (description) => etl({ ...on("ALL_UPDATED"), description }, { ignoreChanges: ["trigger"] });
    const stack = new DirectStack(service);
    await stack.up(program("Old"));
    job().edit({ trigger: { table_update: { table_names: TABLES, condition: "ANY_UPDATED" } } });

    await stack.up(program("New"));
    expect(job()).toMatchObject({ tableCondition: "ANY_UPDATED", settings: { description: "New" } });
  });

  test("stays through an edit if someone else set it", async () => {
    const jobClusters = [{ jobClusterKey: "main", newCluster: SPEC }];
    const stack = await deployed({ tasks: [task("load"), task("sum")], jobClusters, tags: { stage: "prod" } });
    job().edit({ trigger: { table_update: { table_names: TABLES, condition: "ALL_UPDATED" } } });

    const { writes, warnings } = await stack.up(etl({ description: "New" }));
    expect({ writes, warnings }).toEqual({ writes: ["POST /api/2.2/jobs/update"], warnings: [] });
    expect(job()).toMatchObject({ tableCondition: "ALL_UPDATED", settings: { description: "New", tasks: [LOAD] } });
    expect([job().settings.tags, job().settings.job_clusters]).toEqual([undefined, []]);
  });
});

describe("queueing", () => {
  test("stays off when a job from API 2.1 is adopted and edited, until it is declared", async () => {
    service.addJob({ name: "etl", tasks: [LOAD] }, { apiVersion: "2.1" });
    const stack = await deployed(ADOPT);
    expect(job().settings).not.toHaveProperty("queue");

    await stack.up(etl({ ...ADOPT, description: "New" }));
    expect(job()).toMatchObject({ queues: false, settings: { description: "New" } });
    await stack.up(etl({ ...ADOPT, queue: { enabled: true } }));
    expect(job().queues).toBe(true);
  });

  test.each([false, true])("declared as %s is what a job from API 2.1 gets on adoption", async (enabled) => {
    service.addJob({ name: "etl", tasks: [LOAD] }, { apiVersion: "2.1" });
    const { writes } = await new DirectStack(service).up(etl({ ...ADOPT, queue: { enabled } }));
    expect([writes, job().queues]).toEqual([enabled ? RESET : [], enabled]);
  });

  test("stays on for a new job, also where reads hide the default", async () => {
    service.switches.defaultQueueHidden = true;
    const stack = await deployed();
    await stack.up(etl({ description: "New" }));
    expect(job().queues).toBe(true);
  });
});

describe("once runAs is removed", () => {
  const runAs = { userName: "ada@example.com" };

  test.each([false, true])("the job runs as its owner, and not as its creator (hidden: %s)", async (runAsHidden) => {
    service.switches.runAsHidden = runAsHidden;
    service.addUser("olga@example.com");
    const stack = await deployed({ runAs });
    job().transferTo("olga@example.com");

    expect((await stack.up(etl())).warnings).toEqual([]);
    expect(job().runAs).toBe("olga@example.com");
    await stack.expectQuiet(etl());
  });

  test.each([false, true])("a failed write is made up for, though reads hide runAs (refresh: %s)", async (refresh) => {
    service.switches.runAsHidden = true;
    const stack = await deployed({ runAs });
    service.inject({ path: /jobs\/reset/, fault: { status: 400 } });
    await stack.failing.up(etl());

    await stack.up(etl(), { refresh });
    expect(job().runAs).toBe("deployer@example.com");
    await stack.expectQuiet(etl());
  });

  test("a job that already runs as its owner gives no warning", async () => {
    const stack = await deployed({ runAs: { userName: "deployer@example.com" } });
    expect((await stack.up(etl())).warnings).toEqual([]);
  });

  test("a job whose owner has left keeps its identity, with a warning", async () => {
    const olga = service.addUser("olga@example.com");
    const stack = await deployed({ runAs });
    job().transferTo("olga@example.com");
    olga.delete();

    expect((await stack.up(etl())).warnings).toEqual([expect.stringContaining("has no owner")]);
    expect(job().runAs).toBe("ada@example.com");
  });

  test("the job runs as its creator in a workspace with no access control", async () => {
    const stack = await deployed({ runAs });
    service.inject({ path: /permissions/, fault: { status: 400, code: "FEATURE_DISABLED" } });
    await stack.up(etl());
    expect(job().runAs).toBe("deployer@example.com");
  });
});

test.each([false, true])("an application id as runAs.userName is one identity (hidden: %s)", async (runAsHidden) => {
  const id = "0a1b2c3d-0000-4000-8000-0123456789ab";
  service.switches.runAsHidden = runAsHidden;
  const stack = await deployed({ runAs: { userName: id } });
  job().edit({ run_as: { user_name: undefined, service_principal_name: id } });
  await stack.expectQuiet(etl({ runAs: { userName: id } }));

  await stack.up(etl({ runAs: { servicePrincipalName: id } }));
  await stack.expectQuiet(etl({ runAs: { servicePrincipalName: id } }));
  expect(job().runAs).toBe(id);
});

test("dropping a value that the service fills in again is not a failed removal", async () => {
  const tasks = [{ taskKey: "load", notebookTask: { notebookPath: "/etl/load", source: "WORKSPACE" } }];
  const stack = await deployed({ tasks, schedule: { ...SCHEDULE, pauseStatus: "UNPAUSED" } });
  expect((await stack.up(etl({ schedule: SCHEDULE }))).warnings).toEqual([]);
});

test("an undeclared source is sent back while the job stays in Git", async () => {
  const gitSource = { gitUrl: "https://example.com/etl.git", gitProvider: "gitHub", gitBranch: "main" };
  const args = { gitSource, tasks: [{ taskKey: "run", newCluster: SPEC, sparkPythonTask: { pythonFile: "f.py" } }] };
  const stack = await deployed(args);
  expect(sentBy(await stack.up(etl({ ...args, description: "New" }))).tasks[0].spark_python_task.source).toBe("GIT");
});

test("what others set inside the entries of lists stays, whether or not the library knows it", async () => {
  const alert = { alertId: "a", subscriptions: [{ userName: "us@example.com" }] };
  const args = {
    tasks: [
      task("load", { libraries: [{ pypi: { package: "polars" } }] }),
      { taskKey: "check", ...after("load"), sqlTask: { warehouseId: "w", alert } },
    ],
    jobClusters: [{ jobClusterKey: "main", newCluster: SPEC }],
    environments: [{ environmentKey: "py", spec: { environmentVersion: "3" } }],
    parameters: [{ name: "day", default: "" }],
    webhookNotifications: { onFailure: [{ id: "w1" }] },
    health: { rules: [{ metric: "RUN_DURATION_SECONDS", op: "GREATER_THAN", value: 60 }] },
    extra: { triggers: [{ periodic: { interval: 1, unit: "DAYS" } }] },
  };
  const stack = await deployed(args);
  const theirs = _.cloneDeep(job().settings);
  const { load, check } = tasksIn(theirs);
  const entries = [load, load.notebook_task, check.depends_on[0], check.sql_task.alert.subscriptions[0], theirs.queue];
  const lists = [theirs.job_clusters, theirs.environments, theirs.parameters, theirs.health.rules, theirs.triggers];
  for (const entry of [...entries, ...lists.flat(), ...theirs.webhook_notifications.on_failure]) entry.novel = "x";
  load.notify_per_task = true;
  check.sql_task.alert.subscriptions.push({ destination_id: "d" });
  theirs.environments[0].spec.dependencies = ["numpy"];
  theirs.email_notifications = { on_novel_event: ["them@example.com"], no_alert_for_skipped_runs: true };
  theirs.triggers = [{ ...theirs.triggers[0], pause_status: "PAUSED" }, { file_arrival: { url: "/Volumes/a/b/c/" } }];
  job().edit(theirs);
  const before = job().settings;

  await stack.expectQuiet(etl(args));
  await stack.up(etl({ ...args, description: "New" }));
  const sorted = (settings) => ({ ...settings, tasks: tasksIn(settings) });
  expect(sorted(job().settings)).toEqual(sorted({ ...before, description: "New" }));
});

test("a declared kind of cluster, base of an environment or outcome wins over a hand-made one", async () => {
  const args = {
    jobClusters: [{ jobClusterKey: "main", newCluster: SPEC }],
    environments: [{ environmentKey: "py", spec: { environmentVersion: "3" } }],
    tasks: [
      { taskKey: "if", conditionTask: { left: "1", op: "EQUAL_TO", right: "1" } },
      task("load", { dependsOn: [{ taskKey: "if", outcome: "true" }] }),
    ],
  };
  const stack = await deployed(args);
  const before = job().settings;
  job().edit({
    job_clusters: [{ job_cluster_key: "main", serverless_compute_id: "s" }],
    environments: [{ environment_key: "py", spec: { base_environment: "/Workspace/env.yaml" } }],
  });
  job().editTask("load", { depends_on: [{ task_key: "if", outcome: "false" }] });

  await stack.up(etl(args), { refresh: true });
  expect(_.pick(job().settings, "job_clusters", "environments")).toEqual(
    _.pick(before, "job_clusters", "environments"),
  );
  expect(tasksIn(job().settings)).toEqual(tasksIn(before));
});
