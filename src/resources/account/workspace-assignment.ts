import * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { ignoringCase, inPlace, normalised, numberOrText, replace, type Value } from "../../diff";
import { type WorkspaceConnection, workspaceConnectionSchema, workspaceRule } from "../connections";
import {
  type Check,
  type Definition,
  exactlyOneOf,
  type Inputs,
  numericId,
  type Outputs,
  presenceIn,
  Resource,
  strictlyOneOf,
  text,
} from "../core";
import type { Workspace } from "../workspace";
import { assignmentFields, assignmentRules } from "./assignment";
import { INSTEAD_OF_ACCOUNT_ID } from "./configuration";

const schema = z.strictObject({
  ...assignmentFields,
  /** The workspace's numeric id. With it the account is called, which takes an account admin. */
  workspaceId: numericId.optional(),
  workspace: workspaceConnectionSchema.optional(),
  /** The id of a user, group or service principal of the account. */
  principalId: numericId.optional(),
  /** The name of a user of the account, in place of `principalId`. Only the workspace takes a name. */
  userName: text.optional(),
  /** The name of a group of the account, in place of `principalId`. Only the workspace takes a name. */
  groupName: text.optional(),
  /** The application id of a service principal of the account, in place of `principalId`. Only the workspace takes one. */
  servicePrincipalName: text.optional(),
  /** `["USER"]` or `["ADMIN"]`. Default: `["USER"]`, or what the principal has there already. */
  permissions: z.array(strictlyOneOf("USER", "ADMIN")).min(1).optional(),
});

export type WorkspaceAssignmentDeclaration = z.infer<typeof schema>;

/** The one permission that counts: an admin is a user too. */
export function highestOf(permissions: Value): "ADMIN" | "USER" {
  return Array.isArray(permissions) && permissions.includes("ADMIN") ? "ADMIN" : "USER";
}

export const NAME_FIELDS = ["userName", "groupName", "servicePrincipalName"] as const;

const ofItsPrincipal = replace("an assignment belongs to its principal", { as: ignoringCase });

const checkPrincipal: Check<WorkspaceAssignmentDeclaration> = (args, report) => {
  exactlyOneOf(presenceIn(args), ["principalId", ...NAME_FIELDS], report);
  if (args.workspaceId === undefined) return;
  if (args.workspace) report([], "has workspace and workspaceId, which exclude each other. Keep one.");
  for (const field of NAME_FIELDS.filter((name) => name in args))
    report(field, "is not taken by the account. Give principalId, or give workspace a connection in place of its id.");
};

/** The two ways give one assignment two ids, so a replacement would end by removing what it had just taken over. */
function changeOfRoute(
  applied: WorkspaceAssignmentDeclaration,
  wanted: WorkspaceAssignmentDeclaration,
): string | undefined {
  if ((applied.workspaceId === undefined) === (wanted.workspaceId === undefined)) return undefined;
  return (
    "An assignment cannot gain or lose its workspaceId, which decides whether the account or the workspace is called. Take it out of state with " +
    "pulumi state delete, and the next deploy takes it over with no write."
  );
}

export const workspaceAssignmentDefinition: Definition<WorkspaceAssignmentDeclaration> = {
  type: "WorkspaceAssignment",
  schema,
  shownInId: ["workspaceId", "principalId"],
  rules: {
    ...assignmentRules,
    principalId: replace("an assignment belongs to its principal", { as: numberOrText }),
    workspace: workspaceRule,
    userName: ofItsPrincipal,
    groupName: ofItsPrincipal,
    servicePrincipalName: ofItsPrincipal,
    permissions: inPlace({ as: normalised(highestOf), clearWith: ["USER"] }),
  },
  // The first that is given brings the account, and a workspace on Azure has none to bring.
  references: {
    principalId: { as: "principal", to: { User: "id", Group: "id", ServicePrincipal: "id" } },
    workspaceId: {
      as: "workspace",
      orConnection: true,
      to: { AwsWorkspace: "id", GcpWorkspace: "id", AzureWorkspace: "id" },
    },
  },
  claims: {
    WorkspaceAssignment: (args: WorkspaceAssignmentDeclaration, id) => ({
      parent: `principals of workspace ${args.workspaceId ?? ""}`,
      items: [String(args.principalId ?? id)],
    }),
  },
  checks: [checkPrincipal],
  obstacle: changeOfRoute,
  objection: ({ applied, args }) => {
    const reason = applied && changeOfRoute(applied, args);
    return reason && `was not changed. ${reason}`;
  },
  insteadOf: INSTEAD_OF_ACCOUNT_ID,
};

export interface WorkspaceAssignmentArgs extends Inputs<Omit<WorkspaceAssignmentDeclaration, "workspace">> {
  /**
   * A workspace resource, in place of `workspaceId`; one on AWS or Google Cloud brings its account. Or a connection, with
   * which the workspace itself is called, as one of its admins. Default: with no `workspaceId`, the default workspace.
   */
  workspace?: pulumi.Input<Workspace> | Inputs<{ connection: WorkspaceConnection }>["connection"];
  /** The account's user, group or service principal, in place of `principalId`. It brings its account. */
  principal?: pulumi.Input<pulumi.CustomResource>;
}

/** `principalId` is known also where a name was given. `workspaceId` is empty if the connection does not hold it. */
export interface WorkspaceAssignment extends Outputs<
  WorkspaceAssignmentDeclaration & Record<"workspaceId" | "principalId", number | string>
> {}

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
 * // With only a workspace admin's credentials:
 * new WorkspaceAssignment("analysts", { workspace: analytics.connection, groupName: "analysts" });
 */
export class WorkspaceAssignment extends Resource {
  constructor(name: string, args: WorkspaceAssignmentArgs, opts?: pulumi.CustomResourceOptions) {
    super(workspaceAssignmentDefinition, name, args, opts);
    const declared = this as Outputs<WorkspaceAssignmentDeclaration>;
    const connection = pulumi.unsecret(declared.workspace);
    Object.assign(this, {
      principalId: declared.principalId.apply((id) => id ?? this.id),
      workspaceId: declared.workspaceId.apply((id) => id ?? connection.apply((found) => found?.workspaceId ?? "")),
    });
  }
}
