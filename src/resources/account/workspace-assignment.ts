import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { inPlace, normalised, numberOrText, replace, type Value } from "../../diff";
import { type Definition, type Inputs, numericId, type Optional, type Outputs, Resource, strictlyOneOf } from "../core";
import { assignmentFields, type AssignmentReferences, assignmentRules } from "./assignment";
import { INSTEAD_OF_ACCOUNT_ID } from "./configuration";

const schema = z.strictObject({
  ...assignmentFields,
  /** The id of a user, group or service principal of the account. */
  principalId: numericId,
  /** `["USER"]` or `["ADMIN"]`. Default: `["USER"]`, or what the principal has there already. */
  permissions: z.array(strictlyOneOf("USER", "ADMIN")).min(1).optional(),
});

export type WorkspaceAssignmentDeclaration = z.infer<typeof schema>;

/** The one permission that counts: an admin is a user too. */
export function highestOf(permissions: Value): "ADMIN" | "USER" {
  return Array.isArray(permissions) && permissions.includes("ADMIN") ? "ADMIN" : "USER";
}

export const workspaceAssignmentDefinition: Definition<WorkspaceAssignmentDeclaration> = {
  type: "WorkspaceAssignment",
  schema,
  shownInId: ["workspaceId", "principalId"],
  rules: {
    ...assignmentRules,
    principalId: replace("an assignment belongs to its principal", { as: numberOrText }),
    permissions: inPlace({ as: normalised(highestOf), clearWith: ["USER"] }),
  },
  // The first that is given brings the account, and a workspace on Azure has none to bring.
  references: {
    principalId: { as: "principal", to: { User: "id", Group: "id", ServicePrincipal: "id" } },
    workspaceId: { as: "workspace", to: { AwsWorkspace: "id", GcpWorkspace: "id", AzureWorkspace: "id" } },
  },
  claims: {
    WorkspaceAssignment: (args: WorkspaceAssignmentDeclaration) => ({
      parent: `principals of workspace ${args.workspaceId}`,
      items: [String(args.principalId)],
    }),
  },
  insteadOf: INSTEAD_OF_ACCOUNT_ID,
};

export interface WorkspaceAssignmentArgs
  extends Inputs<Optional<WorkspaceAssignmentDeclaration, "workspaceId" | "principalId">>, AssignmentReferences {
  /** The account's user, group or service principal, in place of `principalId`. It brings its account. */
  principal?: pulumi.Input<pulumi.CustomResource>;
}

export interface WorkspaceAssignment extends Outputs<WorkspaceAssignmentDeclaration> {}

/**
 * Lets a user, group or service principal of the account into a workspace, on any cloud. It grants no entitlements. The
 * workspace needs a metastore first, so depend on its `MetastoreAssignment`.
 *
 * @example
 * declare const analytics: AwsWorkspace, metastore: MetastoreAssignment;
 * new WorkspaceAssignment(
 *   "platform-admins",
 *   { workspace: analytics, principalId: "4815162342108642", permissions: ["ADMIN"] },
 *   { dependsOn: metastore },
 * );
 */
export class WorkspaceAssignment extends Resource {
  constructor(name: string, args: WorkspaceAssignmentArgs, opts?: pulumi.CustomResourceOptions) {
    super(workspaceAssignmentDefinition, name, args, opts);
  }
}
