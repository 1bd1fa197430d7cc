import type { References } from "../core";
import type { SqlWarehouse } from "./warehouse";

/** For whatever runs on a warehouse. */
export interface WarehouseReference {
  /** The SQL warehouse, in place of `warehouseId`. It brings its workspace. */
  warehouse?: SqlWarehouse;
}

export const WAREHOUSE_REFERENCES: References = { warehouseId: { as: "warehouse", to: { SqlWarehouse: "id" } } };
