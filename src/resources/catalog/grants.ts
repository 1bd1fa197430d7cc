import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { ignoringCase, inPlace, keyedBy, option, type Rule } from "../../diff";
import type { Group } from "../access/group";
import type { ServicePrincipal } from "../access/service-principal";
import type { User } from "../access/user";
import type { Metastore } from "../account/metastore";
import { INSTEAD_OF_PROVIDER_CONFIG } from "../connections";
import {
  type Advice,
  type Definition,
  eachKnown,
  exactlyOneOf,
  exclusiveField,
  type Inputs,
  listed,
  type Outputs,
  presenceIn,
  type References,
  Resource,
  text,
} from "../core";
import type { Catalog } from "./catalog";
import type { ExternalConnection } from "./external-connection";
import type { ExternalLocation } from "./external-location";
import {
  DEPARTURES,
  OBJECT_FIELDS,
  type ObjectField,
  objectFieldOf,
  placementIn,
  RESOURCE_TYPES,
} from "./grants-objects";
import { claimOnPairs, entryKey, withOnePairEach } from "./grants-pairs";
import { faultInPrivilege, isKnownOnlyElsewhere, privilegeWord } from "./privileges";
import type { RegisteredModel } from "./registered-model";
import type { Schema } from "./schema";
import { anyWorkspaceRule, heldByAncestors, idsInLineage, LINEAGE, securableFields } from "./securable";
import type { ServiceCredential } from "./service-credential";
import type { StorageCredential } from "./storage-credential";
import type { Volume } from "./volume";

/** A full name with as many parts as the example has. */
function nameLike(example: string): z.ZodString {
  const form = new RegExp(`^${example.replace(/\w+|\./g, (part) => (part === "." ? "\\." : "[^.]+"))}$`);
  return z
    .string()
    .regex(form, `must be a full name of the form ${example}. Write it so, or pass the resource if there is one`)
    .regex(/^[^\s/\p{Cc}]*$/u, "cannot hold a space, a slash or a control character. Check the name");
}

const grant = z.strictObject({
  /** A user's name, an account group's name, a service principal's application id, or `"account users"`. */
  principal: text,
  /** Such as `"USE_SCHEMA"` and `"SELECT"`. Spaces may stand for the underscores. */
  privileges: z.array(privilegeWord),
});

const schema = z.strictObject({
  /** Any workspace that is attached to the metastore. Default: that of a resource given as the object, else the ambient one. */
  workspace: securableFields.workspace,
  /** Who gets which privileges. Only these pairs of a principal and a privilege are owned. */
  grants: z.array(grant),
  /** The object is the metastore of this id, to which the workspace must be attached. */
  metastore: text.optional(),
  /** The object is this catalog. What it holds inherits the grants. */
  catalog: nameLike("catalog").optional(),
  /** The object is this schema, such as `sales.raw`. What it holds inherits the grants. */
  schema: nameLike("catalog.schema").optional(),
  /** The object is this table or view, such as `sales.raw.orders`. */
  table: nameLike("catalog.schema.table").optional(),
  /** The object is this volume, such as `sales.raw.inbox`. */
  volume: nameLike("catalog.schema.volume").optional(),
  /** The object is this function, such as `sales.raw.mask`. */
  function: nameLike("catalog.schema.function").optional(),
  /** The object is this registered model, such as `sales.models.churn`. */
  model: nameLike("catalog.schema.model").optional(),
  /** The object is this external location. */
  externalLocation: nameLike("location").optional(),
  /** The object is this storage credential. */
  storageCredential: nameLike("credential").optional(),
  /** The object is this service credential. */
  credential: nameLike("credential").optional(),
  /** The object is this connection to a federated source. */
  foreignConnection: nameLike("connection").optional(),
  ...exclusiveField,
});

export type GrantsDeclaration = z.infer<typeof schema>;

const objectRule = inPlace({
  as: ignoringCase,
  reason: "follows a rename with no write; on another object, the grants are made there and then revoked here",
});

const objectReferences: References = Object.fromEntries(
  Object.entries(RESOURCE_TYPES).flatMap(([field, type]) => {
    const gives = field === "metastore" ? "id" : "fullName";
    return type === undefined ? [] : [[field, { to: { [type]: gives }, takesResource: true, holds: true }]];
  }),
);

const ACCOUNT_GROUPS = "Unity Catalog knows no workspace-local group, so the group must be an account's.";

const adviseOnPrivileges: Advice<GrantsDeclaration> = ({ args, applied }) => {
  const field = objectFieldOf(args);
  const deployed = applied && field in applied ? applied.grants.flatMap(({ privileges }) => privileges) : [];
  const unexpected = new Set<string>();
  eachKnown(args.grants, ({ privileges }) =>
    eachKnown(
      privileges,
      (word) => isKnownOnlyElsewhere(field, word) && !deployed.includes(word) && unexpected.add(word),
    ),
  );
  return unexpected.size > 0
    ? `grants ${listed([...unexpected])}, which this version does not know as a privilege of ${field}. It is sent, and the service decides.`
    : undefined;
};

