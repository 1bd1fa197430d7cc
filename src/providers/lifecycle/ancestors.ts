// An object such as a schema is deleted along with its catalog, and the one that is made in its place has a new id. Only a
// replacement can change a resource's id. So when a deploy replaces an ancestor, it replaces all that was inside as well.
import type { Operation } from "./operation";

/** Notes that the deploy deletes the object, with all that it holds, before it makes the replacement. */
export function noteDeletedFirst({ deployment, handler, id, subject }: Operation): void {
  if (handler.definition.hasGlobalIds && id !== undefined) deployment.deletedFirst.set(id, subject);
}

/** The resource whose replacement, in this deploy, deletes the operation's object too. */
export function replacedAncestor({ deployment, handler, state }: Operation): string | undefined {
  const ids = (state && handler.definition.ancestorIds?.(state.outputs)) ?? [];
  return ids.map((id) => deployment.deletedFirst.get(id)).find(Boolean);
}

/** Whether the object takes a new id when it is made again, so that an update cannot do that. */
export function needsReplacingToRemake({ handler }: Operation): boolean {
  return handler.definition.ancestorIds !== undefined && handler.find !== undefined;
}
