// Writes a set of files into a folder: all of them or none, and never over one that is there.
import { closeSync, lstatSync, mkdirSync, openSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { listed } from "../../resources/core";

const SIGNALS = ["SIGINT", "SIGTERM"] as const;

/** Throws if the folder holds any of these. */
export function refuseExisting(folder: string, paths: Iterable<string>): void {
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false)
    throw new Error(`${folder} is a file, and --out takes a folder. Name another.`);
  const taken = [...paths].filter((path) => lstatSync(join(folder, path), { throwIfNoEntry: false }));
  if (taken.length > 0)
    throw new Error(`${folder} already has ${listed(taken)}. Nothing was written. Give --out a new or empty folder.`);
}

export function writeNewFiles(folder: string, files: ReadonlyMap<string, string>): void {
  refuseExisting(folder, files.keys());
  const made: string[] = [];
  // While a signal has a listener, it cannot end the process between two of these writes.
  const ignore = (): void => undefined;
  for (const signal of SIGNALS) process.on(signal, ignore);
  try {
    for (const [path, text] of files) writeNewFile(join(folder, path), text, made);
  } catch (error) {
    for (const path of made.reverse()) rmSync(path, { recursive: true, force: true });
    throw new Error(
      `Could not write to ${folder}, which is as it was. ${(error as Error).message}. Correct that, or give --out another folder.`,
      { cause: error },
    );
  } finally {
    for (const signal of SIGNALS) process.off(signal, ignore);
  }
}

function writeNewFile(path: string, text: string, made: string[]): void {
  const newFolder = mkdirSync(dirname(path), { recursive: true });
  if (newFolder !== undefined) made.push(newFolder);
  const file = openSync(path, "wx");
  made.push(path);
  try {
    writeFileSync(file, text);
  } finally {
    closeSync(file);
  }
}
