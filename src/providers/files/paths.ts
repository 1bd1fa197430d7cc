import { posix } from "node:path";
import type { ObjectStatus, WorkspaceObjects } from "../../api/files/objects";
import { plainPath } from "../../resources/files/path";
import { claimOnPath } from "../../resources/files/path-claims";
import type { Listed, Step } from "../handler";
import { Refusal } from "../lifecycle/failure";

export type ObjectType = "DIRECTORY" | "NOTEBOOK" | "FILE";

/** The root, the folders that every workspace has, and people's home folders. */
export const BUILT_IN = /^\/(Shared|(Users|Repos)(\/[^/]+)?)?$/i;

/** The object at a path. If it is of another type, the one that was there is gone. */
export async function objectAt(
  api: WorkspaceObjects,
  path: string,
  type: ObjectType,
): Promise<ObjectStatus | undefined> {
  const status = await api.status(plainPath(path));
  return status?.object_type === type ? status : undefined;
}

/** The objects of one type that lie directly in a directory. */
export async function objectsIn(
  api: WorkspaceObjects,
  directory: string,
  type: ObjectType,
): Promise<(Pick<Listed<never>, "id" | "name"> & { readonly status: ObjectStatus })[]> {
  const parent = plainPath(directory);
  // The list of anything but a directory holds that object itself.
  const isChild = ({ path }: ObjectStatus): boolean => plainPath(path).toLowerCase() !== parent.toLowerCase();
  return (await api.list(parent))
    .filter((status) => status.object_type === type && isChild(status))
    .map((status) => ({ id: plainPath(status.path), name: posix.basename(status.path), status }));
}

/** Whether another resource declares this object. Some workspaces take a path in another case for the same. */
export async function isDeclaredByAnother(
  step: Pick<Step<unknown, WorkspaceObjects>, "api" | "claimedByOthers">,
  path: string,
  { object_id }: ObjectStatus,
): Promise<boolean> {
  const { parent, items } = claimOnPath({ path });
  for (const other of new Set(items.flatMap((item) => step.claimedByOthers(parent, item)))) {
    if (other === path || (await step.api.status(other))?.object_id === object_id) return true;
  }
  return false;
}

export function requireType(status: ObjectStatus, type: ObjectType): void {
  if (status.object_type === type) return;
  throw new Refusal(
    `was not created, because a ${status.object_type.toLowerCase()} is at its path. Delete that first, or choose another path.`,
  );
}
