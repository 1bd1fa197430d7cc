import { addDirectory } from "../fixtures.js";
import { type Bench, cannotTell, either, isRefused, type Probes, refusalOf } from "./probe.js";

const QUERIES = "2.0/sql/queries";

/** It is never run, so it needs no warehouse. */
function addQuery({ workspace }: Bench, display_name: string, parent_path?: string) {
  const query = { display_name, parent_path, query_text: "SELECT 1", warehouse_id: workspace.settings.warehouse };
  return workspace.post<{ id: string }>(QUERIES, { query, auto_resolve_display_name: false });
}

export const queryProbes: Probes = {
  async trashedQueriesAreMissing(bench) {
    const { workspace } = bench;
    const path = `${QUERIES}/${(await addQuery(bench, bench.newName())).id}`;
    await workspace.http.send({ method: "DELETE", path: `/api/${path}` });
    await workspace.settle();
    const read = workspace.get(path);
    const shown = (await refusalOf(read))?.status ?? (await read).lifecycle_state;
    return either(shown, { on: 404, off: "TRASHED" });
  },
  async queryNamesSpanFolders(bench) {
    const { workspace } = bench;
    const [first, second] = [
      await addDirectory(workspace, bench.unique()),
      await addDirectory(workspace, bench.unique()),
    ];
    const name = bench.newName();
    await addQuery(bench, name, first.path);
    if (!(await isRefused(addQuery(bench, name, first.path)))) cannotTell("One folder took two queries of one name.");
    return isRefused(addQuery(bench, name, second.path));
  },
};
