import type { ObjectStatus, WorkspaceObjects } from "../../../api/files/objects";
import { directoriesOf } from "../../../resources/files/folder/manifest";
import type { Step } from "../../handler";
import { BUILT_IN, isDeclaredByAnother } from "../paths";
import { concurrently } from "./concurrently";
import { Listing } from "./listing";
import { isObjectOf, type Upload } from "./uploads";

type RemovalStep = Pick<Step<unknown, WorkspaceObjects>, "api" | "claimedByOthers">;

interface RemovalOptions {
  /** Paths whose directories go too if they are empty, as a failed deploy may have made them for nothing. */
  readonly alsoAround?: readonly string[];
  /** The folder's own directory, if that is to go once it is empty. */
  readonly top?: ObjectStatus;
}

/** Deletes uploads, and the directories that this leaves empty. What another resource declares stays. */
export async function removeUploads(
  step: RemovalStep,
  root: string,
  uploads: readonly Upload[],
  { alsoAround = [], top }: RemovalOptions = {},
): Promise<void> {
  const targets = [...uploads.map(({ target }) => target), ...alsoAround];
  if (targets.length === 0) return;
  const listing = await Listing.around(step.api, root, targets);
  const removed = new Set<string>();
  const remove = async (target: string, status: ObjectStatus): Promise<void> => {
    const path = listing.pathOf(target);
    if (BUILT_IN.test(path) || (await isDeclaredByAnother(step, path, status))) return;
    if (await step.api.remove(status.path)) removed.add(status.object_id);
  };

  await concurrently(uploads, async (upload) => {
    const status = listing.at(upload.target);
    if (isObjectOf(upload, status)) await remove(upload.target, status);
  });
  for (const directory of [...directoriesOf(targets).reverse(), "."]) {
    const status = directory === "." ? top : listing.at(directory);
    const isEmpty = listing.contentsOf(directory)?.every(({ object_id }) => removed.has(object_id));
    // Where case counts, a name may have led to a directory other than the one that was listed.
    if (status && isEmpty) await remove(directory, { ...status, path: listing.pathOf(directory) });
  }
}
