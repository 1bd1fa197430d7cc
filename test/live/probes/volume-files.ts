import { filesOf } from "../../../src/api/catalog/contents.js";
import { deleteFile, uploadFile } from "../../../src/api/volume-files/files.js";
import { addVolume } from "../subjects/volume-files.js";
import type { Probes } from "./probe.js";

export const volumeFileProbes: Probes = {
  async emptyVolumeDirectoriesStay(bench) {
    const { workspace } = bench;
    const file = { volume: await addVolume(workspace, bench.unique()), path: "directory/file" };
    await uploadFile(workspace.http, file, { size: 1, chunks: () => [Buffer.from("a")] }, true);
    await deleteFile(workspace.http, file);
    await workspace.settle();
    return (await filesOf(workspace.http, file.volume)).length > 0;
  },
};
