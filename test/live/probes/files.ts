import { objectsOf } from "../../../src/api/files/objects.js";
import { addDirectory, pathOf } from "../fixtures.js";
import { type Bench, cannotTell, either, isRefused, type Probes } from "./probe.js";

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
  async notebooksShowNoTime(bench) {
    const { workspace } = bench;
    const directory = await addDirectory(workspace, bench.unique());
    const upload = { content: new Blob(["print(1)"]), format: "SOURCE", language: "PYTHON", overwrite: false };
    await objectsOf(workspace.http).upload(`${directory.path}/notebook`, upload);
    const [listed] = await objectsOf(workspace.http).list(directory.path);
    return (listed ?? cannotTell("The list lacks the new notebook.")).modified_at === undefined;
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
