import { objectsOf } from "../../../src/api/files/objects.js";
import { addDirectory, pathOf } from "../fixtures.js";
import { type Bench, either, isRefused, type Probes } from "./probe.js";

const statusAt = ({ workspace }: Bench, path: string) => workspace.get("2.0/workspace/get-status", { path });

export const fileProbes: Probes = {
  async pathsIgnoreCase(bench) {
    const { path } = await addDirectory(bench.workspace, `${bench.unique()}-case`);
    return !(await isRefused(statusAt(bench, path.replace(/case$/, "CASE"))));
  },
  async pathsAnsweredWithPrefix(bench) {
    const { path } = await addDirectory(bench.workspace, bench.unique());
    return either((await statusAt(bench, path)).path, { on: `/Workspace${path}`, off: path });
  },
  async notebookSourceTidied(bench) {
    const { workspace } = bench;
    const path = await pathOf(workspace, bench.unique());
    const content = new Blob(["print(1) \r\nprint(2)\r\n"]);
    await objectsOf(workspace.http).upload(path, { content, format: "SOURCE", language: "PYTHON", overwrite: false });
    const exported = await workspace.get("2.0/workspace/export", { path, format: "SOURCE" });
    return Buffer.from(String(exported.content), "base64").includes("print(1)\nprint(2)");
  },
};
