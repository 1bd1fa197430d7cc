import { Job, Volume, VolumeFile } from "../../../src/index.js";
import { emulated } from "../../direct/index.js";
import { newStack } from "../../engine/index.js";

const service = emulated({ clock: "real", metastore: true });

const project = (volumeName: string, version: number) => () => {
  const volume = new Volume("libs", { catalogName: "main", schemaName: "default", name: volumeName });
  const script = new VolumeFile("etl", { volume, path: `code/etl-${version}.py`, content: "print(1)" });
  new Job("nightly", {
    tasks: [
      {
        taskKey: "etl",
        existingClusterId: service.cluster("shared").id,
        sparkPythonTask: { pythonFile: script.volumePath },
      },
    ],
  });
};

const routesOf = ({ writes }) => writes.map((write: string) => write.replace(/\/api\/2\.\d/, ""));

test("a job moves to a new file before the old one goes, and follows a renamed volume with no upload", async () => {
  service.switches.emptyVolumeDirectoriesStay = true;
  service.addCluster({
    cluster_name: "shared",
    spark_version: "16.4.x-scala2.12",
    node_type_id: "m5d.large",
    num_workers: 1,
  });
  const stack = await newStack(service);
  await stack.up(project("libs", 1));

  expect(routesOf(await stack.up(project("libs", 2)))).toEqual([
    "PUT /fs/files/Volumes/main/default/libs/code/etl-2.py",
    "POST /jobs/reset",
    "DELETE /fs/files/Volumes/main/default/libs/code/etl-1.py",
  ]);
  expect(routesOf(await stack.up(project("code", 2)))).toEqual([
    "PATCH /unity-catalog/volumes/main.default.libs",
    "POST /jobs/reset",
  ]);

  await stack.destroy();
  expect([service.volumes.list(), service.lostData()]).toEqual([[], []]);
});
