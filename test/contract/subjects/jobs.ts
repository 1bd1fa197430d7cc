import { SUBJECT, type Subject } from "../subject.js";

const RESET = ["POST /api/2.2/jobs/reset"];
const EDIT = ["POST /api/2.0/instance-pools/edit"];

const newCluster = { sparkVersion: "16.4.x-scala2.12", nodeTypeId: "m5d.large", numWorkers: 2 };
const load = { taskKey: "load", jobClusterKey: "main", notebookTask: { notebookPath: "/etl/load" } };
const report = { taskKey: "report", dependsOn: [{ taskKey: "load" }], notebookTask: { notebookPath: "/etl/report" } };
const having = (entry) => expect.arrayContaining([expect.objectContaining(entry)]);

const job: Subject = {
  type: "Job",
  args: {
    tasks: [load, report],
    jobClusters: [
      { jobClusterKey: "main", newCluster: { ...newCluster, dataSecurityMode: "DATA_SECURITY_MODE_AUTO" } },
    ],
    schedule: { quartzCronExpression: "0 30 2 * * ?", timezoneId: "UTC" },
    runAs: { userName: "ada@example.com" },
  },
  objects: (service) => service.jobs().map(({ settings }) => settings),
  changes: [
    {
      args: { name: "renamed", tasks: [{ ...report, maxRetries: 2 }, load] },
      writes: RESET,
      live: { name: "renamed", tasks: having({ task_key: "report", max_retries: 2 }) },
    },
    { args: { ifExists: "createAnother" }, effect: "none" },
  ],
  foreign: {
    add(service) {
      service.job(SUBJECT).edit({ tags: { owner: "finance" } });
      service.job(SUBJECT).editTask("audit", { dashboard_task: { dashboard_id: "d1" } });
    },
    live: { tags: { owner: "finance" }, tasks: having({ task_key: "audit", dashboard_task: { dashboard_id: "d1" } }) },
  },
  removable: { args: { tags: { stage: "prod" } }, live: { tags: { stage: "prod" } } },
  zeros: {
    args: { maxConcurrentRuns: 0, queue: { enabled: false }, timeoutSeconds: 0, description: "" },
    sent: { max_concurrent_runs: 0, queue: { enabled: false }, timeout_seconds: 0, description: "" },
  },
};

const instancePool: Subject = {
  type: "InstancePool",
  args: { nodeTypeId: "m5d.large", maxCapacity: 10, awsAttributes: { zoneId: "auto" }, enableElasticDisk: false },
  objects: (service) => service.pools().map(({ details }) => details),
  changes: [
    { args: { maxCapacity: 20 }, writes: EDIT, live: { max_capacity: 20, enable_elastic_disk: false } },
    { args: { instancePoolName: "renamed" }, writes: EDIT, live: { instance_pool_name: "renamed" } },
    { args: { nodeTypeId: "i3.xlarge" }, effect: "replace", live: { node_type_id: "i3.xlarge" } },
  ],
  foreign: {
    add: (service) => service.pool(SUBJECT).edit({ custom_tags: { owner: "finance" } }),
    live: { custom_tags: { owner: "finance" } },
  },
  removable: { args: { minIdleInstances: 2 }, live: { min_idle_instances: 2 } },
  zeros: {
    args: { idleInstanceAutoterminationMinutes: 0, minIdleInstances: 0 },
    sent: { idle_instance_autotermination_minutes: 0, min_idle_instances: 0 },
    from: { minIdleInstances: 2 },
  },
};

export const subjects = [job, instancePool];
