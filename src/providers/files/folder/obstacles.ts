import { posix } from "node:path";
import { uniqBy } from "lodash";
import type { ObjectStatus } from "../../../api/files/objects";
import { counted, directoriesOf, firstFew, type FolderFile } from "../../../resources/files/folder/manifest";
import { plainPath } from "../../../resources/files/path";
import { WORKSPACE_PATHS } from "../../../resources/files/path-claims";
import { Refusal } from "../../lifecycle/failure";
import { type Listing, nameOf } from "./listing";
import { canOverwrite, type FolderStep, leftoversOf, type Survey, typeOf } from "./survey";
import { isObjectOf } from "./uploads";

/**
 * What must be deleted before these files can be uploaded, in order: the folder's own objects that have the wrong type, as
 * when a script becomes a notebook. Throws if something is in the way that is not the folder's to delete or overwrite.
 */
export function obstaclesTo(step: FolderStep, surveyed: Survey, files: readonly FolderFile[]): ObjectStatus[] {
  const { listing, uploads } = surveyed;
  const isDeclared = (path: string): boolean =>
    step.claimedByOthers(WORKSPACE_PATHS, plainPath(path), { inProgram: true }).length > 0;
  const declared = files.filter(({ target }) => !uploads.has(target) && isDeclared(listing.pathOf(target)));
  if (declared.length > 0) {
    throw new Refusal(
      `has ${counted(declared.map(({ name }) => name))} whose path another resource of this stack declares. Declare ` +
        `each path once: remove that resource, or list the file in exclude.`,
    );
  }

  const leftoverIds = new Set(leftoversOf(surveyed).map(({ id }) => id));
  const isLeftover = (status: ObjectStatus): boolean => leftoverIds.has(status.object_id) && !isDeclared(status.path);
  const obstacles: ObjectStatus[] = [];
  const immovable: string[] = [];
  const foreign: string[] = [];
  const clear = (target: string, status: ObjectStatus): void => {
    const objects = ownObjectsAt(listing, target, status, isLeftover);
    if (objects) obstacles.push(...objects);
    else immovable.push(target);
  };

  for (const directory of directoriesOf(files.map(({ target }) => target))) {
    const status = listing.at(directory);
    if (status && status.object_type !== "DIRECTORY") clear(directory, status);
  }
  for (const file of files) {
    const status = listing.at(file.target);
    if (!status) continue;
    const upload = uploads.get(file.target);
    // Someone may have saved a file anew in its place. An object of another type is a different thing, and theirs.
    const isOwn = upload !== undefined && (status.object_type === typeOf(file) || isObjectOf(upload, status));
    if (!isOwn && status.object_type !== typeOf(file)) {
      clear(file.target, status);
      continue;
    }
    if (!isOwn) foreign.push(file.target);
    if (!canOverwrite(file, status)) obstacles.push(status);
  }

  if (immovable.length > 0) {
    throw new Refusal(
      `uploaded nothing, as something of another type is at ${firstFew(immovable)}, and it is not all the folder's ` +
        `own. Delete that in the workspace, or rename the local file or directory.`,
    );
  }
  if (foreign.length > 0 && step.phase !== "adopt" && step.args.ifExists !== "adopt") {
    throw new Refusal(
      `uploaded nothing, as it would overwrite ${counted(foreign)} that it has no record of. If they are yours, as ` +
        `after a deploy that was cut off, set ifExists: "adopt". Otherwise rename the local files, or list them in exclude.`,
    );
  }
  return uniqBy(obstacles, "object_id");
}

/** An object after all that it holds, or `undefined` if any of that is not a leftover. */
function ownObjectsAt(
  listing: Listing,
  target: string,
  status: ObjectStatus,
  isLeftover: (status: ObjectStatus) => boolean,
): ObjectStatus[] | undefined {
  if (status.object_type !== "DIRECTORY") return isLeftover(status) ? [status] : undefined;
  const contents = listing
    .contentsOf(target)
    ?.map((each) => ownObjectsAt(listing, posix.join(target, nameOf(each)), each, isLeftover));
  return contents?.every((each) => each !== undefined) ? [...contents.flat(), status] : undefined;
}
