import type * as pulumi from "@pulumi/pulumi";
import { option } from "../../diff";
import { forceDestroyField, type Inputs, type Optional } from "../core";
import type { Schema } from "./schema";
import { followsRename, securableFields, securableName, securableRules } from "./securable";

/** The fields of every object that lies in a schema. */
export const inSchemaFields = {
  ...securableFields,
  /** The catalog's name. If this program makes the schema, give `schema` instead. */
  catalogName: securableName,
  /** The schema's own name, without the catalog's. */
  schemaName: securableName,
  ...forceDestroyField,
};

export const inSchemaRules = {
  ...securableRules,
  catalogName: followsRename,
  schemaName: followsRename,
  forceDestroy: option(),
};

export type InSchemaArgs<Declaration extends { catalogName: string; schemaName: string }> = Inputs<
  Optional<Declaration, "catalogName" | "schemaName">
>;

export interface SchemaArgument {
  /** The schema, in place of `catalogName` and `schemaName`. It brings its workspace. */
  schema?: pulumi.Input<Schema>;
}
