import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { option } from "../../diff";
import {
  INSTEAD_OF_PROVIDER_CONFIG,
  pageIn,
  type WorkspaceConnection,
  workspaceField,
  workspaceRule,
} from "../connections";
import { type Definition, type Inputs, type Outputs, Resource } from "../core";
import { absolutePath, mountedPath, pathRule } from "./path";
import { pathClaims } from "./path-claims";

const schema = z.strictObject({
  ...workspaceField,
  /** The absolute path, such as `"/Teams/data"`. Missing parents are made, and stay when the directory goes. */
  path: absolutePath,
  /** When the resource is removed, also deletes all that the directory holds, whoever put it there. Default: `false`. */
  deleteRecursive: z.boolean().optional(),
});

export type DirectoryDeclaration = z.infer<typeof schema>;

export const directoryDefinition: Definition<DirectoryDeclaration> = {
  type: "Directory",
  schema,
  shownInId: ["path"],
  rules: {
    workspace: workspaceRule,
    path: pathRule("a directory cannot be moved, and what it holds does not follow"),
    deleteRecursive: option(),
  },
  outputs: ["objectId"],
  claims: pathClaims,
  holds: { contents: "the grants on it" },
  insteadOf: { ...INSTEAD_OF_PROVIDER_CONFIG, objectId: "Remove it: it is an output." },
};

export interface DirectoryArgs extends Inputs<DirectoryDeclaration> {}

export interface Directory extends Outputs<DirectoryDeclaration> {}

/**
 * A directory in a workspace. Declaring one that exists makes it yours. When the resource is removed, a directory that
 * still holds anything stays, with a warning, unless `deleteRecursive` is set.
 *
 * @example
 * const team = new Directory("team", { path: "/Teams/data" });
 */
export class Directory extends Resource {
  /** The directory's numeric id, as text. */
  declare readonly objectId: pulumi.Output<string>;
  /** The path with `/Workspace` before it, as code on a cluster sees it. */
  readonly workspacePath: pulumi.Output<string>;
  /** The directory's page in the workspace. */
  readonly url: pulumi.Output<string>;

  constructor(name: string, args: DirectoryArgs, opts?: pulumi.CustomResourceOptions) {
    super(directoryDefinition, name, args, opts);
    this.workspacePath = mountedPath(this.path);
    this.url = pageIn(this.workspace as pulumi.Output<WorkspaceConnection>, "browse/folders", this.objectId);
  }
}
