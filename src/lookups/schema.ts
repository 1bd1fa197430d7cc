import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import type { Securable } from "../api/catalog/unity-catalog";
import { securableName } from "../resources/catalog/securable";
import { workspaceField } from "../resources/connections";
import { type Check, type Inputs, text } from "../resources/core";
import { findObject } from "./find";
import { type Lookup, type LookupOptions, lookUp, lookUpOutput } from "./lookup";
import { containerResultFields, resultOf } from "./securable";

const schema = z.strictObject({
  ...workspaceField,
  /** The schema's full name, such as `sales.raw`, or its own name if `catalogName` is given. In any case. */
  name: text,
  /** The catalog's name, unless `name` holds it. */
  catalogName: securableName.optional(),
});

export type GetSchemaArgs = z.infer<typeof schema>;

const result = z.object({
  ...containerResultFields,
  /** The catalog that holds it. */
  catalogName: z.string(),
  /** The service's id, which stays through a rename. */
  schemaId: z.string().optional(),
});

export type GetSchemaResult = z.infer<typeof result>;

function partsOf({ catalogName, name }: GetSchemaArgs): string[] {
  return catalogName === undefined ? name.split(".") : [catalogName, name];
}

const namesOneSchema: Check<GetSchemaArgs> = (args, report) => {
  const parts = partsOf(args);
  if (parts.length === 2 && parts.every((part) => securableName.safeParse(part).success)) return;
  report("name", "must be a full name, such as sales.raw, or the schema's own name with catalogName beside it.");
};

const lookup: Lookup<GetSchemaArgs, GetSchemaResult> = {
  name: "getSchema",
  schema,
  checks: [namesOneSchema],
  async find(args, runtime) {
    const [catalogName, name = ""] = partsOf(args);
    const found = await findObject<Securable>(runtime, {
      type: "Schema",
      noun: "schema",
      place: { workspace: args.workspace, catalogName },
      by: { name, ignoresCase: true },
    });
    return resultOf(result, { ...found, id: found.full_name });
  },
};

/**
 * Finds a schema of the workspace's metastore by its name.
 *
 * @example
 * const { owner } = getSchemaOutput({ name: "sales.raw" });
 */
export function getSchema(args: GetSchemaArgs): Promise<GetSchemaResult> {
  return lookUp(lookup, args);
}

/** {@link getSchema}, for arguments that may be outputs. */
export function getSchemaOutput(args: Inputs<GetSchemaArgs>, opts?: LookupOptions): pulumi.Output<GetSchemaResult> {
  return lookUpOutput(lookup, args, opts);
}
