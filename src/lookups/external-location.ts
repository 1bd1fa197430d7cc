import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import type { Securable } from "../api/catalog/unity-catalog";
import { securableName } from "../resources/catalog/securable";
import { workspaceField } from "../resources/connections";
import type { Inputs } from "../resources/core";
import { findObject } from "./find";
import { type Lookup, type LookupOptions, lookUp, lookUpOutput } from "./lookup";
import { resultOf, securableResultFields } from "./securable";

const schema = z.strictObject({
  ...workspaceField,
  /** The location's name, in any case. */
  name: securableName,
});

export type GetExternalLocationArgs = z.infer<typeof schema>;

const result = z.object({
  ...securableResultFields,
  /** The same as `name`, in lower case. The `import` option takes it. */
  id: z.string(),
  /** The storage that it covers, as the service spells it. */
  url: z.string(),
  /** The name of the storage credential that reaches that storage. */
  credentialName: z.string().optional(),
  /** The id of that credential. */
  credentialId: z.string().optional(),
  /** Its description, or `""`. */
  comment: z.string().default(""),
  /** Whether it may only be read. */
  readOnly: z.boolean().default(false),
  /** Whether a cluster's own credentials are tried when Unity Catalog refuses access. */
  fallback: z.boolean().default(false),
  /** Whether only the workspaces that are bound to it may use it, in the service's words. */
  isolationMode: z.string().optional(),
  /** Whether file events are on, by choice or by default. */
  effectiveEnableFileEvents: z.boolean().optional(),
});

export type GetExternalLocationResult = z.infer<typeof result>;

const lookup: Lookup<GetExternalLocationArgs, GetExternalLocationResult> = {
  name: "getExternalLocation",
  schema,
  async find({ workspace, name }, runtime) {
    const location = await findObject<Securable>(runtime, {
      type: "ExternalLocation",
      noun: "external location",
      place: { workspace },
      by: { name, ignoresCase: true },
    });
    return resultOf(result, { ...location, id: location.full_name });
  },
};

/**
 * Finds an external location of the workspace's metastore by its name.
 *
 * @example
 * const { url } = getExternalLocationOutput({ name: "lake" });
 */
export function getExternalLocation(args: GetExternalLocationArgs): Promise<GetExternalLocationResult> {
  return lookUp(lookup, args);
}

/** {@link getExternalLocation}, for arguments that may be outputs. */
export function getExternalLocationOutput(
  args: Inputs<GetExternalLocationArgs>,
  opts?: LookupOptions,
): pulumi.Output<GetExternalLocationResult> {
  return lookUpOutput(lookup, args, opts);
}
