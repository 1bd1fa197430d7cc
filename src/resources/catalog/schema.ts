import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { type Inputs, type Optional, type Outputs, Resource } from "../core";
import type { Catalog } from "./catalog";
import { containerFields, containerRules, keepsLastProperties } from "./container";
import {
  followsRename,
  inCatalog,
  securable,
  securableFields,
  securableName,
  type SecurableOutputs,
  securableRules,
} from "./securable";

const schema = z.strictObject({
  ...securableFields,
  /** The catalog's name. If this program makes the catalog, give `catalog` instead. */
  catalogName: securableName,
  ...containerFields,
});

export type SchemaDeclaration = z.infer<typeof schema>;

export const schemaDefinition = securable<SchemaDeclaration>({
  type: "Schema",
  schema,
  rules: { ...securableRules, ...containerRules, catalogName: followsRename },
  references: inCatalog,
  advice: [keepsLastProperties],
  holds: { contents: "its grants, and under forceDestroy its tables and volumes,", staysWhileNamed: true },
});

export interface SchemaArgs extends Inputs<Optional<SchemaDeclaration, "catalogName">> {
  /** The catalog, in place of `catalogName`. It brings its workspace. */
  catalog?: pulumi.Input<Catalog>;
}

export interface Schema extends Omit<Outputs<SchemaDeclaration>, "name">, SecurableOutputs {}

/**
 * A schema in a catalog. It follows a renamed catalog with no write, and is deleted only if it is empty.
 *
 * @example
 * const raw = new Schema("raw", { catalog: new Catalog("sales") });
 */
export class Schema extends Resource {
  constructor(name: string, args: SchemaArgs, opts?: pulumi.CustomResourceOptions) {
    super(schemaDefinition, name, args, opts);
  }
}