export const grantsDefinition: Definition<GrantsDeclaration> = {
  type: "Grants",
  schema,
  shownInId: ["metastore"],
  rules: {
    workspace: anyWorkspaceRule,
    grants: inPlace({ as: keyedBy(entryKey) }),
    "grants.principal": inPlace({ as: ignoringCase }),
    ...(Object.fromEntries(OBJECT_FIELDS.map((field) => [field, objectRule])) as Record<ObjectField, Rule>),
    fullName: option(),
    exclusive: option(),
  },
  expand: withOnePairEach,
  collection: "grants",
  computed: { fullName: OBJECT_FIELDS },
  outputs: [LINEAGE, DEPARTURES],
  // The pairs that are still to be revoked may name a principal that was secret.
  secrets: [DEPARTURES],
  references: {
    ...objectReferences,
    fullName: heldByAncestors,
    "grants.*.principal": {
      to: { Group: "displayName", User: "userName", ServicePrincipal: "applicationId" },
      takesResource: true,
      accountOnly: { Group: `${ACCOUNT_GROUPS} Give it account, or give the name of an account's group.` },
      holds: true,
    },
  },
  ancestorIds: (outputs) => [placementIn(outputs)?.metastoreId ?? [], idsInLineage(outputs)].flat(),
  hasGlobalIds: true,
  claims: { Grants: claimOnPairs },
  insteadOf: {
    ...INSTEAD_OF_PROVIDER_CONFIG,
    principal: "List it in grants, as in [{ principal, privileges }].",
    privileges: "List them in grants, as in [{ principal, privileges }].",
  },
  checks: [
    (args, report) => exactlyOneOf(presenceIn(args), OBJECT_FIELDS, report),
    (args, report) => {
      if (OBJECT_FIELDS.filter((field) => field in args).length !== 1) return;
      eachKnown(args.grants, ({ privileges }, entry) =>
        eachKnown(privileges, (word, index) => {
          const fault = faultInPrivilege(objectFieldOf(args), word);
          if (fault !== undefined) report(["grants", entry, "privileges", index], fault);
        }),
      );
    },
    (args, report) =>
      eachKnown(args.grants, ({ principal }, entry) => {
        if (principal !== "admins" && principal !== "users") return;
        const fix = `Name one of those, or "account users" for everyone.`;
        report(["grants", entry, "principal"], `is a built-in group of the workspace. ${ACCOUNT_GROUPS} ${fix}`);
      }),
  ],
  advice: [adviseOnPrivileges],
};

type Grant = z.infer<typeof grant>;

/** One principal's privileges. */
export interface GrantArgs extends Inputs<Omit<Grant, "principal">> {
  /** An account's `Group`, a `User` or a `ServicePrincipal`; or its name or application id; or `"account users"`. */
  principal: pulumi.Input<string | Group | User | ServicePrincipal>;
}

export interface GrantsArgs extends Inputs<Pick<GrantsDeclaration, "workspace" | "table" | "function" | "exclusive">> {
  /** Who gets which privileges. Only these pairs of a principal and a privilege are owned. */
  grants: pulumi.Input<readonly pulumi.Input<GrantArgs>[]>;
  /** The object is this `Metastore`, or the one of this id. The workspace must be attached to it. */
  metastore?: pulumi.Input<string | Metastore>;
  /** The object is this catalog, or the one of this name. A resource brings its workspace. */
  catalog?: pulumi.Input<string | Catalog>;
  /** The object is this schema, or the one of this full name, such as `sales.raw`. A resource brings its workspace. */
  schema?: pulumi.Input<string | Schema>;
  /** The object is this volume, or the one of this full name. A resource brings its workspace. */
  volume?: pulumi.Input<string | Volume>;
  /** The object is this registered model, or the one of this full name. A resource brings its workspace. */
  model?: pulumi.Input<string | RegisteredModel>;
  /** The object is this `ExternalLocation`, or the one of this name. A resource brings its workspace. */
  externalLocation?: pulumi.Input<string | ExternalLocation>;
  /** The object is this `StorageCredential`, or the one of this name. A resource brings its workspace. */
  storageCredential?: pulumi.Input<string | StorageCredential>;
  /** The object is this `ServiceCredential`, or the one of this name. A resource brings its workspace. */
  credential?: pulumi.Input<string | ServiceCredential>;
  /** The object is this `ExternalConnection`, or the one of this name. A resource brings its workspace. */
  foreignConnection?: pulumi.Input<string | ExternalConnection>;
}

export interface Grants extends Outputs<GrantsDeclaration> {}

/**
 * Privileges on one object of Unity Catalog. It owns only the pairs of a principal and a privilege that it lists, so
 * several resources and stacks may share an object, and even a principal. It follows a renamed object with no write. The
 * one who deploys keeps what it needs to manage the object, even with `exclusive`.
 *
 * @example
 * const raw = new Schema("raw", { catalogName: "sales" });
 * new Grants("raw", { schema: raw, grants: [{ principal: "analysts", privileges: ["USE_SCHEMA", "SELECT"] }] });
 */
export class Grants extends Resource {
  constructor(name: string, args: GrantsArgs, opts?: pulumi.CustomResourceOptions) {
    super(grantsDefinition, name, args, opts);
  }
}
