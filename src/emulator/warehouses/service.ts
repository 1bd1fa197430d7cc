import type { Kernel } from "../kernel/kernel";
import type { Service } from "../kernel/service";
import type { Workspace } from "../kernel/workspace";
import { warehouseHandles } from "./handles";
import { addWarehouseRoutes } from "./routes";
import { durations, switches } from "./settings";

export type { WarehouseHandle } from "./handles";

/** SQL warehouses. */
export const warehouses = {
  switches,
  durations,
  start(kernel: Kernel) {
    addWarehouseRoutes(kernel);
    return { workspaceHandles: (workspace: Workspace) => ({ warehouses: warehouseHandles(workspace) }) };
  },
} satisfies Service;
