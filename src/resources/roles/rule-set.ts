import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import {
  holdsUnknown,
  ignoringCase,
  inPlace,
  keyedBy,
  normalised,
  option,
  replace,
  stableText,
  UNKNOWN,
} from "../../diff";
import type { Group } from "../access/group";
import { applicationId, checkLevel, levelFields, levelRules, principalId } from "../access/principal-fields";
import type { ServicePrincipal } from "../access/service-principal";
import type { User } from "../access/user";
import { INSTEAD_OF_PROVIDER_CONFIG } from "../connections";
import {
  type Claim,
  type Definition,
  eachKnown,
  exactlyOneOf,
  exclusiveField,
  type Inputs,
  type Outputs,
  presenceIn,
  Resource,
} from "../core";
import { entriesOf, entryKey, type GrantRule, grantRule } from "./grant-rules";

const NAME = /^accounts\/([^/]+)\/(?:(\w+\/[^/]+)\/)?ruleSets\/default$/;

const schema = z.strictObject({
  ...levelFields,
  /** The rules are those of this service principal. Give one of `applicationId`, `groupId` and `name`. */
  applicationId: applicationId.optional(),
  /** The rules are those of this group of the account. */
  groupId: principalId.optional(),
  /** The full name of any rule set, such as the account's own: `accounts/{id}/ruleSets/default`. */
  name: z
    .string()
    .regex(
      NAME,
      'must be such as "accounts/{id}/ruleSets/default" or "accounts/{id}/tagPolicies/{id}/ruleSets/default"',
    )
    .optional(),
  /** Who gets which role. Only the declared pairs of role and principal are owned. */
  grantRules: z.array(grantRule),
  ...exclusiveField,
});

export type RuleSetDeclaration = z.infer<typeof schema>;

/** What the rules are about, in one spelling however it is declared: such as `groups/123`, or `accounts/` and an id. */
export function objectOf(args: Pick<RuleSetDeclaration, "applicationId" | "groupId" | "name">): string {
  if (args.applicationId !== undefined) return `servicePrincipals/${args.applicationId.toLowerCase()}`;
  if (args.groupId !== undefined) return `groups/${args.groupId}`;
  const [, accountId = "", object = `accounts/${accountId}`] = NAME.exec(args.name ?? "") ?? [];
  return object.replace(/\/.*/, (id) => id.toLowerCase());
}

export const rulesOn = (object: string): string => `rules of ${object}`;

/** The account and each of its workspaces lead to the same rule set, so the claim holds in them all. */
function claimOnEntries(args: RuleSetDeclaration): Claim {
  const items: string[] = [];
  eachKnown(args.grantRules, ({ role, principals }) =>
    eachKnown(principals, (principal) => items.push(entryKey({ role, principals: [principal] }))),
  );
  return { parent: rulesOn(objectOf(args)), items, at: ["grantRules"], isGlobal: true };
}

const MOVED = "the roles are granted in the new rule set, and then revoked in the old";
const accountOnly = { Group: "Rule sets know only the groups of the account. Give that Group an account." };

export const ruleSetDefinition: Definition<RuleSetDeclaration> = {
  type: "RuleSet",
  schema,
  shownInId: ["applicationId", "groupId", "name"],
  rules: {
    ...levelRules,
    applicationId: replace(MOVED, { as: ignoringCase }),
    groupId: replace(MOVED),
    name: replace(MOVED, { as: ignoringCase }),
    grantRules: inPlace({ as: keyedBy((entry) => entryKey(entry as GrantRule)) }),
    "grantRules.principals": inPlace({ as: normalised((names) => stableText(names).toLowerCase()) }),
    exclusive: option(),
  },
  expand: ({ grantRules = [], ...args }) => ({
    ...args,
    grantRules: holdsUnknown(grantRules) ? UNKNOWN : entriesOf(grantRules as GrantRule[]),
  }),
  outputs: ["etag"],
  references: {
    applicationId: { as: "servicePrincipal", to: { ServicePrincipal: "applicationId" }, holds: true },
    groupId: { as: "group", to: { Group: "id" }, accountOnly, holds: true },
    "grantRules.*.principals.*": {
      to: { User: "userName", Group: "displayName", ServicePrincipal: "applicationId" },
      prefixes: { User: "users/", Group: "groups/", ServicePrincipal: "servicePrincipals/" },
      takesResource: true,
      accountOnly,
      holds: true,
    },
  },
  claims: { RuleSet: claimOnEntries },
  collection: "grantRules",
  insteadOf: {
    ...INSTEAD_OF_PROVIDER_CONFIG,
    api: "Give workspace or account instead.",
    servicePrincipalId:
      "A rule set goes by the application id. Give applicationId, or the resource as servicePrincipal.",
  },
  checks: [checkLevel, (args, report) => exactlyOneOf(presenceIn(args), ["applicationId", "groupId", "name"], report)],
};

export interface RuleSetArgs extends Inputs<Omit<RuleSetDeclaration, "grantRules">> {
  /** The service principal, in place of `applicationId`. It brings its workspace or account. */
  servicePrincipal?: pulumi.Input<ServicePrincipal>;
  /** The group, in place of `groupId`. It brings its account. */
  group?: pulumi.Input<Group>;
  /** Who gets which role. Only the declared pairs of role and principal are owned. */
  grantRules: pulumi.Input<
    readonly pulumi.Input<{
      /** Such as `"roles/servicePrincipal.user"`, which lets a principal run jobs as that service principal. */
      role: pulumi.Input<GrantRule["role"]>;
      /** Who gets it: resources, or names such as `"users/ada@example.com"` and `"groups/analysts"`. */
      principals: pulumi.Input<readonly pulumi.Input<string | User | Group | ServicePrincipal>[]>;
    }>[]
  >;
}

export interface RuleSet extends Outputs<RuleSetDeclaration> {}

/**
 * Who may use or manage a service principal, a group or the account. It owns only the pairs of role and principal that it
 * declares, so several resources and stacks may share a rule set, and its creator stays a manager.
 *
 * @example
 * const robot = new ServicePrincipal("nightly-etl");
 * new RuleSet("nightly-etl", {
 *   servicePrincipal: robot,
 *   grantRules: [{ role: "roles/servicePrincipal.user", principals: ["groups/data-engineers"] }],
 * });
 */
export class RuleSet extends Resource {
  /** The version of the rule set after this resource last wrote to it, if it has. */
  declare readonly etag: pulumi.Output<string | undefined>;

  constructor(name: string, args: RuleSetArgs, opts?: pulumi.CustomResourceOptions) {
    super(ruleSetDefinition, name, args, opts);
  }
}
