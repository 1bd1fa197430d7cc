import { createHash } from "node:crypto";
import { openAsBlob } from "node:fs";
import { resolve } from "node:path";
import type { UploadedDeclaration } from "../../resources/files/uploaded";
import { sizeOfLocalFile } from "../local-file";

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
  await sizeOfLocalFile("source", path, "Declare a resource for each file, or a WorkspaceFolder.");
  return openAsBlob(path);
}
