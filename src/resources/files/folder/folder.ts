import { posix } from "node:path";
import * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { inPlace, option } from "../../../diff";
import {
  INSTEAD_OF_PROVIDER_CONFIG,
  pageIn,
  type WorkspaceConnection,
  workspaceField,
  workspaceRule,
} from "../../connections";
import { type Advice, type Definition, type Inputs, type Outputs, Resource, text } from "../../core";
import { absolutePath, mountedPath, pathRule, plainPath } from "../path";
import { pathClaims } from "../path-claims";
import { namesOf, WorkspaceFolderCleanup } from "./cleanup";
import { describeChanges, parseManifest } from "./manifest";
import { targetOf } from "./path-of";

const pattern = text
  .refine((given) => !/(^|\/)\.\.(\/|$)/.test(given), 'cannot have ".." as a step. Patterns start in source')
  .refine((given) => !given.startsWith("#"), 'would be a comment, as in .gitignore. Write "\\\\#" for the sign itself')
  .refine((given) => !/\w\\[\w*]/.test(given), 'has a backslash between its steps. Write "/", on Windows too');

const schema = z.strictObject({
  ...workspaceField,
  /** The absolute path of the directory in the workspace. It is made if need be, and may hold others' files too. */
  path: absolutePath,
  /** The local folder, from the project's folder if the path is relative. What `.gitignore` names is left out. */
  source: text,
  /** Files to upload although `.gitignore` names them, such as `"dist/*.whl"`. Patterns are those of `.gitignore`. */
  include: z.array(pattern).optional(),
  /** More files to leave out, such as `"tests/"`. It wins over `include`. Patterns are those of `.gitignore`. */
  exclude: z.array(pattern).optional(),
  /** What to do if someone else's file is at the path of one of these: `"fail"`, or `"adopt"` and overwrite it. Default: `"fail"`. */
  ifExists: z.enum(["fail", "adopt"]).optional(),
});

type Declared = z.infer<typeof schema>;

/** The arguments, with the manifest that `check` works out from them. */
export type FolderDeclaration = Declared & { readonly manifest?: string };

const fileChanges: Advice<FolderDeclaration> = ({ args, applied, ignores }) =>
  applied && ignores("manifest") ? undefined : describeChanges(applied?.manifest, args.manifest);

const isWithin = (inner: string, outer: string): boolean =>
  `${plainPath(inner)}/`.toLowerCase().startsWith(`${plainPath(outer)}/`.toLowerCase());

export const folderDefinition: Definition<FolderDeclaration> = {
  type: "WorkspaceFolder",
  schema,
  rules: {
    workspace: workspaceRule,
    path: pathRule("its files are uploaded at the new path, and deleted at the old one"),
    source: option(),
    include: option(),
    exclude: option(),
    manifest: inPlace({ reason: "what changed is uploaded, and old files go at the end of the deploy" }),
    ifExists: option(),
  },
  computed: { manifest: ["source", "include", "exclude"] },
  identity: ["path"],
  // If one path lies in the other, a file of the old folder may be where the new one needs to write.
  clashes: (applied, wanted) => isWithin(wanted.path, applied.path) || isWithin(applied.path, wanted.path),
  shownInId: ["path"],
  outputs: ["objectId", "uploads", "leftovers"],
  claims: pathClaims,
  holds: { contents: "the grants on its directory" },
  insteadOf: INSTEAD_OF_PROVIDER_CONFIG,
  checks: [
    (args, report) => {
      if (plainPath(args.path) === "/")
        report("path", 'is the root of the workspace. Name a directory, as in "/Shared/etl".');
    },
  ],
  advice: [fileChanges],
};

export interface WorkspaceFolderArgs extends Inputs<Declared> {}

export interface WorkspaceFolder extends Outputs<Declared> {}

/** What `pathOf` looks in. As a property it would be taken for an output, and be exported with the resource. */
const contents = new WeakMap<WorkspaceFolder, Contents>();

interface Contents {
  readonly subject: string;
  readonly manifest: pulumi.Output<string>;
}

/**
 * A local folder of up to 10,000 files and notebooks, kept in step with a directory of the workspace. It uploads what
 * changed, puts back what someone edited, and removes only what it uploaded, after the jobs that used it have moved on.
 *
 * @example
 * const code = new WorkspaceFolder("code", { path: "/Shared/etl", source: "src", include: ["dist/*.whl"] });
 * export const notebookPath = code.pathOf("notebooks/ingest.py");
 */
export class WorkspaceFolder extends Resource {
  /** A line for each file, with its hash and its name. It is known in preview, and changes if any file does. */
  declare readonly manifest: pulumi.Output<string>;
  /** The directory's numeric id, as text. */
  declare readonly objectId: pulumi.Output<string>;
  /** The path with `/Workspace` before it, as code on a cluster sees it. */
  readonly workspacePath: pulumi.Output<string>;
  /** The directory's page in the workspace. */
  readonly url: pulumi.Output<string>;

  constructor(name: string, args: WorkspaceFolderArgs, opts?: pulumi.CustomResourceOptions) {
    super(folderDefinition, name, args, opts);
    const workspace = this.workspace as pulumi.Output<WorkspaceConnection>;
    this.workspacePath = mountedPath(this.path);
    this.url = pageIn(workspace, "browse/folders", this.objectId);

    const { leftovers } = this as unknown as { leftovers: pulumi.Output<string | undefined> };
    const names = this.manifest.apply(namesOf);
    const cleanup = new WorkspaceFolderCleanup(name, { workspace, path: this.path, names, leftovers }, this);
    // Under `--continue-on-error` the engine spares what a failed job depends on, so the job depends on the companion too.
    const manifest = pulumi.all([this.manifest, cleanup.urn]).apply(([lines]) => lines);
    contents.set(this, { subject: `WorkspaceFolder "${name}"`, manifest });
  }

  /**
   * The workspace path of a file or a directory, given by its path from `source`. A notebook loses its extension. It is
   * known in preview, fails for a file that is not uploaded, and makes the resource that uses it wait for the upload.
   */
  pathOf(file: pulumi.Input<string>): pulumi.Output<string> {
    const { subject, manifest } = contents.get(this) as Contents;
    return pulumi
      .all([this.workspacePath, manifest, file])
      .apply(([root, lines, name]) => posix.join(root, targetOf(subject, parseManifest(lines), name)));
  }
}
