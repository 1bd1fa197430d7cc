import { stubObjectsOf } from "../access/permissions/objects";
import { addCollection } from "../kernel/collection-store";
import type { Kernel } from "../kernel/kernel";
import type { Service } from "../kernel/service";
import type { Workspace } from "../kernel/workspace";
import { addAlertRoutes, alertHandles, switches as alertSwitches } from "./alerts";
import { addDashboardRoutes, dashboardHandles, durations, switches as dashboardSwitches } from "./dashboards";
import { queryFacts, switches as querySwitches } from "./queries";

/** Saved SQL queries, alerts and dashboards. */
export const sql = {
  switches: { ...querySwitches, ...alertSwitches, ...dashboardSwitches },
  durations,
  start(kernel: Kernel) {
    const queries = addCollection(kernel, {
      ...queryFacts(kernel),
      onCreate: (id, { workspace, principal }) =>
        stubObjectsOf(workspace).set(`sql/queries/${id}`, { creator: principal.name }),
    });
    addAlertRoutes(kernel);
    addDashboardRoutes(kernel);
    return {
      workspaceHandles: (workspace: Workspace) => ({
        queries: queries(workspace),
        alerts: alertHandles(workspace),
        dashboards: dashboardHandles(workspace),
      }),
    };
  },
} satisfies Service;
