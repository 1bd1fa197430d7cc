import * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { inPlace } from "../../diff";
import { type Definition, ifExistsField, type Inputs, type Outputs, Resource, text } from "../core";
import { entitlementClaims } from "./entitlement-claims";
import {
  INSTEAD_OF_PRINCIPAL_ARGUMENTS,
  orName,
  principalChecks,
  principalFields,
  principalRules,
} from "./principal-fields";

const schema = z.strictObject({
  /** The name, which is unique. Default: the Pulumi name. */
  displayName: text.optional(),
  ...principalFields,
  ...ifExistsField,
});

export type GroupDeclaration = z.infer<typeof schema>;

export const groupDefinition: Definition<GroupDeclaration> = {
  type: "Group",
  schema,
  rules: { displayName: inPlace(), ...principalRules },
  spelling: "camelCase",
  nameField: "displayName",
  claims: entitlementClaims,
  holds: { contents: "its grants, memberships and entitlements" },
  insteadOf: { ...INSTEAD_OF_PRINCIPAL_ARGUMENTS, members: "Declare the members in a GroupMembers resource." },
  checks: principalChecks,
};

export interface GroupArgs extends Inputs<GroupDeclaration> {}

export interface Group extends Outputs<GroupDeclaration> {
  readonly displayName: pulumi.Output<string>;
}

/**
 * A group of the account if that is given, or else a workspace-local one, which Unity Catalog cannot use. Its members are
 * left to {@link GroupMembers} or an identity provider.
 *
 * @example
 * new Group("analysts", { workspaceAccess: true, databricksSqlAccess: true });
 */
export class Group extends Resource {
  /** How rule sets name the group: `groups/` and its name. */
  readonly aclPrincipalId: pulumi.Output<string>;

  constructor(name: string, args: GroupArgs = {}, opts?: pulumi.CustomResourceOptions) {
    super(groupDefinition, name, args, opts);
    this.aclPrincipalId = pulumi.interpolate`groups/${orName(this.displayName, name)}`;
  }
}
