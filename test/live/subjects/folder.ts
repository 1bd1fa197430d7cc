import { join } from "node:path";
import { objectsOf } from "../../../src/api/files/objects.js";
import { pathOf } from "../fixtures.js";
import { owned } from "../owned.js";
import type { LiveSubject } from "../subject.js";
import type { Workspace } from "../workspace.js";

const IMPORT = "POST /api/2.0/workspace/import";

const fixture = (name: string) => join(__dirname, "../../providers/files/folder/fixtures", name);

async function textAt(workspace: Workspace, path: string, format: string): Promise<string | undefined> {
  const objects = objectsOf(workspace.http);
  const status = await objects.status(path);
  return status && (await objects.download(status, format))?.toString();
}

export const subjects: LiveSubject[] = [
  {
    type: "WorkspaceFolder",
    // No list shows a folder. Its files go with the directory that holds them.
    makes: ["Directory"],
    async stage(workspace) {
      const moved = { path: await pathOf(workspace, "moved") };
      return {
        args: { path: await pathOf(workspace, "first"), source: fixture("first") },
        objects: async () =>
          Promise.all(
            (await owned(workspace, "Directory")).map(async ({ id: path }) => ({
              path,
              script: await textAt(workspace, `${path}/setup.sh`, "AUTO"),
              notebook: await textAt(workspace, `${path}/etl/load`, "SOURCE"),
            })),
          ),
        changes: [
          {
            args: { source: fixture("second") },
            writes: [IMPORT, IMPORT],
            live: { script: expect.stringContaining("echo 2"), notebook: expect.stringContaining("print(2)") },
          },
          { args: moved, effect: "replace", live: moved },
        ],
      };
    },
  },
];
