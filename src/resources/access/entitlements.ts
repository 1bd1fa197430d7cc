import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { replace } from "../../diff";
import { INSTEAD_OF_PROVIDER_CONFIG, workspaceField, workspaceRule } from "../connections";
import { type Definition, exactlyOneOf, type Inputs, type Outputs, presenceIn, Resource } from "../core";
import { entitlementClaims } from "./entitlement-claims";
import { consumerChecks, entitlementFields, entitlementRules } from "./entitlement-fields";
import type { Group } from "./group";
import { principalId } from "./principal-fields";
import type { ServicePrincipal } from "./service-principal";
import type { User } from "./user";

const schema = z.strictObject({
  ...workspaceField,
  /** The user. Give one of `userId`, `groupId` and `servicePrincipalId`. */
  userId: principalId.optional(),
  /** The group. */
  groupId: principalId.optional(),
  /** The service principal, by its id and not its application id. */
  servicePrincipalId: principalId.optional(),
  ...entitlementFields,
});

export type EntitlementsDeclaration = z.infer<typeof schema>;

const another = replace("the new principal is entitled, and the old one no longer");

export const entitlementsDefinition: Definition<EntitlementsDeclaration> = {
  type: "Entitlements",
  schema,
  shownInId: ["userId", "groupId", "servicePrincipalId"],
  rules: {
    workspace: workspaceRule,
    userId: another,
    groupId: another,
    servicePrincipalId: another,
    ...entitlementRules,
  },
  references: {
    userId: { as: "user", to: { User: "id" }, holds: true },
    groupId: { as: "group", to: { Group: "id" }, holds: true },
    servicePrincipalId: { as: "servicePrincipal", to: { ServicePrincipal: "id" }, holds: true },
  },
  claims: entitlementClaims,
  insteadOf: {
    ...INSTEAD_OF_PROVIDER_CONFIG,
    account: "Entitlements exist only in a workspace. Assign the principal to one, and give that as workspace.",
  },
  checks: [
    (args, report) => exactlyOneOf(presenceIn(args), ["userId", "groupId", "servicePrincipalId"], report),
    ...consumerChecks,
  ],
};

export interface EntitlementsArgs extends Inputs<EntitlementsDeclaration> {
  /** The user, in place of `userId`. A workspace's user brings its workspace. */
  user?: pulumi.Input<User>;
  /** The group, in place of `groupId`. A workspace's group brings its workspace. */
  group?: pulumi.Input<Group>;
  /** The service principal, in place of `servicePrincipalId`. A workspace's principal brings its workspace. */
  servicePrincipal?: pulumi.Input<ServicePrincipal>;
}

export interface Entitlements extends Outputs<EntitlementsDeclaration> {}

/**
 * Entitlements, in one workspace, of a principal that was made elsewhere, such as a group of the account. Only the declared
 * ones are owned, and removing the resource takes away those that are `true`.
 *
 * @example
 * const engineers = getGroupOutput({ displayName: "engineers" });
 * new Entitlements("engineers", { groupId: engineers.id, workspaceAccess: true, allowClusterCreate: true });
 */
export class Entitlements extends Resource {
  constructor(name: string, args: EntitlementsArgs, opts?: pulumi.CustomResourceOptions) {
    super(entitlementsDefinition, name, args, opts);
  }
}
