// A rule gives one role to several principals, and others may give that role to more. So what a resource owns is an
// entry: one role with one principal.
import { uniqBy } from "lodash";
import { z } from "zod";
import { oneOf } from "../core";

export const grantRule = z.strictObject({
  /** Such as `"roles/servicePrincipal.user"`, which lets a principal run jobs as that service principal. */
  role: oneOf(
    "roles/servicePrincipal.user",
    "roles/servicePrincipal.manager",
    "roles/group.manager",
    "roles/group.assumer",
    "roles/marketplace.admin",
    "roles/billing.admin",
    "roles/budgetPolicy.user",
    "roles/budgetPolicy.manager",
    "roles/tagPolicy.assigner",
    "roles/tagPolicy.creator",
    "roles/tagPolicy.manager",
  ),
  /** Who gets it: `users/` and a user name, `groups/` and the name of an account's group, or `servicePrincipals/` and an application id. */
  principals: z.array(
    z
      .string()
      .regex(
        /^(users\/.+|groups\/.+|servicePrincipals\/[\da-fA-F-]{36})$/s,
        'must be such as "users/ada@example.com", "groups/analysts", or "servicePrincipals/" and an application id',
      ),
  ),
});

/** One role, and the principals that have it. */
export type GrantRule = z.infer<typeof grantRule>;

/** Names are compared without case, as the service keeps some of them in lower case. */
export function entryKey({ role, principals: [principal = ""] }: GrantRule): string {
  return `${role} for ${principal.replace(/\/.*/s, (name) => name.toLowerCase())}`;
}

/** The same grants as rules of one principal each. */
export function entriesOf(rules: readonly GrantRule[]): GrantRule[] {
  const entries = rules.flatMap(({ role, principals }) => principals.map((each) => ({ role, principals: [each] })));
  return uniqBy(entries, entryKey);
}
