import { randomUUID } from "node:crypto";
import { objectsOf, type WorkspaceObjects } from "../../../api/files/objects";
import { holdsUnknown } from "../../../diff";
import { type CleanupDeclaration, cleanupDefinition } from "../../../resources/files/folder/cleanup";
import { plainPath } from "../../../resources/files/path";
import type { Handler } from "../../handler";
import { Refusal } from "../../lifecycle/failure";
import { inWorkspace } from "../../scopes";
import { withoutThoseInUse } from "./in-use";
import { removeUploads } from "./removal";
import { parseUploads } from "./uploads";

const scope = inWorkspace(objectsOf);

/** The companion has no object in the workspace. It is there for the moment at which it is deleted. */
export const folderCleanup: Handler<CleanupDeclaration, WorkspaceObjects> = {
  definition: cleanupDefinition,
  scope,

  read: ({ declared }) => Promise.resolve({ value: declared, raw: undefined }),

  // The lifecycle skips the delete of an id that the successor has too.
  create: () => Promise.resolve({ id: randomUUID() }),

  async delete(step) {
    // Without a successor the folder is going too. Its own delete removes everything, unless it is retained.
    if (!step.successor) return;
    const { path, leftovers } = step.successor;
    if (holdsUnknown([path, leftovers]))
      throw new Refusal("kept the folder's old files, as the folder was not deployed. Fix that, and deploy again.");
    // The token that was stored with the old companion may have expired.
    const api = scope.connect(step.successor, step.runtime);
    const root = plainPath(path);
    await removeUploads({ ...step, api }, root, withoutThoseInUse(step, root, parseUploads(leftovers)));
  },
};
