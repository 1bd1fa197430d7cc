import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import type { WarehouseDetails } from "../api/warehouses/warehouses";
import { workspaceField } from "../resources/connections";
import { exactlyOneOf, type Inputs, modelled, text } from "../resources/core";
import { httpPathOf, jdbcUrlOf } from "../resources/warehouses/addresses";
import { type WarehouseSettings, warehouseSettings } from "../resources/warehouses/settings";
import { findObject } from "./find";
import { type Lookup, type LookupOptions, lookUp, lookUpOutput } from "./lookup";

const schema = z.strictObject({
  ...workspaceField,
  /** The warehouse's id. Give this or `name`. */
  id: text.optional(),
  /** Its name in the workspace. */
  name: text.optional(),
});

export type GetSqlWarehouseArgs = z.infer<typeof schema>;

export interface GetSqlWarehouseResult extends Readonly<WarehouseSettings> {
  /** The warehouse's id. */
  readonly id: string;
  /** The same as `id`. */
  readonly warehouseId: string;
  /** Its name in the workspace. */
  readonly name: string;
  /** The HTTP path for SQL connectors, dbt and BI tools. */
  readonly httpPath: string;
  /** The URL for the Databricks JDBC driver. It holds no credentials. */
  readonly jdbcUrl: string;
  /** Its state, such as `RUNNING` or `STOPPED`. */
  readonly state: string;
  /** How many clusters it has now. */
  readonly numClusters: number;
  /** Who made it. */
  readonly creatorName?: string;
}

const lookup: Lookup<GetSqlWarehouseArgs, GetSqlWarehouseResult> = {
  name: "getSqlWarehouse",
  schema,
  checks: [(args, report) => exactlyOneOf(args, ["id", "name"], report)],
  async find({ workspace, id, name = "" }, runtime) {
    const [{ workspaceClient }, { settingsOf }] = await Promise.all([
      import("../api/databricks.js"),
      import("../providers/warehouses/warehouse-settings.js"),
    ]);
    const details = await findObject<WarehouseDetails>(runtime, {
      type: "SqlWarehouse",
      noun: "SQL warehouse",
      place: { workspace },
      by: id === undefined ? { name } : { id },
    });
    return {
      ...(modelled(warehouseSettings, settingsOf(details), {}) as WarehouseSettings),
      id: details.id,
      warehouseId: details.id,
      name: details.name,
      httpPath: httpPathOf(details.id),
      jdbcUrl: jdbcUrlOf(workspaceClient(runtime, workspace).origin, details.id),
      state: details.state,
      numClusters: details.num_clusters ?? 0,
      creatorName: details.creator_name,
    };
  },
};

/**
 * Finds a SQL warehouse by its name or id. It does not start it.
 *
 * @example
 * const { warehouseId, httpPath } = getSqlWarehouseOutput({ name: "Starter Warehouse" });
 */
export function getSqlWarehouse(args: GetSqlWarehouseArgs): Promise<GetSqlWarehouseResult> {
  return lookUp(lookup, args);
}

/** {@link getSqlWarehouse}, for arguments that may be outputs. */
export function getSqlWarehouseOutput(
  args: Inputs<GetSqlWarehouseArgs>,
  opts?: LookupOptions,
): pulumi.Output<GetSqlWarehouseResult> {
  return lookUpOutput(lookup, args, opts);
}
