import { readFileSync, statSync } from "node:fs";

const MAX_BYTES = 1024 * 1024;

/** Reads a small file of settings or credentials, or gives `undefined` if there is none. */
export function readTextFile(file: string): string | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (stats.isDirectory()) throw new Error(`${file} is a folder. Give the path of the file.`);
  if (stats.size > MAX_BYTES) throw new Error(`${file} is over the limit of 1 MiB. Check that it is the right file.`);
  const text = new TextDecoder().decode(readFileSync(file));
  if (text.includes("\0")) throw new Error(`${file} is not UTF-8 text; it may be UTF-16. Save it as UTF-8.`);
  return text;
}
