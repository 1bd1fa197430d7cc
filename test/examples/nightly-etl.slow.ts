import { join } from "node:path";
import _ from "lodash";
import { emulated } from "../direct/index.js";
import { CHECKOUT, newStack } from "../engine/index.js";

const service = emulated({ clock: "real", metastore: true });

const CODE = "/Teams/data/nightly-etl";
const config = {
  ordersUrl: "jdbc:postgresql://db.example.com/shop",
  ordersPassword: { secret: "hunter2-hunter2" },
  catalog: "main",
  schema: "default",
};

test("the job deploys with all that it needs, is quiet, stays paused through an edit, and goes cleanly", async () => {
  const stack = await newStack(service, { folder: join(CHECKOUT, "examples/nightly-etl"), config });
  const { outputs, warnings } = await stack.up();
  const job = service.job("nightly-etl");
  expect({ outputs, warnings }).toEqual({
    outputs: { url: expect.stringContaining(`/jobs/${job.id}`) },
    warnings: [expect.stringContaining("adds 3 files")],
  });

  expect(job.settings.job_clusters[0].new_cluster).toMatchObject({
    policy_id: service.policy("nightly-etl").id,
    instance_pool_id: service.pool("nightly-etl").id,
    custom_tags: { team: "data" },
    spark_env_vars: { ORDERS_PASSWORD: "{{secrets/nightly-etl/orders-password}}" },
  });
  const [[pipeline], [warehouse], [dashboard]] = [
    service.pipelines.list(),
    service.warehouses.list(),
    service.dashboards.list(),
  ];
  expect(_.keyBy(job.settings.tasks, "task_key")).toMatchObject({
    ingest: { notebook_task: { notebook_path: `/Workspace${CODE}/ingest` } },
    transform: { pipeline_task: { pipeline_id: pipeline.id } },
    publish: { dashboard_task: { dashboard_id: dashboard.id } },
  });
  expect(service.paths()).toEqual(expect.arrayContaining([`${CODE}/ingest`, `${CODE}/pipeline/orders.sql`]));
  expect([warehouse.state, dashboard.fields.warehouse_id]).toEqual(["STOPPED", warehouse.id]);
  expect(service.grantsOn("dashboards", dashboard.id).levels).toMatchObject({ "etl-operators": "CAN_RUN" });
  expect(service.secretScope("nightly-etl").secrets).toEqual({ "orders-password": "hunter2-hunter2" });
  expect(service.grantsOn("jobs", job.id).levels).toMatchObject({ "etl-operators": "CAN_MANAGE_RUN" });
  expect(service.grantsAt(CODE).levels).toMatchObject({ "etl-operators": "CAN_READ" });
  expect(stack.stateText()).not.toContain("hunter2");

  job.edit({ schedule: { pause_status: "PAUSED" } });
  await stack.expectQuiet();

  const later = { cron: "0 0 4 * * ?", ordersPassword: { secret: "hunter3-hunter3" } };
  const { writes } = await stack.up(undefined, { config: later });
  expect(writes.toSorted()).toEqual(["POST /api/2.0/secrets/put", "POST /api/2.2/jobs/reset"]);
  expect(job.settings.schedule).toMatchObject({ quartz_cron_expression: later.cron, pause_status: "PAUSED" });

  expect((await stack.destroy()).warnings).toEqual([]);
  expect(
    [service.jobs(), service.pools(), service.policies(), service.secretScopes(), service.pipelines.list()].flat(),
  ).toEqual([]);
});
