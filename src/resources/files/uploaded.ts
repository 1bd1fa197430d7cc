import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { inPlace, option } from "../../diff";
import {
  INSTEAD_OF_PROVIDER_CONFIG,
  pageIn,
  type WorkspaceConnection,
  workspaceField,
  workspaceRule,
} from "../connections";
import {
  type Check,
  type Definition,
  exactlyOneOf,
  ifExistsField,
  type Outputs,
  presenceIn,
  Resource,
  text,
} from "../core";
import { absolutePath, mountedPath, pathRule, plainPath } from "./path";
import { pathClaims } from "./path-claims";

/** The arguments that notebooks and files share. */
export const uploadedSchema = z.strictObject({
  ...workspaceField,
  /** The absolute path in the workspace. Missing parent directories are made. */
  path: absolutePath,
  /** A local file to upload, from the project's folder if the path is relative. Give this or `content`. */
  source: text.optional(),
  /** The text to upload. State keeps only its hash, so it is not an output. */
  content: z.string().optional(),
  ...ifExistsField,
});

export type UploadedDeclaration = z.infer<typeof uploadedSchema>;

const checks: Check<UploadedDeclaration>[] = [
  (args, report) => exactlyOneOf(presenceIn(args), ["source", "content"], report),
  (args, report) => {
    if (args.path.endsWith("/") || plainPath(args.path) === "/") report("path", "names a directory. Add a name to it.");
  },
];

export const uploadedDefinition = {
  rules: {
    workspace: workspaceRule,
    path: pathRule("it is uploaded at the new path, and deleted at the old one"),
    source: option(),
    content: option(),
    contentHash: inPlace({ reason: "the new content is uploaded over the old" }),
    ifExists: option(),
  },
  computed: { contentHash: ["source", "content"] },
  withheld: ["content"],
  identity: ["path"],
  // A path below the old one needs a directory in its place.
  clashes: (applied, wanted) =>
    `${plainPath(wanted.path)}/`.toLowerCase().startsWith(`${plainPath(applied.path)}/`.toLowerCase()),
  shownInId: ["path"],
  outputs: ["objectId", "upload"],
  claims: pathClaims,
  holds: { contents: "the grants on it", staysWhileNamed: true },
  insteadOf: {
    ...INSTEAD_OF_PROVIDER_CONFIG,
    contentBase64: "Give the text itself as content, or a local file as source.",
    md5: "Remove it: changes are found by hash, which is the output contentHash.",
    objectId: "Remove it: it is an output.",
  },
  checks,
} as const satisfies Omit<Definition<UploadedDeclaration>, "type" | "schema">;

export interface Uploaded extends Outputs<Omit<UploadedDeclaration, "content">> {}

/** What notebooks and files have in common. */
export abstract class Uploaded extends Resource {
  /** The SHA-256 of what is uploaded, for `restartOn`. It is known in preview, and secret if the content is. */
  declare readonly contentHash: pulumi.Output<string>;
  /** The object's numeric id, as text. */
  declare readonly objectId: pulumi.Output<string>;
  /** The path with `/Workspace` before it, as jobs, libraries and code on a cluster take it. */
  readonly workspacePath: pulumi.Output<string> = mountedPath(this.path);

  protected pageUnder(section: string): pulumi.Output<string> {
    return pageIn(this.workspace as pulumi.Output<WorkspaceConnection>, section, this.objectId);
  }
}
