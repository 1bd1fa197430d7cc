import * as pulumi from "@pulumi/pulumi";
import { Alert, Dashboard } from "../../src/index.js";
import { emulated } from "../direct/index.js";
import { newStack } from "../engine/index.js";

const service = emulated({ clock: "real" });
const warehouseId = "1234567890abcdef";

test("a dashboard built from another resource's output is published, and links to the published page", async () => {
  const program = () => {
    const alert = new Alert("late", {
      warehouseId,
      queryText: "SELECT 1 AS late",
      evaluation: { source: { name: "late" }, comparisonOperator: "IS_NULL" },
      schedule: { quartzCronSchedule: "0 30 7 * * ?", timezoneId: "UTC" },
    });
    const pages = [{ name: "overview", displayName: pulumi.interpolate`See ${alert.url}`, layout: [] }];
    return { url: new Dashboard("sales", { warehouseId, serializedDashboard: { pages } }).url };
  };
  const stack = await newStack(service);

  await stack.preview(program);
  const { outputs } = await stack.up(program);

  const { id, published } = service.dashboards.get("sales");
  expect(outputs.url).toContain(`${service.url}/dashboardsv3/${id}/published`);
  expect(JSON.parse(String(published?.serialized_dashboard)).pages).toMatchObject([
    { displayName: expect.stringContaining(`/sql/alerts-v2/${service.alerts.get("late").id}`), layout: [] },
  ]);
  await stack.expectQuiet(program);
});
