import * as pulumi from "@pulumi/pulumi";
import {
  ClusterPolicy,
  Dashboard,
  getNodeTypeOutput,
  getSparkVersionOutput,
  Group,
  InstancePool,
  Job,
  Permissions,
  Pipeline,
  Secret,
  SecretScope,
  SqlWarehouse,
  WorkspaceFolder,
} from "pulumi-plumbline";

const config = new pulumi.Config();
const [catalog, schema] = [config.require("catalog"), config.require("schema")];

const policy = new ClusterPolicy("nightly-etl", {
  definition: {
    cluster_type: { type: "fixed", value: "job" },
    "custom_tags.team": { type: "fixed", value: "data" },
    "autoscale.max_workers": { type: "range", maxValue: 8 },
  },
});

const instancePool = new InstancePool("nightly-etl", {
  nodeTypeId: getNodeTypeOutput({ localDisk: true }).id,
  maxCapacity: 10,
  idleInstanceAutoterminationMinutes: 10,
});

const password = new Secret("orders-password", {
  secretScope: new SecretScope("nightly-etl"),
  stringValue: config.requireSecret("ordersPassword"),
});

const code = new WorkspaceFolder("nightly-etl", { path: "/Teams/data/nightly-etl", source: "src" });

const pipeline = new Pipeline("orders", {
  catalog,
  schema,
  serverless: true,
  libraries: [{ glob: { include: pulumi.interpolate`${code.pathOf("pipeline")}/**` } }],
});

const warehouse = new SqlWarehouse("reports", {
  clusterSize: "2X-Small",
  enableServerlessCompute: true,
  autoStopMins: 10,
  stopAfterCreate: true,
});

const dashboard = new Dashboard("revenue", {
  warehouse,
  filePath: "revenue.lvdash.json",
  datasetCatalog: catalog,
  datasetSchema: schema,
});

const job = new Job("nightly-etl", {
  // With no pauseStatus, a schedule that someone pauses stays paused.
  schedule: { quartzCronExpression: config.get("cron") ?? "0 30 2 * * ?", timezoneId: "UTC" },
  parameters: [
    { name: "orders_url", default: config.require("ordersUrl") },
    { name: "schema", default: `${catalog}.${schema}` },
  ],
  jobClusters: [
    {
      jobClusterKey: "main",
      newCluster: {
        policy,
        instancePool,
        sparkVersion: getSparkVersionOutput({ longTermSupport: true }).id,
        autoscale: { minWorkers: 1, maxWorkers: 4 },
        dataSecurityMode: "DATA_SECURITY_MODE_AUTO",
        sparkEnvVars: { ORDERS_PASSWORD: password.configReference },
      },
    },
  ],
  tasks: [
    {
      taskKey: "ingest",
      jobClusterKey: "main",
      notebookTask: { notebookPath: code.pathOf("ingest.py") },
      maxRetries: 2,
    },
    { taskKey: "transform", dependsOn: [{ taskKey: "ingest" }], pipelineTask: { pipeline } },
    { taskKey: "publish", dependsOn: [{ taskKey: "transform" }], dashboardTask: { dashboard } },
  ],
  timeoutSeconds: 2 * 60 * 60,
});

const groupName = new Group("etl-operators", { workspaceAccess: true }).displayName;
new Permissions("runs", { job, accessControls: [{ groupName, permissionLevel: "CAN_MANAGE_RUN" }] });
new Permissions("code", { directory: code, accessControls: [{ groupName, permissionLevel: "CAN_READ" }] });
new Permissions("reports", { warehouse, accessControls: [{ groupName, permissionLevel: "CAN_USE" }] });
new Permissions("revenue", { dashboard, accessControls: [{ groupName, permissionLevel: "CAN_RUN" }] });

export const url = job.url;
