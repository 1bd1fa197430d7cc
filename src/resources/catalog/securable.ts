// What the objects of a metastore have in common. Each goes by a name that can change, is reached through any workspace
// that is attached to the metastore, and may hold other people's data.
import * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import {
  conditional,
  holdsUnknown,
  ignoringCase,
  inPlace,
  type JsonObject,
  member,
  option,
  rename,
  normalisedText,
  type Rule,
  type Sameness,
  UNKNOWN,
  type Value,
} from "../../diff";
import { INSTEAD_OF_PROVIDER_CONFIG, isSamePlace, workspaceField } from "../connections";
import {
  allowReplaceField,
  type Definition,
  extraField,
  ifExistsField,
  type Reference,
  type References,
  text,
} from "../core";

/** The hidden output that says which object this is, and where it was last seen. A stored format. */
export const LINEAGE = "__plumblineLineage";

/** One part of a full name. */
export const securableName = text
  .max(255)
  .regex(/^[^.]*$/, "cannot hold a dot. Give only its own part of the name, and each parent in a field of its own")
  .regex(/^[^\s/\p{Cc}]*$/u, "cannot hold a space, a slash or a control character. Use an underscore instead");

export const storageUrl = text
  .regex(
    /^(?!https?:)[a-z][a-z\d]*:\/\/[^/]/i,
    "must be a URL of cloud storage, such as s3://bucket/path, gs://bucket/path or abfss://container@account.dfs.core.windows.net/path",
  )
  .regex(/^\S*$/, "cannot hold a space. Write it as %20")
  // It would count as another place, so a slash added to a location's url would replace the catalogs under it.
  .regex(
    /^(?![^/]*\/\/.*\/\/)/,
    "has two slashes in a row. If it is built from a url that ends in a slash, as a bare bucket's does in a lookup, remove that slash",
  )
  .regex(
    /^(?!abfss:\/\/[^/@]+(\/|$))/i,
    "must name the container and the account, as in abfss://container@account.dfs.core.windows.net",
  );

/** The service adds a slash to a bare bucket and takes one from a path. It may also normalise the rest. */
export const sameUrl: Sameness = normalisedText((url) =>
  url
    .replace(/^[^/]*\/\/[^/]*/, (origin) => origin.toLowerCase().replace(/^s3[an]:/, "s3:"))
    .replace(/%([2-7][\da-f])/gi, (_code, digits: string) => String.fromCharCode(parseInt(digits, 16)))
    .replace(/\/+$/, ""),
);

export const securableFields = {
  /** Any workspace that is attached to the metastore. Default: the one that Pulumi config, the environment or `~/.databrickscfg` names, which is then recorded. */
  workspace: workspaceField.workspace,
  /** Its own name, without those of its parents. It is stored in lower case. Default: the Pulumi name. */
  name: securableName.optional(),
  /** A description. */
  comment: z.string().optional(),
  /**
   * A user's name, an account group's name, or a service principal's application id. The old owner keeps no rights, so
   * name a group that holds the one who deploys. Default: the one who made it.
   */
  owner: text.optional(),
  ...extraField,
  ...ifExistsField,
  ...allowReplaceField,
};

/** Another workspace replaces nothing. The update checks that it shows the same object. */
export const anyWorkspaceRule: Rule = {
  ...option(),
  ...conditional(
    "it must be attached to the same metastore",
    (from, to) => (isSamePlace(from, to) ? "none" : "inPlace"),
    { atWorst: "inPlace" },
  ),
};

export const securableRules = {
  workspace: anyWorkspaceRule,
  name: rename({ as: ignoringCase }),
  fullName: option(),
  comment: inPlace({ clearWith: "" }),
  owner: inPlace({ as: ignoringCase, staysIfRemoved: true }),
  extra: inPlace({ staysIfRemoved: true }),
  ifExists: option(),
  allowReplace: option(),
};

/** For the name of a parent, or of another object to which this one is tied for life. */
export const followsRename: Rule = inPlace({
  as: ignoringCase,
  staysIfRemoved: true,
  reason: "follows a rename with no write; a move is refused",
});

export const inCatalog: References = {
  catalogName: { as: "catalog", to: { Catalog: "name" } },
};

export const inSchema: References = {
  catalogName: { as: "schema", to: { Schema: "catalogName" } },
  schemaName: { as: "schema", to: { Schema: "name" } },
};

/** For a full name: the catalog and the schema in it hold the object. */
export const heldByAncestors: Reference = {
  to: { Catalog: "fullName", Schema: "fullName" },
  holds: true,
  isOfAncestors: true,
};

const NAME_PARTS = ["catalogName", "schemaName", "name"];

/** Such as `sales.raw.inbox`, in the lower case in which the service stores it. */
export function fullNameOf(args: JsonObject): string {
  const parts = NAME_PARTS.flatMap((part) => (args[part] as string | undefined) ?? []);
  return holdsUnknown(parts) ? UNKNOWN : parts.join(".").toLowerCase();
}

/** The ids in a stored lineage: those of the object's ancestors, and last its own. */
export function idsInLineage(outputs: JsonObject): string[] {
  const levels = (member(outputs[LINEAGE], "levels") ?? []) as Value[];
  return levels.map((level) => member(level, "id") as string);
}

/** Completes the definition of an object that goes by name. */
export function securable<Args extends { name?: string }>(
  definition: Omit<Definition<Args>, "schema"> & { readonly schema: z.ZodType<Args> & { shape: object } },
): Definition<Args> {
  const identity = NAME_PARTS.filter((part) => part in definition.schema.shape) as (keyof Args & string)[];
  return {
    // Parents may have been renamed since they were stored, so their names cannot show that the two objects are apart.
    clashes: (applied, wanted) => applied.name?.toLowerCase() === wanted.name?.toLowerCase(),
    ...definition,
    nameField: "name",
    identity,
    computed: { fullName: identity },
    underMocks(pulumiName, { catalogName, schemaName, name: given }) {
      const name = pulumi.output(given as pulumi.Input<string | undefined>).apply((known) => known ?? pulumiName);
      const parts = { catalogName, schemaName, name } as Record<string, pulumi.Input<string>>;
      return { name, fullName: pulumi.output(parts).apply(fullNameOf) };
    },
    outputs: ["metastoreId", LINEAGE, ...(definition.outputs ?? [])],
    references: { ...definition.references, fullName: heldByAncestors },
    ancestorIds: (outputs) => [outputs.metastoreId as string, ...idsInLineage(outputs).slice(0, -1)],
    hasGlobalIds: true,
    insteadOf: {
      ...INSTEAD_OF_PROVIDER_CONFIG,
      metastoreId: "It is made in the metastore of its workspace. Remove metastoreId.",
      ...definition.insteadOf,
    },
  };
}

export interface SecurableOutputs {
  /** Its own name, as declared. It changes only once a rename has landed. */
  readonly name: pulumi.Output<string>;
  /** The name with those of its parents, in lower case, such as `sales.raw`. It is known in preview. */
  readonly fullName: pulumi.Output<string>;
  /** The metastore that holds it. */
  readonly metastoreId: pulumi.Output<string>;
}
