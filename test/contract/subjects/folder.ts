import { join } from "node:path";
import type { Emulator } from "../../../src/emulator/index.js";
import type { Subject } from "../subject.js";

const IMPORT = "POST /api/2.0/workspace/import";
const [FIRST, MOVED] = ["/Shared/etl", "/Shared/pipelines"];
const NOTES = "notes.txt";
const NEEDS_COMPANION =
  "It adds or drops files, which the folder's companion removes. test/providers/files/folder declares the two together";

/** Two versions of one tree, with the same names. */
const fixture = (name: string) => join(__dirname, "../../providers/files/folder/fixtures", name);

/** A directory that stays only for someone else's file is no object of the folder's. */
function folders(service: Emulator) {
  const paths = service.paths();
  return [FIRST, MOVED].flatMap((path) => {
    const names = paths.filter((each) => each.startsWith(`${path}/`)).map((each) => each.slice(path.length + 1));
    if (!paths.includes(path) || names.join() === NOTES) return [];
    const files = names
      .map((name) => [name, service.objectAt(`${path}/${name}`)] as const)
      .filter(([, object]) => object.details.object_type !== "DIRECTORY");
    return { path, files: Object.fromEntries(files.map(([name, { content }]) => [name, content.toString().trim()])) };
  });
}

const workspaceFolder: Subject = {
  type: "WorkspaceFolder",
  args: { path: FIRST, source: fixture("first") },
  objects: folders,
  changes: [
    {
      args: { source: fixture("second") },
      writes: [IMPORT, IMPORT],
      live: {
        files: { "setup.sh": "echo 2", "etl/load": "# Databricks notebook source\nprint(2)", "etl/__init__.py": "" },
      },
    },
    { args: { path: MOVED }, effect: "replace", live: { path: MOVED }, isRepetition: true },
    { args: { ifExists: "adopt" }, effect: "none" },
  ],
  fields: { include: NEEDS_COMPANION, exclude: NEEDS_COMPANION },
  foreign: { add: (service) => service.addFile(`${FIRST}/${NOTES}`, "mine"), live: { files: { [NOTES]: "mine" } } },
  lacks: {
    removable: NEEDS_COMPANION,
    zeros: "Content is sent as a file, not in a body. One of its files is empty",
  },
};

export const subjects = [workspaceFolder];
