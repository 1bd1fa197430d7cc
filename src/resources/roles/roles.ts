import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { inPlace, option, ownedByEntry, replace } from "../../diff";
import { principalIn } from "../access/entitlement-claims";
import type { Group } from "../access/group";
import { checkLevel, levelFields, levelRules, principalId } from "../access/principal-fields";
import type { ServicePrincipal } from "../access/service-principal";
import type { User } from "../access/user";
import { INSTEAD_OF_PROVIDER_CONFIG } from "../connections";
import {
  type Claim,
  type Definition,
  eachKnown,
  evidentlyMeant,
  exactlyOneOf,
  exclusiveField,
  type Inputs,
  type Outputs,
  presenceIn,
  Resource,
  text,
} from "../core";
import { type InstanceProfile, PROFILE_ARN } from "./instance-profile";

export const ACCOUNT_ADMIN = "account_admin";

const schema = z.strictObject({
  ...levelFields,
  /** The user. Give one of `userId`, `groupId` and `servicePrincipalId`. */
  userId: principalId.optional(),
  /** The group. Its members have its roles. */
  groupId: principalId.optional(),
  /** The service principal, by its id and not its application id. */
  servicePrincipalId: principalId.optional(),
  /** In the account, such as `"account_admin"`. In an AWS workspace, instance profiles. Only the declared ones are owned. */
  roles: z.array(text),
  ...exclusiveField,
});

export type RolesDeclaration = z.infer<typeof schema>;

export const rolesOf = (args: RolesDeclaration): string => `roles of ${principalIn(args).join("/")}`;

function claimOnRoles(args: RolesDeclaration): Claim {
  const items: string[] = [];
  eachKnown(args.roles, (role) => items.push(role));
  return { parent: rolesOf(args), items, at: ["roles"] };
}

function faultIn(role: string, isInAccount: boolean): string | undefined {
  if (isInAccount && PROFILE_ARN.test(role))
    return "is an instance profile, which exists only in a workspace. Give workspace, and not account.";
  if (role === ACCOUNT_ADMIN)
    return isInAccount ? undefined : "is a role of the account, and this resource is in a workspace. Give account.";
  if (role.startsWith("roles/")) return "is a role of a rule set. Grant it with RuleSet.";
  return evidentlyMeant(role, [ACCOUNT_ADMIN]) && `looks misspelt. Did you mean "${ACCOUNT_ADMIN}"?`;
}

const another = replace("the new principal gets the roles, and then the old one loses them");

export const rolesDefinition: Definition<RolesDeclaration> = {
  type: "Roles",
  schema,
  shownInId: ["userId", "groupId", "servicePrincipalId"],
  rules: {
    ...levelRules,
    userId: another,
    groupId: another,
    servicePrincipalId: another,
    roles: inPlace({ as: ownedByEntry }),
    exclusive: option(),
  },
  references: {
    userId: { as: "user", to: { User: "id" }, holds: true },
    groupId: { as: "group", to: { Group: "id" }, holds: true },
    servicePrincipalId: { as: "servicePrincipal", to: { ServicePrincipal: "id" }, holds: true },
    "roles.*": { to: { InstanceProfile: "instanceProfileArn" }, takesResource: true, holds: true },
  },
  claims: { Roles: claimOnRoles },
  collection: "roles",
  insteadOf: {
    ...INSTEAD_OF_PROVIDER_CONFIG,
    api: "Give workspace or account instead.",
    role: "List every role of the principal in roles.",
    instanceProfileId: "List the profile in roles.",
  },
  checks: [
    checkLevel,
    (args, report) => exactlyOneOf(presenceIn(args), ["userId", "groupId", "servicePrincipalId"], report),
    (args, report) =>
      eachKnown(args.roles, (role, index) => {
        const fault = faultIn(role, args.account !== undefined);
        if (fault !== undefined) report(["roles", index], fault);
      }),
  ],
};

export interface RolesArgs extends Inputs<Omit<RolesDeclaration, "roles">> {
  /** The user, in place of `userId`. It brings its workspace or account. */
  user?: pulumi.Input<User>;
  /** The group, in place of `groupId`. It brings its workspace or account. */
  group?: pulumi.Input<Group>;
  /** The service principal, in place of `servicePrincipalId`. It brings its workspace or account. */
  servicePrincipal?: pulumi.Input<ServicePrincipal>;
  /** In the account, such as `"account_admin"`. In an AWS workspace, instance profiles or their ARNs. Only the declared ones are owned. */
  roles: pulumi.Input<readonly pulumi.Input<string | InstanceProfile>[]>;
}

export interface Roles extends Outputs<RolesDeclaration> {}

/**
 * Roles of one user, group or service principal. Others' roles stay unless `exclusive` is set. `account_admin` is never
 * taken from the one who deploys, nor from a group that it is in.
 *
 * @example
 * declare const engineers: Group, etl: InstanceProfile;
 * new Roles("engineers", { group: engineers, roles: [etl] });
 */
export class Roles extends Resource {
  constructor(name: string, args: RolesArgs, opts?: pulumi.CustomResourceOptions) {
    super(rolesDefinition, name, args, opts);
  }
}
