import { isMissing } from "../../../src/api/databricks.js";
import { unlessMissing } from "../../../src/api/missing.js";
import { addCatalog, addSchema, UC } from "../securables.js";
import type { LiveSubject } from "../subject.js";
import type { Workspace } from "../workspace.js";

/** A managed volume in a new catalog of the run. Gives its full name. */
export async function addVolume(workspace: Workspace, rest: string): Promise<string> {
  const catalog_name = await addCatalog(workspace, rest);
  const schema = await addSchema(workspace, catalog_name, "raw");
  const name = workspace.name("libs");
  await workspace.post(`${UC}/volumes`, {
    catalog_name,
    schema_name: workspace.name("raw"),
    name,
    volume_type: "MANAGED",
  });
  return `${schema}.${name}`;
}

/** Its files go when the run's catalog does. */
const volumeFile: LiveSubject = {
  type: "VolumeFile",
  makes: ["Catalog"],
  async stage(workspace) {
    const root = `/Volumes/${(await addVolume(workspace, "sales")).replaceAll(".", "/")}`;
    const [first, second] = [`${root}/init/setup.sh`, `${root}/boot/start.sh`];
    const download = async (path: string) => {
      const call = workspace.http.send({ method: "GET", path: `/api/2.0/fs/files${path}`, expect: "bytes" });
      const answer = await unlessMissing(isMissing, call);
      return answer ? [{ path, text: String(answer.body) }] : [];
    };
    const writes = [`PUT /api/2.0/fs/files${first}`];
    return {
      args: { path: first, content: "echo 1\r\n" },
      importedAs: first,
      objects: async () => (await Promise.all([first, second].map(download))).flat(),
      changes: [
        { args: { content: "echo 2\n" }, writes, live: { text: "echo 2\n" } },
        { args: { content: "" }, writes, live: { text: "" } },
        { args: { path: second }, effect: "replace", live: { path: second } },
      ],
    };
  },
};

export const subjects = [volumeFile];
