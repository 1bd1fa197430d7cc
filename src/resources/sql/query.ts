import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { ignoringCase, inPlace, option, ownedByEntry, ownedByKey } from "../../diff";
import type { Catalog } from "../catalog/catalog";
import type { Schema } from "../catalog/schema";
import { INSTEAD_OF_PROVIDER_CONFIG, workspaceField, workspaceRule } from "../connections";
import {
  type Definition,
  extraField,
  ifExistsOrAnotherField,
  type Inputs,
  oneOf,
  type Optional,
  type Outputs,
  Resource,
  text,
} from "../core";
import type { Directory } from "../files/directory";
import { absolutePath, pathRule } from "../files/path";
import { WAREHOUSE_REFERENCES, type WarehouseReference } from "../warehouses/reference";
import { checkParameters, queryParameter } from "./query-parameter";

const schema = z.strictObject({
  ...workspaceField,
  /** The name in the workspace. Default: the Pulumi name. */
  displayName: text.optional(),
  /** The SQL text. */
  queryText: text,
  /** The id of the SQL warehouse that runs the query. */
  warehouseId: text,
  /** What the query is for. */
  description: z.string().optional(),
  /** The catalog in which the query runs. */
  catalog: text.optional(),
  /** The schema in which the query runs. */
  schema: text.optional(),
  /** The parameters that the text refers to. Like the text, the list is owned whole. */
  parameters: z.array(queryParameter).optional(),
  /** Labels by which the list of queries can be filtered. Only the declared ones are owned. */
  tags: z.array(text).optional(),
  /** Limits the result to 1,000 rows. Removing it switches the limit off. */
  applyAutoLimit: z.boolean().optional(),
  /** Whose credentials a shared query runs with. Only its owner can switch to `"OWNER"`. Default: the workspace's. */
  runAsMode: oneOf("OWNER", "VIEWER").optional(),
  /** The owner. Only a workspace admin can change it. Default: the deploying identity. */
  ownerUserName: text.optional(),
  /** The directory that holds the query, which must exist. Default: the deploying identity's home folder. */
  parentPath: absolutePath.optional(),
  ...extraField,
  ...ifExistsOrAnotherField,
});

export type QueryDeclaration = z.infer<typeof schema>;

export const queryDefinition: Definition<QueryDeclaration> = {
  type: "Query",
  schema,
  rules: {
    workspace: workspaceRule,
    displayName: inPlace(),
    queryText: inPlace(),
    warehouseId: inPlace(),
    description: inPlace({ clearWith: "" }),
    catalog: inPlace({ as: ignoringCase, clearWith: "" }),
    schema: inPlace({ as: ignoringCase, clearWith: "" }),
    parameters: inPlace({ clearWith: [] }),
    tags: inPlace({ as: ownedByEntry, clearWith: [] }),
    applyAutoLimit: inPlace({ clearWith: false }),
    runAsMode: inPlace({ staysIfRemoved: true }),
    ownerUserName: inPlace({ as: ignoringCase, staysIfRemoved: true }),
    parentPath: pathRule("the API cannot move a query, and its visualizations do not follow"),
    extra: inPlace({ as: ownedByKey, staysIfRemoved: true }),
    ifExists: option(),
  },
  nameField: "displayName",
  // Whether two folders may hold queries of one name is not documented, so the old query goes to the trash first.
  clashes: (applied, wanted) => applied.displayName === wanted.displayName,
  references: {
    ...WAREHOUSE_REFERENCES,
    parentPath: { as: "parent", to: { Directory: "path" } },
    catalog: { to: { Catalog: "name" }, takesResource: true },
    schema: { to: { Schema: "name" }, takesResource: true },
  },
  insteadOf: INSTEAD_OF_PROVIDER_CONFIG,
  checks: [(args, report) => checkParameters(args.parameters, report)],
};

export interface QueryArgs
  extends Inputs<Omit<Optional<QueryDeclaration, "warehouseId">, "catalog" | "schema">>, Inputs<WarehouseReference> {
  /** The catalog in which the query runs: its name, or the `Catalog`. */
  catalog?: pulumi.Input<string | undefined> | Catalog;
  /** The schema in which the query runs: its own name, or the `Schema`. */
  schema?: pulumi.Input<string | undefined> | Schema;
  /** The directory, in place of `parentPath`. It brings its workspace. */
  parent?: pulumi.Input<Directory>;
}

export interface Query extends Outputs<QueryDeclaration> {}

/**
 * A saved SQL query. Removing the resource moves the query to the trash, from which it can be restored for 30 days.
 *
 * @example
 * const revenue = new Query("revenue", {
 *   warehouseId: "1234567890abcdef",
 *   queryText: "SELECT sum(amount) FROM sales.raw.orders WHERE region = {{region}}",
 *   parameters: [{ name: "region", textValue: { value: "EMEA" } }],
 * });
 */
export class Query extends Resource {
  /** The query's id. */
  readonly queryId: pulumi.Output<string>;

  constructor(name: string, args: QueryArgs, opts?: pulumi.CustomResourceOptions) {
    super(queryDefinition, name, args, opts);
    this.queryId = this.id;
  }
}
