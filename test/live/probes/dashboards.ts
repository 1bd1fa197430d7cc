import _ from "lodash";
import { restCollection } from "../../../src/api/rest-collection.js";
import { ALERTS, DASHBOARDS, requireWarehouse } from "../subjects/dashboards.js";
import { type Bench, either, isRefused, type Probes, refused } from "./probe.js";

const alertsOf = restCollection({ path: `/api/${ALERTS}`, idField: "id", listField: "alerts" });

/** It is paused, so it never runs. */
function addAlert({ workspace }: Bench, display_name: string) {
  return workspace.post<{ id: string }>(ALERTS, {
    display_name,
    query_text: "SELECT 1 AS one",
    warehouse_id: requireWarehouse(workspace),
    evaluation: { source: { name: "one" }, comparison_operator: "IS_NULL" },
    schedule: { quartz_cron_schedule: "0 0 0 1 1 ?", timezone_id: "UTC", pause_status: "PAUSED" },
  });
}

export const dashboardProbes: Probes = {
  async alertNamesAreUnique(bench) {
    const name = bench.newName();
    await addAlert(bench, name);
    return isRefused(addAlert(bench, name));
  },
  async alertListLacksPath(bench) {
    const { workspace } = bench;
    const { id } = await addAlert(bench, bench.newName());
    const listed = await workspace.until("a new alert", async () =>
      _.find(await alertsOf(workspace.http).list(), { id }),
    );
    return !("parent_path" in listed);
  },
  async staleDashboardEtagIs400(bench) {
    const { workspace } = bench;
    const made = await workspace.post<{ dashboard_id: string; etag: string }>(DASHBOARDS, {
      display_name: bench.newName(),
    });
    const rename = () =>
      workspace.send("PATCH", `${DASHBOARDS}/${made.dashboard_id}`, { display_name: bench.newName(), etag: made.etag });
    await rename();
    return either((await refused(rename(), [400, 409, 412])).status, { on: 400, off: 409 });
  },
};
