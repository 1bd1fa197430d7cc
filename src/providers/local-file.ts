import { access, constants, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { messageOf } from "./lifecycle/failure";

const ONE_FILE = "Give the path of one ordinary file.";

/** The size of the local file that an argument names. It throws unless that is an ordinary file that can be read. */
export async function sizeOfLocalFile(field: string, path: string, adviceForDirectory = ONE_FILE): Promise<number> {
  const file = resolve(path);
  const unreadable = (error: unknown): never => {
    throw new Error(`${field} cannot be read (${messageOf(error)}). A relative path starts in the project's folder.`);
  };
  // Nothing is opened before this check, as opening a named pipe waits until something writes to it.
  const stats = await stat(file).catch(unreadable);
  if (!stats.isFile())
    throw new Error(`${field} is not a file (${file}). ${stats.isDirectory() ? adviceForDirectory : ONE_FILE}`);
  await access(file, constants.R_OK).catch(unreadable);
  return stats.size;
}
