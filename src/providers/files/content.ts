import { createHash } from "node:crypto";
import { openAsBlob } from "node:fs";
import { open } from "node:fs/promises";
import { resolve } from "node:path";
import type { UploadedDeclaration } from "../../resources/files/uploaded";
import { messageOf } from "../lifecycle/failure";

/** The declared text or local file. A file is read only as it is hashed or sent. */
export async function contentOf({ source, content = "" }: UploadedDeclaration, maxMiB: number): Promise<Blob> {
  const blob = source === undefined ? new Blob([content]) : await localFile(resolve(source));
  if (blob.size <= maxMiB * 1024 * 1024) return blob;
  throw new Error(
    `${source === undefined ? "content" : "source"} is over the workspace's limit of ${maxMiB} MiB. Make it smaller, or keep data in a volume.`,
  );
}

export async function hashOf(content: Blob): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of content.stream()) hash.update(chunk as Uint8Array);
  return hash.digest("hex");
}

async function localFile(path: string): Promise<Blob> {
  // The errors of `openAsBlob` do not say what is wrong.
  const file = await open(path).catch((error: unknown) => {
    throw new Error(`source cannot be read (${messageOf(error)}). A relative path starts in the project's folder.`);
  });
  const stats = await file.stat().finally(() => file.close());
  if (!stats.isFile()) throw new Error(`source is not a file (${path}). Declare a resource for each file.`);
  return openAsBlob(path);
}
