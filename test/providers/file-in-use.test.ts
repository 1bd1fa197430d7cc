import { DirectStack, emulated } from "../direct/index.js";
import { etl } from "./compute/setting.js";

const service = emulated({ metastore: true });

test.each([
  ["WorkspaceFile", "workspace", "/Shared", () => service.paths()],
  ["VolumeFile", "volumes", "/Volumes/main/default/libs", () => service.volumeFiles.paths()],
])("a moved %s stays while a cluster that has deferred its change names it", async (type, kind, folder, paths) => {
  service.volumes.add({ catalog_name: "main", schema_name: "default", name: "libs", volume_type: "MANAGED" });
  const program = (name: string) => async (declare) => {
    await declare(type, "setup", { path: `${folder}/${name}`, content: "echo" });
    await etl({ restartPolicy: "defer", initScripts: [{ [kind]: { destination: `${folder}/${name}` } }] })(declare);
  };
  const stack = new DirectStack(service);
  await stack.up(program("old.sh"));

  const { warnings } = await stack.up(program("new.sh"));

  expect(paths()).toEqual(expect.arrayContaining([`${folder}/old.sh`, `${folder}/new.sh`]));
  expect(warnings).toContainEqual(expect.stringContaining(`keeps ${folder}/old.sh, which Cluster "etl" uses until`));
});
