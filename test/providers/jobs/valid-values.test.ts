import _ from "lodash";
import { DirectStack, emulated, UNKNOWN } from "../../direct/index.js";
import { etl, SCHEDULE, task, tasksIn } from "./setting.js";

const service = emulated();
const job = () => service.job("etl");
const subscribers = [{ userName: "ada@example.com" }, { destinationId: "d" }];

async function expectAccepted(args) {
  const stack = new DirectStack(service);
  expect((await stack.up(etl(args))).warnings).toEqual([]);
  await stack.expectQuiet(etl(args));
  return stack;
}

test("the newer settings and kinds of task reach the service in its own spelling, and are quiet", async () => {
  const compute = { acceleratorType: "GPU_8xH100", acceleratorCount: 8 };
  await expectAccepted({
    performanceTarget: "COST_OPTIMIZED",
    durationTarget: "4h",
    continuous: { maintenanceWindow: { dayOfWeek: "SUNDAY", startHour: 0, timezoneId: "UTC" } },
    emailNotifications: { onMaintenanceStart: ["ada@example.com"] },
    webhookNotifications: { onMaintenanceComplete: [{ id: "w" }] },
    jobClusters: [{ jobClusterKey: "main", serverlessCompute: { policyId: "p" } }],
    environmentVariables: [{ environmentVariablesKey: "vars", spec: { variables: { logLevel: "" } } }],
    tasks: [
      task("load", { jobClusterKey: "main", environmentVariablesKey: "vars" }),
      { taskKey: "board", dashboardTask: { dashboardId: "b", filters: { byDay: "1" }, subscription: { subscribers } } },
      { taskKey: "alert", alertTask: { alertId: "a", subscribers } },
      { taskKey: "bi", powerBiTask: { tables: [{ name: "t", storageMode: "IMPORT" }] } },
      { taskKey: "train", aiRuntimeTask: { experiment: "e", deployments: [{ compute }] } },
      { taskKey: "novel", extra: { quantum_task: { qubit_count: 2 } } },
    ],
  });
  expect(job().settings).toMatchObject({
    performance_target: "COST_OPTIMIZED",
    continuous: { maintenance_window: { start_hour: 0 } },
    email_notifications: { on_maintenance_start: ["ada@example.com"] },
    job_clusters: [{ serverless_compute: { policy_id: "p" } }],
    environment_variables: [{ spec: { variables: { logLevel: "" } } }],
  });
  expect(tasksIn(job().settings)).toMatchObject({
    board: { dashboard_task: { dashboard_id: "b", filters: { byDay: "1" } } },
    alert: { alert_task: { subscribers: [{ user_name: "ada@example.com" }, { destination_id: "d" }] } },
    bi: { power_bi_task: { tables: [{ storage_mode: "IMPORT" }] } },
    train: { ai_runtime_task: { deployments: [{ compute: { accelerator_count: 8 } }] } },
    novel: { quantum_task: { qubit_count: 2 } },
  });
});

test("a kind of task moves from extra to its own field with no write", async () => {
  const stack = await expectAccepted({ tasks: [{ taskKey: "a", extra: { alert_task: { alert_id: "a" } } }] });
  expect((await stack.up(etl({ tasks: [{ taskKey: "a", alertTask: { alertId: "a" } }] }))).writes).toEqual([]);
});

test("one of several triggers changes, and a pause by hand stays", async () => {
  const at = (hour) => ({ schedule: { ...SCHEDULE, quartzCronExpression: `0 0 ${hour} * * ?` } });
  const stack = await expectAccepted({ triggers: [at(1), at(2)] });
  const [first, second] = job().settings.triggers;
  job().edit({ triggers: [first, { ...second, pause_status: "PAUSED" }] });

  await stack.up(etl({ triggers: [at(1), at(3)] }));
  expect(job().settings.triggers).toMatchObject([
    first,
    { schedule: { quartz_cron_expression: "0 0 3 * * ?" }, pause_status: "PAUSED" },
  ]);
});

test("a task may depend on both outcomes of a condition, and then on one", async () => {
  const on = (...outcomes) => ({
    tasks: [
      { taskKey: "if", conditionTask: { left: "1", op: "EQUAL_TO", right: "1" } },
      task("load", { dependsOn: outcomes.map((outcome) => ({ taskKey: "if", outcome })) }),
    ],
  });
  const stack = await expectAccepted(on("true", "false"));
  expect((await stack.preview(etl(on("true", UNKNOWN)))).changes).toEqual({ etl: "update" });
  await stack.up(etl(on("false")));
  expect(tasksIn(job().settings).load.depends_on).toEqual([{ task_key: "if", outcome: "false" }]);
});

test("a wheel takes named parameters beside an empty list of others", async () => {
  const pythonWheelTask = { packageName: "etl", entryPoint: "main", parameters: [], namedParameters: { a: "1" } };
  await expectAccepted({ tasks: [{ taskKey: "wheel", existingClusterId: "c", pythonWheelTask }] });
  expect(job().settings.tasks[0].python_wheel_task.named_parameters).toEqual({ a: "1" });
});

const serverless = (jobClusterKey) => ({ jobClusterKey, serverlessComputeId: "s" });

test.each([
  ["maxConcurrentRuns, which is above", { maxConcurrentRuns: 1001 }],
  ["above the documented limit of 1000 entries", { tasks: _.times(1001, (index) => task(`t${index}`)) }],
  ["above the documented limit of 100 characters", { tasks: [task("k".repeat(101))] }],
  ["above the documented limit of 3", { webhookNotifications: { onStart: [..."abcd"].map((id) => ({ id })) } }],
  ["more than 25 tags", { tags: _.keyBy(_.times(26, String)) }],
  ["more than one serverless", { jobClusters: [serverless("a"), serverless("b")] }],
  ["does not end in a slash", { trigger: { fileArrival: { url: "/Volumes/a/b/c" } } }],
  ["a time zone that this machine does not know", { schedule: { ...SCHEDULE, timezoneId: "Antarctica/Newbase" } }],
  ["a word that this version does not know", { performanceTarget: "TURBO" }],
])("preview warns, and does not refuse: %s", async (warning, args) => {
  expect((await new DirectStack(service).preview(etl(args))).warnings).toEqual([expect.stringContaining(warning)]);
});
