// Unity Catalog knows which paths a volume holds, since they count as its contents. This adds what each file is.
import { createHash } from "node:crypto";
import type { Securable } from "../catalog/securable";
import { refusal } from "../kernel/reply";
import type { Digest } from "../kernel/request";

export interface Content extends Digest {
  /** Absent for a large file, of which only the size and the hash are kept. */
  readonly bytes?: Buffer;
}

export interface StoredFile extends Content {
  readonly modifiedAt: number;
}

const stored = new WeakMap<Securable, Map<string, StoredFile>>();

function filesOf(volume: Securable): Map<string, StoredFile> {
  const files = stored.get(volume) ?? new Map<string, StoredFile>();
  stored.set(volume, files);
  return files;
}

export function contentOf(bytes: Buffer): Content {
  return { bytes, size: bytes.length, sha256: createHash("sha256").update(bytes).digest("hex") };
}

/** The directories above a path, each with a slash at its end. */
function directoriesAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));
}

const entriesOf = (volume: Securable): string[] => [...volume.data, ...volume.directories];

export function getFile(volume: Securable, path: string): StoredFile {
  if (!volume.data.has(path)) throw refusal(404, "NOT_FOUND", "The file being accessed is not found.");
  // A volume's own handle adds only a path.
  return filesOf(volume).get(path) ?? { ...contentOf(Buffer.alloc(0)), modifiedAt: volume.created.at };
}

export function putFile(volume: Securable, path: string, file: StoredFile): void {
  const isDirectory = entriesOf(volume).some((entry) => entry.startsWith(`${path}/`));
  if (isDirectory || directoriesAbove(path).some((directory) => volume.data.has(directory.slice(0, -1))))
    throw refusal(409, "RESOURCE_CONFLICT", "A file and a directory cannot have the same path.");
  volume.data.add(path);
  filesOf(volume).set(path, file);
}

export function deleteFile(volume: Securable, path: string, keepsDirectories: boolean): void {
  getFile(volume, path);
  volume.data.delete(path);
  filesOf(volume).delete(path);
  if (keepsDirectories) for (const directory of directoriesAbove(path)) volume.directories.add(directory);
}

export function deleteDirectory(volume: Securable, path: string): void {
  const directory = `${path}/`;
  if (entriesOf(volume).some((entry) => entry !== directory && entry.startsWith(directory)))
    throw refusal(400, "BAD_REQUEST", "The directory is not empty.");
  if (!volume.directories.delete(directory))
    throw refusal(404, "NOT_FOUND", "The directory being accessed is not found.");
}
