import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import type { RestObject } from "../api/rest-collection";
import type { Runtime } from "../api/runtime";
import { accountField, workspaceField } from "../resources/connections";
import { atMostOneOf, type Check, type Inputs, text } from "../resources/core";
import { type Criterion, findObject } from "./find";
import { type Lookup, type LookupOptions, lookUp, lookUpOutput } from "./lookup";
import { resultOf, securableResultFields } from "./securable";

const schema = z.strictObject({
  /** The workspace whose metastore is wanted, if no id, name or region is given. Default: the one that Pulumi config, the environment or `~/.databrickscfg` names. */
  workspace: workspaceField.workspace,
  /** The account to search by id, name or region. Default: the one that Pulumi config, the environment or `~/.databrickscfg` names. */
  account: accountField.account,
  /** The metastore's id. Give at most one of this, `id`, `name` and `region`. */
  metastoreId: text.optional(),
  /** The same as `metastoreId`. */
  id: text.optional(),
  /** The metastore's name, in any case. */
  name: text.optional(),
  /** The region, in any case, such as `"eu-west-1"`. It must hold only one metastore. */
  region: text.optional(),
});

export type GetMetastoreArgs = z.infer<typeof schema>;

const result = z.object({
  ...securableResultFields,
  /** The same as `metastoreId`. */
  id: z.string(),
  /** The region whose workspaces it can be attached to. */
  region: z.string().optional(),
  /** `"aws"`, `"azure"` or `"gcp"`. */
  cloud: z.string().optional(),
  /** What Delta Sharing knows it by: its cloud, region and id, joined by colons. */
  globalMetastoreId: z.string().optional(),
  /** Where managed data is stored by default, as the service reports it. Absent if it has no root. */
  storageRoot: z.string().optional(),
  /** The id of the storage credential that reaches that root. */
  storageRootCredentialId: z.string().optional(),
  /** The name of that credential. */
  storageRootCredentialName: z.string().optional(),
  /** Whether engines outside Databricks may read its data. */
  externalAccessEnabled: z.boolean().default(false),
  /** With whom it may share data: `"INTERNAL"` or `"INTERNAL_AND_EXTERNAL"`. */
  deltaSharingScope: z.string().optional(),
  /** The name under which recipients of its shares see it. */
  deltaSharingOrganizationName: z.string().optional(),
  /** For how long a recipient's token lasts. */
  deltaSharingRecipientTokenLifetimeInSeconds: z.number().optional(),
});

export type GetMetastoreResult = z.infer<typeof result>;

function criterionOf({
  metastoreId,
  id = metastoreId,
  name,
  region,
}: GetMetastoreArgs): Criterion<RestObject> | undefined {
  if (id !== undefined) return { id: id.toLowerCase() };
  if (name !== undefined) return { name, ignoresCase: true };
  if (region === undefined) return undefined;
  return {
    field: "region",
    matches: (metastore) => (metastore.region as string | undefined)?.toLowerCase() === region.toLowerCase(),
  };
}

/** A connection that would be passed over is refused, as the answer could then come from an unintended place. */
const connectionFits: Check<GetMetastoreArgs> = (args, report) => {
  const searchesAccount = criterionOf(args) !== undefined;
  if (searchesAccount && args.workspace)
    report("workspace", "is not used, as an id, a name or a region is looked up in the account. Give account instead.");
  if (!searchesAccount && args.account)
    report(
      "account",
      "needs metastoreId, name or region beside it. For a workspace's metastore, give workspace instead.",
    );
};

async function metastoreOfWorkspace({ workspace }: GetMetastoreArgs, runtime: Runtime): Promise<RestObject> {
  const [{ workspaceClient }, { metastoreSummary }] = await Promise.all([
    import("../api/databricks.js"),
    import("../api/catalog/metastore-summary.js"),
  ]);
  return metastoreSummary(workspaceClient(runtime, workspace));
}

const lookup: Lookup<GetMetastoreArgs, GetMetastoreResult> = {
  name: "getMetastore",
  schema,
  checks: [(args, report) => atMostOneOf(args, ["metastoreId", "id", "name", "region"], report), connectionFits],
  async find(args, runtime) {
    const by = criterionOf(args);
    const metastore = await (by
      ? findObject(runtime, { type: "Metastore", noun: "metastore", place: { account: args.account }, by })
      : metastoreOfWorkspace(args, runtime));
    return resultOf(result, { ...metastore, id: metastore.metastore_id });
  },
};

/**
 * Finds a metastore of the account by its id, name or region, which takes an account admin. With none of those it gives
 * the metastore that the workspace is attached to, which any of its users may ask for.
 *
 * @example
 * const { metastoreId } = getMetastoreOutput({ region: "eu-west-1" });
 */
export function getMetastore(args: GetMetastoreArgs = {}): Promise<GetMetastoreResult> {
  return lookUp(lookup, args);
}

/** {@link getMetastore}, for arguments that may be outputs. */
export function getMetastoreOutput(
  args: Inputs<GetMetastoreArgs> = {},
  opts?: LookupOptions,
): pulumi.Output<GetMetastoreResult> {
  return lookUpOutput(lookup, args, opts);
}
