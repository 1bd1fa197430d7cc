// A job may use a file until the job itself is updated, which is after the folder. The only call that a provider gets
// later than that is the delete of a replaced resource. So each folder has this companion, which is replaced when the
// folder loses a file. The delete of the old companion removes the leftovers that the new one was given.
import type * as pulumi from "@pulumi/pulumi";
import { difference } from "lodash";
import { z } from "zod";
import { conditional, inPlace, type Rule, type Value } from "../../../diff";
import { workspaceField, workspaceRule } from "../../connections";
import { type Definition, type Inputs, Resource } from "../../core";
import { absolutePath } from "../path";
import { linesOf, parseManifest } from "./manifest";

const schema = z.strictObject({
  ...workspaceField,
  /** The folder's path. */
  path: absolutePath,
  /** The folder's files, one to a line. Unlike the leftovers they are known in preview, which so shows the replacement. */
  names: z.string(),
  /** The folder's record of what it has uploaded and no longer has. */
  leftovers: z.string().optional(),
});

export type CleanupDeclaration = z.infer<typeof schema>;

export function namesOf(manifest: string): string {
  return parseManifest(manifest)
    .map(({ target }) => target)
    .join("\n");
}

const hasLinesBeyond = (text: Value, other: Value): boolean =>
  difference(linesOf(text as string | undefined), linesOf(other as string | undefined)).length > 0;

const replacedIf = (isDue: (from: Value, to: Value) => boolean): Rule =>
  conditional(
    "this only removes the folder's old files, once the rest of the deploy has succeeded",
    (from, to) => (isDue(from, to) ? "replace" : "inPlace"),
    { ifUnknown: () => "inPlace" },
  );

export const cleanupDefinition: Definition<CleanupDeclaration> = {
  type: "WorkspaceFolderCleanup",
  schema,
  rules: {
    workspace: workspaceRule,
    path: inPlace(),
    names: replacedIf((from, to) => hasLinesBeyond(from, to)),
    // A deploy that failed may have uploaded a file that never came to be among the names.
    leftovers: replacedIf((from, to) => hasLinesBeyond(to, from)),
  },
  clashes: () => false,
};

export class WorkspaceFolderCleanup extends Resource {
  constructor(name: string, args: Inputs<CleanupDeclaration>, folder: pulumi.Resource) {
    // Inherited from the folder, either option would keep old files for good. Neither is needed, as a companion that is
    // deleted and not replaced removes nothing.
    super(cleanupDefinition, name, args, { parent: folder, protect: false, retainOnDelete: false });
  }
}
