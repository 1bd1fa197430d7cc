import * as pulumi from "@pulumi/pulumi";
import {
  Alert,
  Catalog,
  Dashboard,
  Job,
  Permissions,
  Pipeline,
  Query,
  SqlWarehouse,
  validate,
} from "../../../src/index.js";
import { settled } from "../../../src/sdk-internals/outputs.js";

const workspace = { host: "https://example.cloud.databricks.com", workspaceId: "42" };

beforeEach(() =>
  pulumi.runtime.setMocks({
    newResource: ({ name, inputs }) => ({ id: `${name}-id`, state: inputs }),
    call: () => ({}),
  }),
);

function estate() {
  const warehouse = new SqlWarehouse("warehouse", { workspace, clusterSize: "Small" });
  return {
    warehouse,
    pipeline: new Pipeline("pipeline", { workspace, libraries: [{ file: { path: "/Shared/a.sql" } }] }),
    query: new Query("query", { warehouse, queryText: "SELECT 1", catalog: new Catalog("sales", { workspace }) }),
    dashboard: new Dashboard("dashboard", { warehouse, serializedDashboard: { pages: [] } }),
    alert: new Alert("alert", {
      warehouse,
      queryText: "SELECT 1 AS late",
      evaluation: { source: { name: "late" }, comparisonOperator: "IS_NULL" },
      schedule: { quartzCronSchedule: "0 30 7 * * ?", timezoneId: "UTC" },
    }),
  };
}

test("a job's tasks and conditions take resources, which bring their workspace", async () => {
  const { warehouse, pipeline, query, alert, dashboard } = estate();
  const job = new Job("nightly", {
    schedule: { quartzCronExpression: "0 30 2 * * ?", timezoneId: "UTC", sqlCondition: { warehouse, query } },
    tasks: [
      { taskKey: "a", pipelineTask: { pipeline } },
      { taskKey: "b", sqlTask: { warehouse, query } },
      { taskKey: "c", alertTask: { alert } },
      { taskKey: "d", forEachTask: { inputs: "[1]", task: { taskKey: "e", dashboardTask: { dashboard, warehouse } } } },
    ],
  });
  const warehouseId = "warehouse-id";

  expect(
    await settled(pulumi.output({ workspace: job.workspace, tasks: job.tasks, when: job.schedule })),
  ).toMatchObject({
    workspace,
    when: { sqlCondition: { warehouseId, sqlQueryId: "query-id" } },
    tasks: [
      { pipelineTask: { pipelineId: "pipeline-id" } },
      { sqlTask: { warehouseId, query: { queryId: "query-id" } } },
      { alertTask: { alertId: "alert-id" } },
      { forEachTask: { task: { dashboardTask: { dashboardId: "dashboard-id", warehouseId } } } },
    ],
  });
  expect(await settled(pulumi.all([query.warehouseId, query.catalog, query.workspace]))).toEqual([
    warehouseId,
    "sales",
    workspace,
  ]);
  await validate();
});

test.each([
  ["pipeline", "pipelineId"],
  ["warehouse", "sqlEndpointId"],
  ["query", "sqlQueryId"],
  ["alert", "alertV2Id"],
  ["dashboard", "dashboardId"],
])("Permissions takes a %s", async (argument, field) => {
  const grants = new Permissions("grants", { [argument]: estate()[argument], accessControls: [] });
  expect(await settled(pulumi.all([grants[field], grants.workspace]))).toEqual([`${argument}-id`, workspace]);
});
