import { CLUSTER_SPEC_REFERENCES } from "../compute/cluster-spec-references";
import type { Reference, References } from "../core";
import { WAREHOUSE_REFERENCES } from "../warehouses/reference";
import { CLUSTER_PATHS, TASK_PATHS } from "./settings";

function under(paths: readonly string[], references: References): [string, Reference][] {
  return paths.flatMap((path) =>
    Object.entries(references).map(([field, reference]): [string, Reference] => [`${path}.${field}`, reference]),
  );
}

const ON_A_WAREHOUSE = ["sqlTask", "notebookTask", "dbtTask", "alertTask", "dashboardTask", "powerBiTask"];
const SQL_CONDITIONS = ["schedule", "trigger", "triggers.*"].map((trigger) => `${trigger}.sqlCondition`);

export const JOB_REFERENCES: References = Object.fromEntries([
  ...under(CLUSTER_PATHS, CLUSTER_SPEC_REFERENCES),
  ...under(TASK_PATHS, {
    existingClusterId: { as: "existingCluster", to: { Cluster: "id" } },
    "runJobTask.jobId": { as: "job", to: { Job: "id" } },
    "pipelineTask.pipelineId": { as: "pipeline", to: { Pipeline: "id" } },
    "sqlTask.query.queryId": { as: "query", to: { Query: "id" } },
    "alertTask.alertId": { as: "alert", to: { Alert: "id" } },
    "dashboardTask.dashboardId": { as: "dashboard", to: { Dashboard: "id" } },
  }),
  ...under(
    TASK_PATHS.flatMap((task) => ON_A_WAREHOUSE.map((kind) => `${task}.${kind}`)),
    WAREHOUSE_REFERENCES,
  ),
  ...under(SQL_CONDITIONS, { ...WAREHOUSE_REFERENCES, sqlQueryId: { as: "query", to: { Query: "id" } } }),
]);
