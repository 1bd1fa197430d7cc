import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import type { Securable } from "../api/catalog/unity-catalog";
import { securableName } from "../resources/catalog/securable";
import { workspaceField } from "../resources/connections";
import type { Inputs } from "../resources/core";
import { findObject } from "./find";
import { type Lookup, type LookupOptions, lookUp, lookUpOutput } from "./lookup";
import { containerResultFields, resultOf } from "./securable";

const schema = z.strictObject({
  ...workspaceField,
  /** The catalog's name, in any case. */
  name: securableName,
});

export type GetCatalogArgs = z.infer<typeof schema>;

const result = z.object({
  ...containerResultFields,
  /** Such as `"MANAGED_CATALOG"`, `"FOREIGN_CATALOG"` or `"DELTASHARING_CATALOG"`. */
  catalogType: z.string().optional(),
  /** `"ISOLATED"` if only the workspaces that are bound to it may use it, and else `"OPEN"`. */
  isolationMode: z.string().default("OPEN"),
  /** For a foreign catalog: the connection to its source. */
  connectionName: z.string().optional(),
  /** For a foreign catalog: what it shows of the source. */
  options: z.record(z.string(), z.string()).default({}),
  /** For a shared catalog: the Delta Sharing provider. */
  providerName: z.string().optional(),
  /** For a shared catalog: the provider's share. */
  shareName: z.string().optional(),
});

export type GetCatalogResult = z.infer<typeof result>;

const lookup: Lookup<GetCatalogArgs, GetCatalogResult> = {
  name: "getCatalog",
  schema,
  async find({ workspace, name }, runtime) {
    const catalog = await findObject<Securable>(runtime, {
      type: "Catalog",
      noun: "catalog",
      place: { workspace },
      by: { name, ignoresCase: true },
    });
    return resultOf(result, { ...catalog, id: catalog.full_name });
  },
};

/**
 * Finds a catalog of the workspace's metastore by its name.
 *
 * @example
 * const { storageRoot } = getCatalogOutput({ name: "sales" });
 */
export function getCatalog(args: GetCatalogArgs): Promise<GetCatalogResult> {
  return lookUp(lookup, args);
}

/** {@link getCatalog}, for arguments that may be outputs. */
export function getCatalogOutput(args: Inputs<GetCatalogArgs>, opts?: LookupOptions): pulumi.Output<GetCatalogResult> {
  return lookUpOutput(lookup, args, opts);
}
