import { readFileSync } from "node:fs";
import type { Emulator } from "../../../src/emulator/index.js";
import type { Subject } from "../subject.js";

const IMPORT = ["POST /api/2.0/workspace/import"];

const uploads = (service: Emulator) =>
  service.paths().map((path) => {
    const { details, content } = service.objectAt(path);
    return { ...details, path, text: content.toString() };
  });

const JUPYTER = JSON.stringify({ cells: [{ cell_type: "code", source: ["print(4)"] }] });
const NOT_SHARED = "Its content is one value, to which nobody can add";
const source = {
  to: __filename,
  with: { content: undefined },
  live: { text: expect.stringContaining(readFileSync(__filename, "utf8").slice(0, 30)) },
};

const directory: Subject = {
  type: "Directory",
  args: { path: "/Shared/etl" },
  objects: (service) => service.paths().map((path) => ({ path })),
  changes: [
    { args: { path: "/Shared/reports" }, effect: "replace", live: { path: "/Shared/reports" } },
    { args: { deleteRecursive: true }, effect: "none" },
  ],
  lacks: {
    foreign: "What others put into it is never read or written, and a removal refuses to delete it",
    removable: "It has a path and nothing else",
    zeros: "It has a path and nothing else",
  },
  isTakenOver: true,
};

const notebook: Subject = {
  type: "Notebook",
  args: { path: "/Shared/ingest", content: "\ufeffprint(1) \r\nprint(2)\r\n", language: "PYTHON" },
  objects: uploads,
  changes: [
    { args: { content: "print(3)" }, writes: IMPORT, live: { text: "# Databricks notebook source\nprint(3)" } },
    { args: { language: "SCALA" }, writes: IMPORT, live: { language: "SCALA" } },
    {
      args: { format: "JUPYTER", content: JUPYTER },
      writes: IMPORT,
      live: { text: expect.stringContaining("print(4)") },
    },
    { args: { path: "/Shared/load" }, effect: "replace", live: { path: "/Shared/load" } },
  ],
  fields: {
    source,
    format: {
      from: { content: JUPYTER },
      to: "JUPYTER",
      live: { text: expect.not.stringContaining("cell_type") },
    },
  },
  lacks: {
    foreign: NOT_SHARED,
    removable: "Every argument describes the content, which is uploaded whole",
    zeros: "Only the content may be empty, and it is sent as a file, as that of a WorkspaceFile is",
  },
};

const workspaceFile: Subject = {
  type: "WorkspaceFile",
  args: { path: "/Shared/setup.sh", content: "echo 1\r\n" },
  objects: uploads,
  changes: [
    { args: { content: "echo 1\n" }, writes: IMPORT, live: { text: "echo 1\n" } },
    { args: { content: "" }, writes: IMPORT, live: { size: 0 } },
    { args: { path: "/Shared/init.sh" }, effect: "replace", live: { path: "/Shared/init.sh" } },
    { args: { ifExists: "adopt" }, effect: "none" },
  ],
  fields: { source },
  lacks: {
    foreign: NOT_SHARED,
    removable: "It has a path and content, and needs both",
    zeros: "The content is sent as a file, not in a body. One of the changes empties it",
  },
};

export const subjects = [directory, notebook, workspaceFile];
