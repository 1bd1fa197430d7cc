import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import type { PrincipalDetails } from "../api/access/principals";
import { entitledBy } from "../resources/access/entitlement-fields";
import { checkLevel, levelFields } from "../resources/access/principal-fields";
import { type Inputs, text } from "../resources/core";
import { type Lookup, type LookupOptions, lookUp, lookUpOutput } from "./lookup";
import { findPrincipal, principalsAt } from "./principal";

const schema = z.strictObject({
  ...levelFields,
  /** The group's name, in any case. */
  displayName: text,
  /** Also counts the groups that this one is in, at any depth, towards `groups`, `roles` and entitlements. Default: `true`. */
  recursive: z.boolean().optional(),
});

export type GetGroupArgs = z.infer<typeof schema>;

/**
 * Every list is sorted. In the account no entitlement is `true`, and `groups` is empty. A caller who is not an admin may see
 * only the id and the name: every list is then empty, and no entitlement is `true`.
 */
export interface GetGroupResult {
  /** The value for a `groupId`. */
  readonly id: string;
  /** Its name. */
  readonly displayName: string;
  /** Its id in an identity provider, or `""`. Only an admin sees it. */
  readonly externalId: string;
  /** How rule sets name it: `groups/` and its name. */
  readonly aclPrincipalId: string;
  /** The ids of its direct members. */
  readonly members: string[];
  /** The users among those. */
  readonly users: string[];
  /** The service principals among those. */
  readonly servicePrincipals: string[];
  /** The groups among those. */
  readonly childGroups: string[];
  /** The ids of the groups that it is in. */
  readonly groups: string[];
  /** Such as `account_admin`, or the ARNs of instance profiles. */
  readonly roles: string[];
  /** Whether its members may open the workspace. */
  readonly workspaceAccess: boolean;
  /** Whether its members may use Databricks SQL. */
  readonly databricksSqlAccess: boolean;
  /** Whether its members may use what is shared with consumers. */
  readonly workspaceConsume: boolean;
  /** Whether its members may create clusters with no policy. */
  readonly allowClusterCreate: boolean;
  /** Whether its members may create instance pools. */
  readonly allowInstancePoolCreate: boolean;
}

function sorted(entries: PrincipalDetails["members"]): string[] {
  return [...new Set(entries.flatMap(({ value }) => value ?? []))].sort();
}

const lookup: Lookup<GetGroupArgs, GetGroupResult> = {
  name: "getGroup",
  schema,
  checks: [checkLevel],
  async find(args, runtime) {
    const group = await findPrincipal(args, "groups", { attribute: "displayName", value: args.displayName }, runtime);
    const parents = args.recursive === false ? [] : sorted(group.groups);
    const line = [group, ...(await (await principalsAt(args, "groups", runtime)).lookup.withAncestors(parents))];
    const { id, displayName = "", externalId = "", members } = group;
    const membersIn = (collection: string): string[] =>
      sorted(members.filter(({ $ref }) => $ref?.startsWith(`${collection}/`)));
    return {
      id,
      displayName,
      externalId,
      aclPrincipalId: `groups/${displayName}`,
      members: sorted(members),
      users: membersIn("Users"),
      servicePrincipals: membersIn("ServicePrincipals"),
      childGroups: membersIn("Groups"),
      groups: sorted(line.flatMap(({ groups }) => groups)),
      roles: sorted(line.flatMap(({ roles }) => roles)),
      ...entitledBy(line.flatMap(({ entitlements }) => entitlements)),
    };
  },
};

/**
 * Finds a group of a workspace, or of the account if that is given, by name.
 *
 * @example
 * const admins = getGroupOutput({ displayName: "admins" });
 */
export function getGroup(args: GetGroupArgs): Promise<GetGroupResult> {
  return lookUp(lookup, args);
}

/** {@link getGroup}, for arguments that may be outputs. */
export function getGroupOutput(args: Inputs<GetGroupArgs>, opts?: LookupOptions): pulumi.Output<GetGroupResult> {
  return lookUpOutput(lookup, args, opts);
}
