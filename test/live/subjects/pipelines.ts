import { Pipelines } from "../../../src/api/pipelines/pipelines.js";
import { pathOf } from "../fixtures.js";
import { owned, theOwned } from "../owned.js";
import type { LiveSubject } from "../subject.js";

const writes = [/^PUT \/api\/2\.0\/pipelines\//];

/** It is not continuous, so it never runs, and its code need not exist. */
const pipeline: LiveSubject = {
  type: "Pipeline",
  makes: ["Pipeline"],
  async stage(workspace) {
    const pipelines = new Pipelines(workspace.http);
    const [load, clean] = [await pathOf(workspace, "load"), await pathOf(workspace, "clean")];
    const renamed = workspace.name("renamed");
    const storage = `dbfs:/pipelines/${workspace.name("storage")}`;
    return {
      args: {
        name: workspace.name("pipeline"),
        libraries: [{ notebook: { path: load } }],
        clusters: [{ numWorkers: 1 }],
        channel: "preview",
      },
      objects: async () =>
        Promise.all(
          (await owned(workspace, "Pipeline")).map(async ({ id }) => ({ ...(await pipelines.get(id))?.spec })),
        ),
      changes: [
        {
          args: { name: renamed, libraries: [{ notebook: { path: clean } }] },
          writes,
          live: { name: renamed, libraries: [{ notebook: { path: clean } }] },
        },
        { args: { storage, allowReplace: true }, effect: "replace", live: { storage } },
      ],
      foreign: {
        async add() {
          const path = `2.0/pipelines/${(await theOwned(workspace, "Pipeline")).id}`;
          const { spec } = await workspace.get<{ spec: object }>(path);
          await workspace.send("PUT", path, { ...spec, configuration: { stage: "test", plumbline: "theirs" } });
        },
        live: { configuration: { plumbline: "theirs" } },
      },
      removable: { args: { configuration: { stage: "test" } }, live: { configuration: { stage: "test" } } },
      zeros: {
        args: { clusters: [{ numWorkers: 0 }], photon: false },
        sent: { clusters: [{ num_workers: 0 }], photon: false },
        from: { photon: true },
      },
    };
  },
};

export const subjects = [pipeline];
