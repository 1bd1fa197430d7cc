import { addDirectory } from "../fixtures.js";
import { owned, theOwned } from "../owned.js";
import { Skip } from "../skip.js";
import type { LiveSubject } from "../subject.js";

const QUERIES = "2.0/sql/queries";
const writes = [/^PATCH \/api\/2\.0\/sql\/queries\//];

/** It is saved and never run. The run makes no warehouse for it, since a new one starts at once. */
const query: LiveSubject = {
  type: "Query",
  makes: ["Query", "Directory"],
  async stage(workspace) {
    const { warehouse: warehouseId } = workspace.settings;
    if (!warehouseId)
      throw new Skip("A query names a SQL warehouse. Give --warehouse the id of one. It is not started.");
    const [first, second] = [await addDirectory(workspace, "a"), await addDirectory(workspace, "b")];
    const renamed = workspace.name("renamed");
    return {
      args: {
        displayName: workspace.name("query"),
        queryText: "SELECT 1",
        warehouseId,
        tags: ["ours"],
        parentPath: first.path,
      },
      objects: async () =>
        Promise.all((await owned(workspace, "Query")).map(({ id }) => workspace.get(`${QUERIES}/${id}`))),
      changes: [
        { args: { displayName: renamed }, writes, live: { display_name: renamed } },
        { args: { queryText: "SELECT 2" }, writes, live: { query_text: "SELECT 2" } },
        { args: { tags: ["ours", "more"] }, writes, live: { tags: expect.arrayContaining(["ours", "more"]) } },
        {
          args: { parentPath: second.path },
          effect: "replace",
          live: { parent_path: expect.stringContaining(second.path) },
        },
      ],
      foreign: {
        async add() {
          const { id } = await theOwned(workspace, "Query");
          await workspace.send("PATCH", `${QUERIES}/${id}`, {
            update_mask: "tags",
            query: { tags: ["ours", "theirs"] },
          });
        },
        live: { tags: expect.arrayContaining(["theirs"]) },
      },
      removable: { args: { description: "old" }, live: { description: "old" } },
      zeros: {
        args: { description: "", applyAutoLimit: false },
        sent: { query: { description: "", apply_auto_limit: false } },
        from: { description: "old", applyAutoLimit: true },
      },
    };
  },
};

export const subjects = [query];
