import * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { conditional, inPlace, type JsonObject, option, replace, type RuleTable } from "../../diff";
import { anyWorkspaceRule, idsInLineage, LINEAGE } from "../catalog/securable";
import type { Volume } from "../catalog/volume";
import { INSTEAD_OF_PROVIDER_CONFIG, workspaceField } from "../connections";
import {
  type Definition,
  exactlyOneOf,
  ifExistsField,
  type Inputs,
  type Outputs,
  presenceIn,
  Resource,
  text,
} from "../core";
import { type Address, checkAddress, plainAddress, volumePathOf } from "./address";

const schema = z.strictObject({
  /** Any workspace that is attached to the volume's metastore. Default: that of `volume`, else the ambient one. */
  workspace: workspaceField.workspace,
  /** The volume's full name, such as `sales.raw.libs`. If this program makes the volume, give `volume` instead. */
  volumeName: z
    .string()
    .regex(/^[^./\s]+\.[^./\s]+\.[^./\s]+$/, "must be a full name of the form catalog.schema.volume. Write it so")
    .optional(),
  /** The id of the volume's resource, which `volume` supplies. While it stays, a new name is followed with no upload. */
  volumeId: text.optional(),
  /**
   * The path inside the volume, such as `wheels/etl.whl`. With no volume given, it is the full path, such as
   * `/Volumes/sales/raw/libs/wheels/etl.whl`. Missing directories are made.
   */
  path: text
    .refine((path) => !/(^|\/)\.\.?(\/|$)/.test(path), 'cannot have "." or ".." as a step. Write the path out')
    .refine((path) => !path.includes("\\"), 'holds a backslash. Separate directories with "/"')
    .refine((path) => !/\p{Cc}/u.test(path), "holds a line break or another control character. Remove it"),
  /** A local file to upload, from the project's folder if the path is relative. Give this or `content`. */
  source: text.optional(),
  /** The text to upload. State keeps only its hash, so it is not an output. */
  content: z.string().optional(),
  ...ifExistsField,
});

export type VolumeFileDeclaration = z.infer<typeof schema>;

const MOVES = "it is uploaded at the new path, and deleted at the old one";

const addressIn = (args: JsonObject): Address => args as unknown as Address;

export const volumeFileDefinition: Definition<VolumeFileDeclaration> = {
  type: "VolumeFile",
  schema,
  rules: {
    workspace: anyWorkspaceRule,
    volumeName: replace(MOVES),
    volumeId: conditional("it is uploaded to the new volume", (from, to) => (from && to ? "replace" : "none")),
    path: replace(MOVES),
    source: option(),
    content: option(),
    contentHash: inPlace({ reason: "the new content is uploaded over the old" }),
    volumePath: option(),
    volumeFullName: option(),
    ifExists: option(),
  },
  // A preview makes no call, so only the id can tell it a renamed volume from another one.
  rulesFor: (args): RuleTable =>
    args.volumeId === undefined ? {} : { volumeName: inPlace({ reason: "follows a rename with no write" }) },
  expand: (args) => (args.path === undefined ? args : { ...args, ...plainAddress(addressIn(args)) }),
  computed: {
    contentHash: ["source", "content"],
    volumePath: ["volumeName", "path"],
    volumeFullName: ["volumeName", "path"],
  },
  underMocks: (_name, { volumeName, path }) => ({
    volumePath: pulumi.output({ volumeName, path } as Inputs<Address>).apply(volumePathOf),
  }),
  withheld: ["content"],
  identity: ["path", "volumeName"],
  // A file and a directory cannot have one path, so a path above or below the old one has to wait for it too.
  clashes(applied, wanted) {
    const [from, to] = [`${volumePathOf(applied)}/`, `${volumePathOf(wanted)}/`];
    return from.startsWith(to) || to.startsWith(from);
  },
  shownInId: ["path"],
  outputs: ["upload", LINEAGE],
  references: {
    volumeName: { as: "volume", to: { Volume: "fullName" } },
    volumeId: { as: "volume", to: { Volume: "id" } },
    volumeFullName: { to: { Volume: "fullName" }, holds: true },
  },
  ancestorIds: idsInLineage,
  // Every workspace of the metastore leads to the same file, so a resource in one keeps it from a delete through another.
  claims: { VolumeFile: (_args, id) => ({ parent: `volume file ${id}`, items: ["content"], isGlobal: true }) },
  insteadOf: {
    ...INSTEAD_OF_PROVIDER_CONFIG,
    contentBase64: "Give the text itself as content, or a local file as source.",
    md5: "Remove it: changes are found by hash, which is the output contentHash.",
  },
  checks: [
    (args, report) => exactlyOneOf(presenceIn(args), ["source", "content"], report),
    checkAddress,
    (args, report) => {
      if ("volumeId" in args && !("volumeName" in args)) report("volumeId", "needs volumeName beside it. Add that.");
    },
  ],
};

export interface VolumeFileArgs extends Inputs<VolumeFileDeclaration> {
  /** The volume, in place of `volumeName` and `volumeId`. It brings its workspace. */
  volume?: pulumi.Input<Volume>;
}

export interface VolumeFile extends Outputs<Omit<VolumeFileDeclaration, "content">> {}

/**
 * A file in a Unity Catalog volume, such as a wheel, a JAR or an init script, of up to 5 GiB. It is streamed from disk, and
 * again when it changes. A refresh downloads nothing: another size or time shows as drift.
 *
 * @example
 * const libs = new Volume("libs", { catalogName: "sales", schemaName: "raw" });
 * const wheel = new VolumeFile("etl", {
 *   volume: libs,
 *   path: "wheels/etl-1.0-py3-none-any.whl",
 *   source: "dist/etl-1.0-py3-none-any.whl",
 * });
 * export const library = { whl: wheel.volumePath };
 */
export class VolumeFile extends Resource {
  /** The full path, as libraries, jobs and init scripts take it, such as `/Volumes/sales/raw/libs/etl.whl`. It is known in preview. */
  declare readonly volumePath: pulumi.Output<string>;
  /** The SHA-256 of what is uploaded, for `restartOn`. It is known in preview, and secret if the content is. */
  declare readonly contentHash: pulumi.Output<string>;

  constructor(name: string, args: VolumeFileArgs, opts?: pulumi.CustomResourceOptions) {
    super(volumeFileDefinition, name, args, opts);
  }
}
