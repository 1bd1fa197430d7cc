import { addDirectory } from "../fixtures.js";
import { owned } from "../owned.js";
import { Skip } from "../skip.js";
import type { LiveSubject } from "../subject.js";
import type { Workspace } from "../workspace.js";

export const ALERTS = "2.0/alerts";
export const DASHBOARDS = "2.0/lakeview/dashboards";

/** The run makes no warehouse, since a new one starts at once. */
export function requireWarehouse({ settings: { warehouse } }: Workspace): string {
  if (warehouse) return warehouse;
  throw new Skip("An alert or a dashboard names a SQL warehouse. Give --warehouse the id of one. It is not started.");
}

/** It is paused and has no subscribers, so it never runs and tells nobody. */
const alert: LiveSubject = {
  type: "Alert",
  makes: ["Alert", "Directory"],
  async stage(workspace) {
    const warehouseId = requireWarehouse(workspace);
    const { path: parentPath } = await addDirectory(workspace, "alerts");
    const writes = [/^PATCH \/api\/2\.0\/alerts\//];
    const evaluation = {
      source: { name: "one" },
      comparisonOperator: "EQUAL",
      threshold: { value: { doubleValue: 2 } },
    };
    const renamed = workspace.name("renamed");
    return {
      args: {
        displayName: workspace.name("alert"),
        queryText: "SELECT 1 AS one",
        warehouseId,
        evaluation,
        schedule: { quartzCronSchedule: "0 0 0 1 1 ?", timezoneId: "UTC", pauseStatus: "PAUSED" },
        parentPath,
        purgeOnDelete: true,
      },
      objects: async () =>
        Promise.all((await owned(workspace, "Alert")).map(({ id }) => workspace.get(`${ALERTS}/${id}`))),
      changes: [
        { args: { displayName: renamed }, writes, live: { display_name: renamed } },
        {
          args: { evaluation: { ...evaluation, threshold: { value: { doubleValue: 0 } } } },
          writes,
          live: { evaluation: { threshold: { value: { double_value: 0 } } } },
        },
      ],
      removable: { args: { customSummary: "old" }, live: { custom_summary: "old" } },
      zeros: { args: { customSummary: "" }, sent: { custom_summary: "" }, from: { customSummary: "old" } },
    };
  },
};

/** It has no dataset, so nothing runs. */
const dashboard: LiveSubject = {
  type: "Dashboard",
  makes: ["Dashboard", "Directory"],
  async stage(workspace) {
    const warehouseId = requireWarehouse(workspace);
    const { path: parentPath } = await addDirectory(workspace, "dashboards");
    const writes = [/^PATCH \/api\/2\.0\/lakeview\/dashboards\//, /^POST .*\/published$/];
    const content = (displayName: string) => ({ pages: [{ name: "page", displayName }] });
    const renamed = workspace.name("renamed");
    const read = async ({ id }) => ({
      ...(await workspace.get(`${DASHBOARDS}/${id}`)),
      published: await workspace.get(`${DASHBOARDS}/${id}/published`),
    });
    return {
      args: {
        displayName: workspace.name("dashboard"),
        warehouseId,
        serializedDashboard: content("First"),
        parentPath,
      },
      objects: async () => Promise.all((await owned(workspace, "Dashboard")).map(read)),
      changes: [
        { args: { displayName: renamed }, writes, live: { published: { display_name: renamed } } },
        {
          args: { serializedDashboard: content("Second") },
          writes,
          live: { serialized_dashboard: expect.stringContaining("Second") },
        },
      ],
      zeros: { args: { embedCredentials: false }, sent: { embed_credentials: false } },
    };
  },
};

export const subjects = [alert, dashboard];
