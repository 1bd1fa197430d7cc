import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import _ from "lodash";
import { type Measures, unchangedDeploy, withTrial } from "./trial.js";

export const FOLDER_STEPS = ["first deploy", "unchanged, with refresh", "one file changed"] as const;

const NOTEBOOK_EVERY = 10;
const LINES_IN_FILE = 200;

export interface FolderMeasures extends Pick<Measures, "seconds" | "providerMegabytes"> {
  readonly calls: number;
  readonly writes: number;
  readonly downloads: number;
}

interface Size {
  readonly files: number;
  readonly directories: number;
}

/** Writes a tree of Python files of about 4 kB, of which every tenth is a notebook, into a temporary folder. */
export function writeTree(size: Size): { source: string; pathOf(index: number): string } {
  const source = mkdtempSync(join(tmpdir(), "plumbline-folder-"));
  const pathOf = (index: number): string => join(source, `package_${index % size.directories}`, `module_${index}.py`);
  for (const index of _.range(size.files)) {
    const header = index % NOTEBOOK_EVERY === 0 ? "# Databricks notebook source\n" : "";
    mkdirSync(dirname(pathOf(index)), { recursive: true });
    writeFileSync(pathOf(index), header + _.times(LINES_IN_FILE, (line) => `value_${line} = ${index}\n`).join(""));
  }
  return { source, pathOf };
}

export async function measureFolder(size: Size): Promise<Record<(typeof FOLDER_STEPS)[number], FolderMeasures>> {
  const { source, pathOf } = writeTree(size);
  try {
    return await withTrial({ program: "folder", config: { source } }, async (trial) => {
      const first = summary(await trial.up());
      const unchanged = summary(await unchangedDeploy(trial));
      appendFileSync(pathOf(1), "changed = True\n");
      return {
        "first deploy": first,
        "unchanged, with refresh": unchanged,
        "one file changed": summary(await trial.up()),
      };
    });
  } finally {
    rmSync(source, { recursive: true });
  }
}

function summary({ requests, seconds, providerMegabytes }: Measures): FolderMeasures {
  return {
    calls: requests.length,
    writes: requests.filter(({ write }) => write).length,
    downloads: requests.filter(({ path }) => path.endsWith("/workspace/export")).length,
    seconds,
    providerMegabytes,
  };
}
