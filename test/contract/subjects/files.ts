import type { Emulator } from "../../../src/emulator/index.js";
import type { Subject } from "../subject.js";

const IMPORT = ["POST /api/2.0/workspace/import"];

const uploads = (service: Emulator) =>
  service.paths().map((path) => {
    const { details, content } = service.objectAt(path);
    return { ...details, path, text: content.toString() };
  });

const directory: Subject = {
  type: "Directory",
  args: { path: "/Shared/etl" },
  objects: (service) => service.paths().map((path) => ({ path })),
  changes: [
    { args: { path: "/Shared/reports" }, effect: "replace", live: { path: "/Shared/reports" } },
    { args: { deleteRecursive: true }, effect: "none" },
  ],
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
      args: { format: "JUPYTER", content: JSON.stringify({ cells: [{ cell_type: "code", source: ["print(4)"] }] }) },
      writes: IMPORT,
      live: { text: expect.stringContaining("print(4)") },
    },
    { args: { path: "/Shared/load" }, effect: "replace", live: { path: "/Shared/load" } },
  ],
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
};

export const subjects = [directory, notebook, workspaceFile];
