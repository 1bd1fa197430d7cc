import { omit } from "lodash";
import type { Draft } from "../../../api/sql/dashboards";
import { exported } from "../exported-type";
import { withoutPauses } from "./pauses";

const STARTER = /^(Serverless )?Starter (Warehouse|Endpoint)$/;

export const warehouses = exported({
  type: "SqlWarehouse",
  reasonToLeave: ({ name }) => (STARTER.test(name) ? "came with the workspace." : undefined),
  lookup: ({ name }) => ({ lookup: "getSqlWarehouseOutput", args: { name } }),
  // Serverless compute shows its own values for these.
  chosen: ({ value }) => (value.enableServerlessCompute ? omit(value, "enablePhoton", "spotInstancePolicy") : value),
  defaults: { autoStopMins: 120, enableServerlessCompute: false, maxNumClusters: 1 },
});

export const queries = exported({ type: "Query", defaults: { runAsMode: "OWNER" } });

export const alerts = exported({
  type: "Alert",
  trim: (chosen, _live, _candidate, remark) => withoutPauses(chosen, remark),
});

export const dashboards = exported<unknown, Draft>({
  type: "Dashboard",
  objectionToLive({ value: { publication } }) {
    if (publication === "current") return undefined;
    const state = publication === "missing" ? "is a draft" : "has changes that are not published";
    return `${state}, and a deploy would publish it. Publish it, and export again.`;
  },
  trim: (chosen, { raw }) => ({ ...chosen, serializedDashboard: raw.serialized_dashboard ?? "{}" }),
});
