import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { ignoringCase, replace } from "../../diff";
import { type Definition, ifExistsField, type Inputs, type Outputs, Resource, text } from "../core";
import { entitlementClaims } from "./entitlement-claims";
import {
  activityFields,
  activityRules,
  displayNameRule,
  displayNameRulesFor,
  INSTEAD_OF_PRINCIPAL_ARGUMENTS,
  orName,
  pathsOf,
  principalChecks,
  principalFields,
  principalRules,
} from "./principal-fields";

const schema = z.strictObject({
  /** The e-mail address with which the user signs in, in any case. Default: the Pulumi name. */
  userName: text.optional(),
  /** The name that others see. With identity federation, only the account can change it later. Default: left to the service or an identity provider. */
  displayName: text.optional(),
  ...principalFields,
  ...activityFields,
  ...ifExistsField,
});

export type UserDeclaration = z.infer<typeof schema>;

export const userDefinition: Definition<UserDeclaration> = {
  type: "User",
  schema,
  rules: {
    userName: replace("another name is another user", { as: ignoringCase }),
    displayName: displayNameRule,
    ...principalRules,
    ...activityRules,
  },
  rulesFor: displayNameRulesFor,
  spelling: "camelCase",
  nameField: "userName",
  claims: entitlementClaims,
  holds: { contents: "its grants, memberships and entitlements" },
  insteadOf: INSTEAD_OF_PRINCIPAL_ARGUMENTS,
  checks: principalChecks,
};

export interface UserArgs extends Inputs<UserDeclaration> {}

export interface User extends Outputs<UserDeclaration> {
  readonly userName: pulumi.Output<string>;
}

/**
 * A user of a workspace, or of the account if that is given. Roles and memberships that others set stay. Removing an
 * account's user deactivates it, and declaring it again reactivates it.
 *
 * @example
 * new User("ada", { userName: "ada@example.com", workspaceAccess: true });
 */
export class User extends Resource {
  /** How rule sets name the user: `users/` and the user name. */
  readonly aclPrincipalId: pulumi.Output<string>;
  /** The user's home folder. */
  readonly home: pulumi.Output<string>;
  /** The user's folder of Git repositories. */
  readonly repos: pulumi.Output<string>;

  constructor(name: string, args: UserArgs = {}, opts?: pulumi.CustomResourceOptions) {
    super(userDefinition, name, args, opts);
    const paths = orName(this.userName, name).apply((userName) => pathsOf("users", userName));
    this.aclPrincipalId = paths.aclPrincipalId;
    this.home = paths.home;
    this.repos = paths.repos;
  }
}
