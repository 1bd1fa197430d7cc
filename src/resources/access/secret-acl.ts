import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { ignoringCase, inPlace, replace } from "../../diff";
import { INSTEAD_OF_PROVIDER_CONFIG, workspaceField, workspaceRule } from "../connections";
import { type Definition, type Inputs, oneOf, type Optional, type Outputs, Resource, text } from "../core";
import { secretName, type SecretScope } from "./secret-scope";

const schema = z.strictObject({
  ...workspaceField,
  /** The name of the scope. */
  scope: secretName,
  /** A user name, a group's name, or a service principal's application id. */
  principal: text,
  /** `"READ"`, `"WRITE"` or `"MANAGE"`. Each includes those before it. */
  permission: oneOf("READ", "WRITE", "MANAGE"),
});

export type SecretAclDeclaration = z.infer<typeof schema>;

const another = replace("the new entry is made, and then the old one is removed", { as: ignoringCase });

export const aclsOf = (scope: string): string => `ACLs of secret scope ${scope.toLowerCase()}`;

export const secretAclDefinition: Definition<SecretAclDeclaration> = {
  type: "SecretAcl",
  schema,
  shownInId: ["scope"],
  rules: { workspace: workspaceRule, scope: another, principal: another, permission: inPlace() },
  references: {
    scope: { as: "secretScope", to: { SecretScope: "id" }, holds: true },
    principal: { to: { User: "userName", Group: "displayName", ServicePrincipal: "applicationId" }, holds: true },
  },
  claims: {
    SecretAcl: ({ scope, principal }: SecretAclDeclaration) => ({
      parent: aclsOf(scope),
      items: [principal.toLowerCase()],
    }),
  },
  insteadOf: INSTEAD_OF_PROVIDER_CONFIG,
};

export interface SecretAclArgs extends Inputs<Optional<SecretAclDeclaration, "scope">> {
  /** The scope, in place of `scope`. It brings its workspace. */
  secretScope?: pulumi.Input<SecretScope>;
}

export interface SecretAcl extends Outputs<SecretAclDeclaration> {}

/**
 * One principal's permission on a secret scope. Other entries stay, and so does a `MANAGE` entry of the one who deploys.
 *
 * @example
 * declare const scope: SecretScope;
 * new SecretAcl("analysts", { secretScope: scope, principal: "analysts", permission: "READ" });
 */
export class SecretAcl extends Resource {
  constructor(name: string, args: SecretAclArgs, opts?: pulumi.CustomResourceOptions) {
    super(secretAclDefinition, name, args, opts);
  }
}
