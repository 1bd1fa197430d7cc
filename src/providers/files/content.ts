import { createHash } from "node:crypto";
import { openAsBlob } from "node:fs";
import { access, constants, stat } from "node:fs/promises";
import { resolve } from "node:path";
import type { UploadedDeclaration } from "../../resources/files/uploaded";
import { messageOf } from "../lifecycle/failure";

export const MIB = 1024 * 1024;

/** The declared text or local file. A file is read only as it is hashed or sent. */
export async function contentOf({ source, content = "" }: UploadedDeclaration): Promise<Blob> {
  return source === undefined ? new Blob([content]) : localFile(resolve(source));
}

export async function hashOf(content: Blob | Buffer | string): Promise<string> {
  const hash = createHash("sha256");
  if (!(content instanceof Blob)) return hash.update(content).digest("hex");
  for await (const chunk of content.stream()) hash.update(chunk as Uint8Array);
  return hash.digest("hex");
}

async function localFile(path: string): Promise<Blob> {
  // The errors of `openAsBlob` do not say what is wrong.
  const unreadable = (error: unknown): never => {
    throw new Error(`source cannot be read (${messageOf(error)}). A relative path starts in the project's folder.`);
  };
  // Nothing is opened before this check, as opening a named pipe waits until something writes to it.
  const stats = await stat(path).catch(unreadable);
  if (!stats.isFile()) {
    const advice = stats.isDirectory()
      ? "Declare a resource for each file, or a WorkspaceFolder."
      : "Save its content in an ordinary file.";
    throw new Error(`source is not a file (${path}). ${advice}`);
  }
  await access(path, constants.R_OK).catch(unreadable);
  return openAsBlob(path);
}
