// Compiled by types.test.ts and never run.
import { type Alert, type Dashboard, Job, type Pipeline, type Query, type SqlWarehouse } from "pulumi-plumbline";

declare const fromConfig: string;

new Job("takes text from config for one of a field's words", {
  schedule: { quartzCronExpression: "0 30 2 * * ?", timezoneId: "UTC", pauseStatus: fromConfig },
});

// @ts-expect-error A number is none of them.
new Job("takes no other value", { editMode: 1 });

declare const pipeline: Pipeline, warehouse: SqlWarehouse, query: Query, alert: Alert, dashboard: Dashboard;

new Job("takes resources in place of ids", {
  tasks: [
    { taskKey: "a", pipelineTask: { pipeline } },
    { taskKey: "b", sqlTask: { warehouse, query } },
    { taskKey: "c", alertTask: { alert, warehouse } },
    { taskKey: "d", dashboardTask: { dashboard } },
    // @ts-expect-error A warehouse is no pipeline.
    { taskKey: "e", pipelineTask: { pipeline: warehouse } },
  ],
});
