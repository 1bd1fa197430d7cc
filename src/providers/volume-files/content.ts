import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import type { Upload } from "../../api/upload";
import { MAX_FILE_BYTES } from "../../api/volume-files/files";
import type { VolumeFileDeclaration } from "../../resources/volume-files/volume-file";
import { sizeOfLocalFile } from "../local-file";

/** The declared text or local file. A file is read only as it is hashed or sent, a chunk at a time. */
export async function contentOf({ source, content = "" }: Partial<VolumeFileDeclaration>): Promise<Upload> {
  if (source === undefined) {
    const bytes = Buffer.from(content);
    return { size: bytes.length, chunks: () => [bytes] };
  }
  const size = await sizeOfLocalFile("source", source);
  if (size > MAX_FILE_BYTES)
    throw new Error(
      `source (${source}) is over the 5 GiB that one upload takes. Split it, or copy it with databricks fs cp.`,
    );
  return { size, chunks: () => createReadStream(source) };
}

export async function hashOf(content: Upload): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of content.chunks()) hash.update(chunk);
  return hash.digest("hex");
}

/**
 * The same bytes, of which the last are given only if the whole has this hash. So a file that a build rewrites during the
 * deploy breaks the upload off, and the service never stores a mix of two versions.
 */
export function verified(content: Upload, expectedHash: string): Upload {
  const changed = (): Error => new Error("source changed while the deploy was running. Deploy again.");
  return {
    size: content.size,
    async *chunks() {
      const hash = createHash("sha256");
      let heldBack: Uint8Array | undefined;
      let size = 0;
      for await (const chunk of content.chunks()) {
        size += chunk.length;
        if (size > content.size) throw changed();
        hash.update(chunk);
        if (heldBack) yield heldBack;
        heldBack = chunk;
      }
      if (size !== content.size || hash.digest("hex") !== expectedHash) throw changed();
      if (heldBack) yield heldBack;
    },
  };
}
