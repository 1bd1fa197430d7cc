import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";

const DRAFT = "draft-";
const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000;

/** Where downloads and builds are kept. Every checkout shares it. */
export function cacheFolder(env: NodeJS.ProcessEnv): string {
  return join(env.XDG_CACHE_HOME || join(homedir(), ".cache"), "pulumi-plumbline");
}

/**
 * Makes `target` appear whole or not at all. `make` works in a folder of its own and returns the path to move into
 * place, so an interrupted run leaves nothing that looks finished, and runs at the same time never meet.
 */
export function publish(target: string, make: (draft: string) => string): void {
  const parent = dirname(target);
  mkdirSync(parent, { recursive: true });
  removeAbandonedDrafts(parent);
  const draft = mkdtempSync(join(parent, DRAFT));
  try {
    moveIntoPlace(make(draft), target);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

function moveIntoPlace(made: string, target: string): void {
  try {
    renameSync(made, target);
  } catch (error) {
    const anotherRunFinishedFirst = existsSync(target) && statSync(target).isDirectory();
    if (!anotherRunFinishedFirst) throw error;
  }
}

function removeAbandonedDrafts(parent: string): void {
  for (const name of readdirSync(parent).filter((entry) => entry.startsWith(DRAFT))) {
    const path = join(parent, name);
    const touched = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - touched > ABANDONED_AFTER_MS) rmSync(path, { recursive: true, force: true });
  }
}
