import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { replace } from "../../diff";
import { type Outputs, Resource } from "../core";
import { type InSchemaArgs, inSchemaFields, inSchemaRules, type SchemaArgument } from "./in-schema";
import { inSchema, sameUrl, securable, type SecurableOutputs, storageUrl } from "./securable";

const schema = z.strictObject({
  ...inSchemaFields,
  /** Where the files of its versions are stored. Default: under the schema's root. */
  storageLocation: storageUrl.optional(),
});

export type RegisteredModelDeclaration = z.infer<typeof schema>;

export const registeredModelDefinition = securable<RegisteredModelDeclaration>({
  type: "RegisteredModel",
  schema,
  rules: { ...inSchemaRules, storageLocation: replace("its versions cannot be moved", { as: sameUrl }) },
  references: inSchema,
  holds: { contents: "its grants, and under forceDestroy its versions," },
});

export interface RegisteredModelArgs extends InSchemaArgs<RegisteredModelDeclaration>, SchemaArgument {}

export interface RegisteredModel extends Omit<Outputs<RegisteredModelDeclaration>, "name">, SecurableOutputs {}

/**
 * A registered model in a schema. Its versions and aliases are left to whoever trains it, and it is deleted only if it
 * has no version.
 *
 * @example
 * new RegisteredModel("churn", { catalogName: "sales", schemaName: "models" });
 */
export class RegisteredModel extends Resource {
  constructor(name: string, args: RegisteredModelArgs, opts?: pulumi.CustomResourceOptions) {
    super(registeredModelDefinition, name, args, opts);
  }
}
