import type * as pulumi from "@pulumi/pulumi";
import type { Definition, Inputs } from "../core";
import { Uploaded, type UploadedDeclaration, uploadedDefinition, uploadedSchema } from "./uploaded";

export const workspaceFileDefinition: Definition<UploadedDeclaration> = {
  ...uploadedDefinition,
  type: "WorkspaceFile",
  schema: uploadedSchema,
};

export interface WorkspaceFileArgs extends Inputs<UploadedDeclaration> {}

/**
 * A file in a workspace, such as a script, a wheel or an init script, of up to 500 MiB. It is uploaded byte for byte, and
 * again when it changes. An edit in the workspace shows as drift.
 *
 * @example
 * const setup = new WorkspaceFile("setup", { path: "/Shared/etl/setup.sh", source: "scripts/setup.sh" });
 * export const restartOn = setup.contentHash;
 */
export class WorkspaceFile extends Uploaded {
  /** The file's page in the workspace. */
  readonly url: pulumi.Output<string>;

  constructor(name: string, args: WorkspaceFileArgs, opts?: pulumi.CustomResourceOptions) {
    super(workspaceFileDefinition, name, args, opts);
    this.url = this.pageUnder("editor/files");
  }
}
