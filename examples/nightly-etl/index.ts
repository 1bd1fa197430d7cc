import * as pulumi from "@pulumi/pulumi";
import {
  ClusterPolicy,
  Directory,
  getNodeTypeOutput,
  getSparkVersionOutput,
  Group,
  InstancePool,
  Job,
  type JobTask,
  Notebook,
  Permissions,
  Secret,
  SecretScope,
} from "pulumi-plumbline";

const config = new pulumi.Config();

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

const directory = new Directory("nightly-etl", { path: "/Teams/data/nightly-etl" });

/** A task that runs the notebook of its name, after the named others. */
function step(taskKey: string, ...after: string[]): JobTask {
  const notebook = new Notebook(taskKey, {
    path: pulumi.interpolate`${directory.path}/${taskKey}`,
    source: `notebooks/${taskKey}.py`,
  });
  return {
    taskKey,
    dependsOn: after.map((key) => ({ taskKey: key })),
    jobClusterKey: "main",
    notebookTask: { notebookPath: notebook.workspacePath },
  };
}

const job = new Job("nightly-etl", {
  // With no pauseStatus, a schedule that someone pauses stays paused.
  schedule: { quartzCronExpression: config.get("cron") ?? "0 30 2 * * ?", timezoneId: "UTC" },
  parameters: [
    { name: "orders_url", default: config.require("ordersUrl") },
    { name: "schema", default: config.require("schema") },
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
  tasks: [{ ...step("ingest"), maxRetries: 2 }, step("clean", "ingest"), step("report", "clean")],
  timeoutSeconds: 2 * 60 * 60,
});

const groupName = new Group("etl-operators", { workspaceAccess: true }).displayName;
new Permissions("runs", { job, accessControls: [{ groupName, permissionLevel: "CAN_MANAGE_RUN" }] });
new Permissions("code", { directory, accessControls: [{ groupName, permissionLevel: "CAN_READ" }] });

export const url = job.url;
