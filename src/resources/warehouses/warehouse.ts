import * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import {
  conditional,
  ignoringCase,
  type Json,
  option,
  ownedByKey,
  restart,
  type Rule,
  type RuleOptions,
  whole,
} from "../../diff";
import {
  INSTEAD_OF_PROVIDER_CONFIG,
  pageIn,
  type WorkspaceConnection,
  workspaceField,
  workspaceRule,
} from "../connections";
import {
  type Definition,
  extraField,
  ifExistsField,
  type Inputs,
  type Outputs,
  Resource,
  restartPolicyField,
} from "../core";
import { httpPathOf, jdbcUrlOf } from "./addresses";
import { CURRENT_CHANNEL, warehouseChecks, warehouseSettings } from "./settings";

const schema = z.strictObject({
  ...workspaceField,
  ...warehouseSettings.shape,
  /**
   * What to do when a setting changes and the warehouse is running: `"allow"` the restart, `"defer"` the change to a deploy
   * that finds it stopped, or `"refuse"` before any write. Default: `"allow"`.
   */
  restartPolicy: restartPolicyField.restartPolicy,
  /** Does not wait for the warehouse to come up, or to stop. Default: `false`. */
  noWait: z.boolean().optional(),
  /** Stops a new warehouse once it has come up or, with `noWait`, at once. Default: `false`. */
  stopAfterCreate: z.boolean().optional(),
  ...extraField,
  ...ifExistsField,
});

export type WarehouseDeclaration = z.infer<typeof schema>;

const EDITED = "an edit restarts a running warehouse";
const edit = (options?: RuleOptions): Rule => restart(EDITED, options);

/**
 * For a field whose default depends on the workspace. A removal sets the usual value. Declaring that value is still a
 * change, as the warehouse may have been given another.
 */
function usually(value: Json): Rule {
  return conditional(EDITED, (from, to) => (from === value && to === undefined ? "none" : "restart"), {
    atWorst: "restart",
    clearWith: value,
    absent: undefined,
  });
}

export const warehouseDefinition: Definition<WarehouseDeclaration> = {
  type: "SqlWarehouse",
  schema,
  rules: {
    workspace: workspaceRule,
    name: edit(),
    clusterSize: edit({ as: ignoringCase }),
    minNumClusters: edit({ clearWith: 1 }),
    maxNumClusters: edit(),
    autoStopMins: usually(120),
    enableServerlessCompute: usually(false),
    warehouseType: edit(),
    enablePhoton: edit({ clearWith: true }),
    spotInstancePolicy: edit({ clearWith: "COST_OPTIMIZED" }),
    channel: edit({ as: whole, clearWith: { name: CURRENT_CHANNEL } }),
    tags: edit({ as: ownedByKey }),
    statementTimeout: edit({ clearWith: 0 }),
    maxDbu: edit({ staysIfRemoved: true }),
    instanceProfileArn: edit({ clearWith: "" }),
    restartPolicy: option(),
    noWait: option(),
    stopAfterCreate: option(),
    extra: edit({ as: ownedByKey, staysIfRemoved: true }),
    ifExists: option(),
  },
  // Serverless compute may show its own values for these. Putting them back would restart it at every deploy.
  serverManaged: (outcome) => (outcome.enableServerlessCompute ? [["enablePhoton"], ["spotInstancePolicy"]] : []),
  nameField: "name",
  outputs: ["state"],
  insteadOf: {
    ...INSTEAD_OF_PROVIDER_CONFIG,
    dataSourceId: "Remove it: a query names its warehouse by warehouseId.",
    sqlEndpointId: "To manage a warehouse that exists, use the import option.",
  },
  checks: warehouseChecks,
};

export interface SqlWarehouseArgs extends Inputs<WarehouseDeclaration> {}

export interface SqlWarehouse extends Outputs<WarehouseDeclaration> {}

/**
 * A SQL warehouse. A change restarts a running one only when preview has said so, and a stopped one ends stopped.
 *
 * @example
 * const reports = new SqlWarehouse("reports", {
 *   clusterSize: "Small",
 *   maxNumClusters: 3,
 *   autoStopMins: 10,
 *   enableServerlessCompute: true,
 *   tags: { team: "analytics" },
 * });
 */
export class SqlWarehouse extends Resource {
  /** The warehouse's id. */
  readonly warehouseId: pulumi.Output<string>;
  /** The HTTP path for SQL connectors, dbt and BI tools: `/sql/1.0/warehouses/` and the id. */
  readonly httpPath: pulumi.Output<string>;
  /** The URL for the Databricks JDBC driver. It holds no credentials. */
  readonly jdbcUrl: pulumi.Output<string>;
  /** The warehouse's page in the workspace. */
  readonly url: pulumi.Output<string>;
  /** The workspace that holds the warehouse. */
  readonly connection: pulumi.Output<WorkspaceConnection>;
  /** Its state at the last deploy or refresh, such as `RUNNING` or `STOPPED`. */
  declare readonly state: pulumi.Output<string>;

  constructor(name: string, args: SqlWarehouseArgs, opts?: pulumi.CustomResourceOptions) {
    super(warehouseDefinition, name, args, opts);
    this.warehouseId = this.id;
    this.connection = this.workspace as pulumi.Output<WorkspaceConnection>;
    this.httpPath = this.id.apply(httpPathOf);
    // A token in the connection does not make the URL a secret. Under `setMocks` there may be no connection.
    this.jdbcUrl = pulumi
      .all([pulumi.unsecret(this.workspace), this.id])
      .apply(([workspace, id]) => jdbcUrlOf(workspace?.host ?? "", id));
    this.url = pageIn(this.connection, "sql/warehouses", this.id);
  }
}
