import type { ObjectStatus, WorkspaceObjects } from "../../api/files/objects";
import { plainPath } from "../../resources/files/path";
import type { Claim } from "../handler";
import { Refusal } from "../lifecycle/failure";

export type ObjectType = "DIRECTORY" | "NOTEBOOK" | "FILE";

/**
 * A path and those above it, so that no directory is deleted from around something that is declared. In lower case, since
 * a workspace may take two spellings for one object.
 */
export function claimOn({ path }: { readonly path: string }): Claim {
  const steps = plainPath(path).toLowerCase().split("/");
  return { parent: "workspace paths", items: steps.map((_step, up) => steps.slice(0, steps.length - up).join("/")) };
}

/** The object at a path. If it is of another type, the one that was there is gone. */
export async function objectAt(
  api: WorkspaceObjects,
  path: string,
  type: ObjectType,
): Promise<ObjectStatus | undefined> {
  const status = await api.status(plainPath(path));
  return status?.object_type === type ? status : undefined;
}

export function requireType(status: ObjectStatus, type: ObjectType): void {
  if (status.object_type === type) return;
  throw new Refusal(
    `was not created, because a ${status.object_type.toLowerCase()} is at its path. Delete that first, or choose another path.`,
  );
}
