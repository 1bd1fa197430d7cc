import type * as pulumi from "@pulumi/pulumi";
import { numberOrText, replace } from "../../diff";
import { accountField, accountRule } from "../connections";
import { numericId } from "../core";
import type { Workspace } from "../workspace";

/** What is assigned to a workspace is kept by the account. */
export const assignmentFields = {
  ...accountField,
  /** The workspace's numeric id. */
  workspaceId: numericId,
};

export const assignmentRules = {
  account: accountRule,
  workspaceId: replace("an assignment belongs to its workspace", { as: numberOrText }),
};

export interface AssignmentReferences {
  /** The workspace, in place of `workspaceId`. One on AWS or Google Cloud brings its account. */
  workspace?: pulumi.Input<Workspace>;
}
