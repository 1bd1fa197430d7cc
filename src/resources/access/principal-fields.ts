import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { inPlace, type JsonObject, option, type Rule, type RuleTable } from "../../diff";
import { accountField, accountRule, INSTEAD_OF_PROVIDER_CONFIG, workspaceField, workspaceRule } from "../connections";
import { atMostOneOf, type Check, text } from "../core";
import {
  consumerChecks,
  type Entitled,
  ENTITLEMENT_FIELDS,
  entitlementFields,
  entitlementRules,
} from "./entitlement-fields";

/** The id of a user, a service principal or a group. */
export const principalId = z.string().regex(/^\d+$/, "must be an id of digits, not a name or an application id");

export const applicationId = z.guid("must be an application id, such as 12345678-90ab-cdef-1234-567890abcdef");

/** For what can be in a workspace or in the account. */
export const levelFields = {
  ...workspaceField,
  /** The account, to act there and not in a workspace. */
  account: accountField.account,
};

type Level = z.infer<z.ZodObject<typeof levelFields>>;

/** A connection that was not there before takes the place of the other kind. */
function orOtherLevel(rule: Rule): Rule {
  return {
    ...rule,
    effectOf: (from, to) =>
      from === undefined && to !== undefined ? "replace" : (rule.effectOf?.(from, to) ?? "none"),
    reason: "an identity cannot move between workspaces or accounts",
  };
}

export const levelRules = { workspace: orOtherLevel(workspaceRule), account: orOtherLevel(accountRule) };

export const checkLevel: Check<Level> = (args, report) => atMostOneOf(args, ["workspace", "account"], report);

/** What users, service principals and groups have in common. */
export const principalFields = {
  ...levelFields,
  /** Its id in an identity provider. Default: left to that provider. */
  externalId: text.optional(),
  ...entitlementFields,
};

export const principalRules = { ...levelRules, externalId: inPlace(), ...entitlementRules, ifExists: option() };

export const principalChecks: readonly Check<Level & Entitled>[] = [
  checkLevel,
  ...consumerChecks,
  (args, report) => {
    // By key, since the fault does not depend on values that may be unknown.
    const [field] = ENTITLEMENT_FIELDS.filter((key) => key in args);
    if (field !== undefined && args.account !== undefined) {
      report(
        field,
        "is an entitlement, which exists only in a workspace. Assign the principal to one, and set it there with Entitlements.",
      );
    }
  },
];

/** For those who sign in. */
export const activityFields = {
  /** Whether it may sign in. Default: `true` at create, and then left as it is. */
  active: z.boolean().optional(),
  /**
   * Removing the resource deactivates it, which keeps its objects and can be undone, in place of deleting it. Default: `true`
   * in the account, but for a service principal with no `applicationId`; `false` in a workspace.
   */
  disableAsUserDeletion: z.boolean().optional(),
};

export const activityRules = { active: inPlace({ clearWith: true }), disableAsUserDeletion: option() };

/** A workspace may ignore or refuse an edit of a user's or a service principal's display name, so there it stays. */
export const displayNameRule = inPlace({ staysIfRemoved: true });

export function displayNameRulesFor({ account }: JsonObject): RuleTable {
  return account === undefined ? {} : { displayName: inPlace() };
}

const computed = "Remove it: it is an output.";
const keptFolder = "Remove it: the folders of a principal are never deleted with it.";

export const INSTEAD_OF_PRINCIPAL_ARGUMENTS: Readonly<Record<string, string>> = {
  ...INSTEAD_OF_PROVIDER_CONFIG,
  api: "Give workspace or account instead.",
  force: 'Set ifExists: "adopt" instead.',
  forceDeleteHomeDir: keptFolder,
  forceDeleteRepos: keptFolder,
  aclPrincipalId: computed,
  home: computed,
  repos: computed,
};

/**
 * The stored id of a service principal is the service's, then `/` and the application id if Databricks made that. Of what is not declared, only the
 * id stays known in the preview of an update, and grants and tokens depend on the application id.
 */
export function partsOfId(id: string): { readonly scimId: string; readonly generated?: string } {
  const [scimId = "", generated] = id.split("/");
  return { scimId, generated };
}

export interface Paths {
  /** How rule sets name it, such as `users/ada@example.com`. */
  readonly aclPrincipalId: string;
  /** Its home folder. */
  readonly home: string;
  /** Its folder of Git repositories. */
  readonly repos: string;
}

/** By a user name or an application id, which the service keeps in lower case. */
export function pathsOf(kind: "users" | "servicePrincipals", given: string): Paths {
  const name = given.toLowerCase();
  return { aclPrincipalId: `${kind}/${name}`, home: `/Users/${name}`, repos: `/Repos/${name}` };
}

/** An argument that defaults to the Pulumi name. Under `setMocks` no provider runs to fill it in. */
export function orName(argument: pulumi.Output<string | undefined>, name: string): pulumi.Output<string> {
  return argument.apply((value) => value ?? name);
}
