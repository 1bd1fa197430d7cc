import * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { ignoringCase, replace } from "../../diff";
import { type Definition, ifExistsOrAnotherField, type Inputs, type Outputs, Resource, text } from "../core";
import { entitlementClaims } from "./entitlement-claims";
import {
  activityFields,
  activityRules,
  applicationId,
  displayNameRule,
  displayNameRulesFor,
  INSTEAD_OF_PRINCIPAL_ARGUMENTS,
  partsOfId,
  pathsOf,
  principalChecks,
  principalFields,
  principalRules,
} from "./principal-fields";

const schema = z.strictObject({
  /** The application id of a Microsoft Entra principal, or of one that the account has. Default: Databricks makes one. */
  applicationId: applicationId.optional(),
  /** The name that others see. Only the account can change it later. Default: the Pulumi name, unless `applicationId` is given. */
  displayName: text.optional(),
  ...principalFields,
  ...activityFields,
  ...ifExistsOrAnotherField,
});

export type ServicePrincipalDeclaration = z.infer<typeof schema>;

export const servicePrincipalDefinition: Definition<ServicePrincipalDeclaration> = {
  type: "ServicePrincipal",
  schema,
  rules: {
    applicationId: replace("another application id is another principal", { as: ignoringCase }),
    displayName: displayNameRule,
    ...principalRules,
    ...activityRules,
  },
  rulesFor: displayNameRulesFor,
  spelling: "camelCase",
  nameField: "displayName",
  overName: "applicationId",
  outputs: ["clientId"],
  claims: entitlementClaims,
  holds: { contents: "its grants, memberships and entitlements" },
  insteadOf: INSTEAD_OF_PRINCIPAL_ARGUMENTS,
  checks: principalChecks,
  advice: [
    ({ args, changes }) =>
      !("account" in args) && changes.some(({ path, kind }) => path[0] === "displayName" && kind === "changed")
        ? "has a new displayName, which a workspace may not take. The deploy then fails. Rename it in the account first."
        : undefined,
  ],
};

export interface ServicePrincipalArgs extends Inputs<ServicePrincipalDeclaration> {}

export interface ServicePrincipal extends Outputs<ServicePrincipalDeclaration> {
  /** The application id, declared or made by Databricks. Grants and tokens name the principal by it. */
  readonly applicationId: pulumi.Output<string>;
}

/**
 * A service principal of a workspace, or of the account if that is given. Roles and memberships that others set stay.
 *
 * @example
 * const robot = new ServicePrincipal("nightly-etl", { workspaceAccess: true });
 * export const clientId = robot.applicationId;
 */
export class ServicePrincipal extends Resource {
  /** How rule sets name the principal: `servicePrincipals/` and the application id. */
  readonly aclPrincipalId: pulumi.Output<string>;
  /** The principal's home folder. */
  readonly home: pulumi.Output<string>;
  /** The principal's folder of Git repositories. */
  readonly repos: pulumi.Output<string>;
  /** The application id as it was last read. It is unknown in the preview of an update. */
  declare private readonly clientId: pulumi.Output<string | undefined>;

  constructor(name: string, args: ServicePrincipalArgs = {}, opts?: pulumi.CustomResourceOptions) {
    super(servicePrincipalDefinition, name, args, opts);
    const { id, applicationId: declared, clientId } = this;
    const undeclared = id.apply((stored) => {
      const { generated } = partsOfId(stored);
      // Under `setMocks` there may be neither.
      return generated === undefined ? clientId.apply((read) => read ?? stored) : pulumi.output(generated);
    });
    const applicationId = pulumi
      .output(args.applicationId)
      .apply((given) => (given === undefined ? undeclared : declared));
    Object.assign(this, { id: id.apply((stored) => partsOfId(stored).scimId), applicationId });

    const paths = applicationId.apply((value) => pathsOf("servicePrincipals", value));
    this.aclPrincipalId = paths.aclPrincipalId;
    this.home = paths.home;
    this.repos = paths.repos;
  }
}
