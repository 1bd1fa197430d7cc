import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Emulator } from "../../../../src/emulator/index.js";
import { namesOf } from "../../../../src/resources/files/folder/cleanup.js";
import { type Declare, DirectStack, type Program, UNKNOWN } from "../../../direct/index.js";
import { temporaryFolder } from "../../../engine/folders.js";

export const ROOT = "/Shared/code";
export const IMPORT = "POST /api/2.0/workspace/import";
export const DELETE = "POST /api/2.0/workspace/delete";

export const notebook = (text: string) => `# Databricks notebook source\n${text}\n`;

/** Writes files into a folder, a new one by default. `null` deletes. */
export function tree(files: Record<string, string | Buffer | null>, folder = temporaryFolder()): string {
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    if (content === null) {
      rmSync(path, { recursive: true });
    } else {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
    }
  }
  return folder;
}

/** A folder and its companion, as the class declares them. */
export const folder =
  (args: object, { name = "code", ...options }: Record<string, unknown> = {}) =>
  async (declare: Declare) => {
    const declared = declare("WorkspaceFolder", name as string, { path: ROOT, ...args }, options);
    const { workspace, path, manifest, leftovers } = await declared;
    const names = [undefined, UNKNOWN].includes(manifest as string) ? UNKNOWN : namesOf(manifest as string);
    const given = { workspace, path, names, leftovers };
    await declare("WorkspaceFolderCleanup", `${name} cleanup`, given, { dependsOn: [declared] });
  };

/** All that lies below the folder's directory. A directory ends in a slash, and a notebook in a star. */
export function contents(service: Emulator, root = ROOT): string[] {
  const marks = { DIRECTORY: "/", NOTEBOOK: "*", FILE: "" };
  return service
    .paths()
    .filter((path) => path.startsWith(`${root}/`))
    .map((path) => path.slice(root.length + 1) + marks[service.objectAt(path).details.object_type as string]);
}

export const inTurn =
  (...programs: Program[]) =>
  async (declare: Declare) => {
    for (const program of programs) await program(declare);
  };

/** Shorthands for the tests of a folder on one service. */
export function foldersOn(service: Emulator) {
  return {
    at: (name: string) => service.objectAt(`${ROOT}/${name}`),
    refuse: (call: string, skip = 0) =>
      service.inject({ path: `/api/2.0/workspace/${call}`, skip, fault: { status: 400, message: "No." } }),
    async deployed(files: Parameters<typeof tree>[0], args = {}) {
      const source = tree(files);
      const [stack, program] = [new DirectStack(service), folder({ source, ...args })];
      const first = await stack.up(program);
      return { stack, program, source, first };
    },
  };
}
