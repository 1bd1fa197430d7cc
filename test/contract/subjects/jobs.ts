import { SUBJECT, type Subject } from "../subject.js";
import { ON_AZURE, ON_GCP } from "./compute.js";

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
  fields: {
    description: { to: "Loads the lake" },
    parentPath: { to: async (declare) => (await declare("Directory", "home", { path: "/Shared/jobs" })).path },
    tasks: { to: [load], from: { tasks: undefined } },
    jobClusters: { to: [{ jobClusterKey: "spare", newCluster }], from: { tasks: undefined } },
    environments: { to: [{ environmentKey: "default", spec: { environmentVersion: "3" } }] },
    environmentVariables: { to: [{ environmentVariablesKey: "default", spec: { variables: { stage: "dev" } } }] },
    parameters: { to: [{ name: "day", default: "" }] },
    schedule: { to: { quartzCronExpression: "0 0 6 * * ?", timezoneId: "UTC" } },
    trigger: { to: { periodic: { interval: 1, unit: "DAYS" } }, with: { schedule: undefined } },
    continuous: { to: { pauseStatus: "PAUSED" }, from: { tasks: [load] }, with: { schedule: undefined } },
    triggers: { to: [{ periodic: { interval: 1, unit: "DAYS" } }], with: { schedule: undefined } },
    gitSource: { to: { gitUrl: "https://example.com/etl.git", gitProvider: "gitHub", gitBranch: "main" } },
    runAs: { to: { userName: "colleague@example.com" } },
    maxConcurrentRuns: { to: 3 },
    queue: { to: { enabled: false } },
    timeoutSeconds: { to: 600 },
    emailNotifications: { to: { onFailure: ["ops@example.com"] } },
    webhookNotifications: { to: { onFailure: [{ id: "pager" }] } },
    health: { to: { rules: [{ metric: "RUN_DURATION_SECONDS", op: "GREATER_THAN", value: 600 }] } },
    notificationSettings: { to: { noAlertForSkippedRuns: true } },
    performanceTarget: { to: "STANDARD" },
    durationTarget: { to: "4h" },
    budgetPolicyId: { to: "budget" },
    usagePolicyId: { to: "usage" },
    editMode: { to: "UI_LOCKED" },
    extra: { to: { novel_field: "on" } },
    exclusive: { to: true, effect: "none" },
  },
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

const offAws = ({ cloud, from }) => ({
  cloud,
  from: { ...from, awsAttributes: undefined, enableElasticDisk: undefined },
});

const instancePool: Subject = {
  type: "InstancePool",
  args: { nodeTypeId: "m5d.large", maxCapacity: 10, awsAttributes: { zoneId: "auto" }, enableElasticDisk: false },
  objects: (service) => service.pools().map(({ details }) => details),
  changes: [
    { args: { maxCapacity: 20 }, writes: EDIT, live: { max_capacity: 20, enable_elastic_disk: false } },
    { args: { instancePoolName: "renamed" }, writes: EDIT, live: { instance_pool_name: "renamed" } },
    { args: { nodeTypeId: "i3.xlarge" }, effect: "replace", live: { node_type_id: "i3.xlarge" } },
  ],
  fields: {
    nodeTypeFlexibility: { to: { alternateNodeTypeIds: ["r5d.large"] }, effect: "replace" },
    idleInstanceAutoterminationMinutes: { to: 15 },
    customTags: { to: { team: "data" }, stays: /cannot remove a pool's last tag/ },
    enableElasticDisk: { to: true, effect: "replace" },
    diskSpec: {
      to: { diskType: { ebsVolumeType: "GENERAL_PURPOSE_SSD" }, diskCount: 1, diskSize: 100 },
      effect: "replace",
    },
    preloadedSparkVersions: { to: ["16.4.x-scala2.12"], effect: "replace" },
    preloadedDockerImages: { to: [{ url: "acme/runtime:1" }], effect: "replace" },
    remoteDiskThroughput: { to: 200, ...offAws(ON_GCP) },
    totalInitialRemoteDiskSize: { to: 100, ...offAws(ON_GCP) },
    awsAttributes: { to: { availability: "ON_DEMAND" }, effect: "replace" },
    azureAttributes: { to: { availability: "SPOT_AZURE" }, effect: "replace", ...offAws(ON_AZURE) },
    gcpAttributes: { to: { gcpAvailability: "PREEMPTIBLE_GCP" }, effect: "replace", ...offAws(ON_GCP) },
    extra: { to: { min_idle_instances: 1 } },
  },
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
