export { SqlWarehouse, type SqlWarehouseArgs } from "./warehouse";
