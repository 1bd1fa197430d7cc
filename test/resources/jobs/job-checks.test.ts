import { UNKNOWN } from "../../../src/diff/index.js";
import { faultsIn } from "../../../src/resources/core/index.js";
import { jobDefinition } from "../../../src/resources/jobs/job.js";
import { after, manyTasks, SCHEDULE, SPEC, task } from "../../providers/jobs/setting.js";

const faults = (args) => faultsIn(jobDefinition, JSON.parse(JSON.stringify(args)));
const one = (more) => ({ tasks: [task("load", more)] });
const main = { jobClusterKey: "main", newCluster: SPEC };
const health = { rules: [60, 120].map((value) => ({ metric: "RUN_DURATION_SECONDS", op: "GREATER_THAN", value })) };
const loop = (inner) => ({ tasks: [{ taskKey: "loop", forEachTask: { inputs: "[]", task: task("in", inner) } }] });

test.each(
  [
    [
      { tasks: [task("load"), task("sum"), task("load")] },
      'tasks[2] (taskKey "load") has the same taskKey as entry 0. Change it, or remove one of the two.',
    ],
    [
      { tasks: [task("load"), task("sum", after("laod"))] },
      'tasks[1].dependsOn[0] (taskKey "sum") names "laod", which is not in tasks. Add it there, or did you mean "load"?',
    ],
    [
      { tasks: [task("in", after("a")), task("a", after("c")), task("b", after("a")), task("c", after("b"))] },
      'tasks has a cycle: "a" depends on "c", which depends on "b", which depends on "a". Remove one of these dependencies.',
    ],
    [{ health }, "health.rules[1] has the same metric as entry 0."],
    [one({ health }), 'tasks[0].health.rules[1] (taskKey "load") has the same metric as entry 0.'],
    [one(after("load")), 'tasks has a cycle: "load" depends on "load".'],
    [
      { ...one({ jobClusterKey: "mian" }), jobClusters: [main] },
      'tasks[0].jobClusterKey (taskKey "load") names "mian", which is not in jobClusters. Add it there, or did you mean "main"?',
    ],
    [
      loop({ jobClusterKey: "main" }),
      'tasks[0].forEachTask.task.jobClusterKey (taskKey "loop") names "main", which is not',
    ],
    [one({ environmentKey: "py" }), '(taskKey "load") names "py", which is not in environments. Add it there.'],
    [
      one({ pipelineTask: { pipelineId: "p" } }),
      'tasks[0] (taskKey "load") has notebookTask and pipelineTask, which exclude each other. Keep one.',
    ],
    [one({ extra: { quantum_task: {} } }), '(taskKey "load") has notebookTask and quantum_task, which exclude'],
    [one({ notebookTask: undefined }), 'tasks[0] (taskKey "load") has nothing to run.'],
    [one({ notebookTask: {} }), 'tasks[0].notebookTask.notebookPath (taskKey "load") is required.'],
    [one({ newCluster: SPEC, existingClusterId: "c" }), "has newCluster and existingClusterId, which exclude"],
    [
      one({ notebookTask: undefined, sparkPythonTask: { pythonFile: "/f.py" } }),
      "needs an environment. Set environmentKey",
    ],
    [one({ notebookTask: undefined, sqlTask: { warehouseId: "w" } }), "needs one of query, file, alert or dashboard."],
    [one({ notebookTask: { notebookPath: "n", source: "GIT" } }), "and the job has no gitSource."],
    [one({ taskKey: "load data" }), "must be 1 to 100 letters, digits, hyphens or underscores."],
    [one({ dependsOns: [] }), '(taskKey "load") is not an argument. Did you mean dependsOn?'],
    [one({ newCluster: { ...SPEC, polcy: "p" } }), "Did you mean policy?"],
    [
      loop({ newCluster: { ...SPEC, numWorkers: undefined } }),
      'forEachTask.task.newCluster (taskKey "loop") has no size.',
    ],
    [loop({ forEachTask: {} }), "For-each tasks do not nest."],
    [
      { jobClusters: [{ ...main, newCluster: { ...SPEC, autoterminationMinutes: 10 } }] },
      `(jobClusterKey "main") is not an argument. Remove it: a job's cluster stops when its tasks end.`,
    ],
    [{ jobClusters: [{ ...main, newCluster: { ...SPEC, instancePoolId: "p" } }] }, "has instancePoolId and nodeTypeId"],
    [{ jobClusters: [main, main] }, "has the same jobClusterKey as entry 0."],
    [{ notebookTask: { notebookPath: "/n" } }, "notebookTask is not an argument. It belongs in an entry of tasks."],
    [
      { schedule: { ...SCHEDULE, quartzCronExpression: "30 2 * * 1-5" } },
      'schedule.quartzCronExpression has five fields, and Quartz needs six, the seconds first. Write "0 30 2 ? * MON-FRI".',
    ],
    [{ schedule: { ...SCHEDULE, timezoneId: "Europe/Pariss" } }, "schedule.timezoneId is not a time zone."],
    [{ schedule: SCHEDULE, continuous: {} }, "it has schedule and continuous, which exclude each other."],
    [{ gitSource: { gitUrl: "u", gitProvider: "gitHub" } }, "gitSource needs one of gitBranch, gitTag or gitCommit."],
    [{ runAs: {} }, "runAs needs one of userName, servicePrincipalName or groupName."],
    [{ jobClusters: [{ jobClusterKey: "main" }] }, "needs one of newCluster, serverlessCompute or serverlessComputeId"],
    [one({ environmentVariablesKey: "vars" }), 'names "vars", which is not in environmentVariables.'],
    [{ tasks: [task("a"), task("b", after("a", "a"))] }, "has the same taskKey as entry 0."],
    [
      { triggers: [{ schedule: { ...SCHEDULE, quartzCronExpression: "0 0 0 30 2 ?" } }] },
      "triggers[0].schedule.quartzCronExpression never fires",
    ],
  ].map(([args, message]) => ({ args, message })),
)("$message", ({ args, message }) => {
  expect(faults(args)).toEqual([expect.stringContaining(message)]);
});

test("an unknown value is not a fault, and hides none in other tasks", () => {
  expect(faults({ tasks: [task(UNKNOWN), UNKNOWN, task("sum", after("load", UNKNOWN))] })).toEqual([]);
  expect(faults({ ...one({ jobClusterKey: "main" }), jobClusters: UNKNOWN })).toEqual([]);
  expect(
    faults({ tasks: [task("a", { notebookTask: UNKNOWN, ...after(UNKNOWN, "b") }), task("b", after("a"))] }),
  ).toEqual([expect.stringContaining('has a cycle: "a" depends on "b"')]);
});

test.each([
  ["a kind of task", one({ notebookTask: undefined, extra: { workload: {} } })],
  ["a kind of SQL task", one({ notebookTask: undefined, sqlTask: { warehouseId: "w", extra: { script: {} } } })],
  ["compute", one({ notebookTask: undefined, dbtTask: { commands: ["dbt run"] }, extra: { compute_key: "c" } })],
  ["a kind of job cluster", { jobClusters: [{ jobClusterKey: "main", extra: { reserved_compute_id: "r" } }] }],
  ["a Git reference", { gitSource: { gitUrl: "u", gitProvider: "gitHub", extra: { git_ref: "r" } } }],
  ["an identity", { extra: { run_as: { role_name: "r" } } }],
])("extra can give %s that the library does not know", (_case, args) => expect(faults(args)).toEqual([]));

test("a job with as many tasks as the service takes passes", () => {
  expect(faults({ tasks: manyTasks(1000).reverse() })).toEqual([]);
});
