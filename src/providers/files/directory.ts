import { objectsOf, type ObjectStatus, type WorkspaceObjects } from "../../api/files/objects";
import { type DirectoryDeclaration, directoryDefinition } from "../../resources/files/directory";
import { plainPath } from "../../resources/files/path";
import type { Handler } from "../handler";
import { inWorkspace } from "../scopes";
import { BUILT_IN, isDeclaredByAnother, objectAt, objectsIn, requireType } from "./paths";

export const directory: Handler<DirectoryDeclaration, WorkspaceObjects, ObjectStatus> = {
  definition: directoryDefinition,
  scope: inWorkspace(objectsOf),

  async read({ api }, id) {
    const status = await objectAt(api, id, "DIRECTORY");
    return status && { value: { path: id }, outputs: { objectId: status.object_id }, raw: status };
  },

  listing: {
    parents: ["directory"],
    isFull: true,
    list: async (api, parent) =>
      (await objectsIn(api, parent.directory as string, "DIRECTORY")).map(({ id, name, status }) => ({
        id,
        name,
        raw: status,
      })),
  },

  async create(step) {
    const id = plainPath(step.args.path);
    let wasThere = true;
    const status = await step.api.makeDirectory(id, () => {
      wasThere = false;
      step.making(id);
    });
    requireType(status, "DIRECTORY");
    return { id, outputs: { objectId: status.object_id }, wasThere };
  },

  async delete(step, id) {
    const path = plainPath(id);
    if (BUILT_IN.test(path)) {
      step.tell("stays in the workspace, as it is a built-in or a home folder.");
      return;
    }
    const status = await objectAt(step.api, path, "DIRECTORY");
    if (!status || (await isDeclaredByAnother(step, path, status))) return;
    if (await step.api.remove(path, { recursive: step.args.deleteRecursive })) return;
    step.warn(
      `stays in the workspace, as it is not empty and deleteRecursive is not set. If what ${path} holds can go, delete it there.`,
    );
  },
};
