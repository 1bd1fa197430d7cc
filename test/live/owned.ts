// Finds and removes the objects of one run through the registry's handlers, so a new type needs no code here.
import _ from "lodash";
import { isMissing } from "../../src/api/databricks.js";
import type { JsonObject } from "../../src/diff/index.js";
import { Inventory } from "../../src/providers/inventory.js";
import { handlerOf, TYPE_NAMES } from "../../src/providers/registry.js";
import { fieldsOf } from "../../src/resources/core/index.js";
import type { Wire, Workspace } from "./workspace.js";

export interface Owned {
  readonly id: string;
  readonly name: string;
  /** What the list showed of it. */
  readonly details: Wire;
}

/**
 * The only parents that a run does not make itself. Under any other, such as a scope or a catalog, a run makes objects
 * only if the parent is its own, and they go when that does.
 */
const SHARED_PARENTS: Record<string, (workspace: Workspace) => Promise<string>> = {
  directory: (workspace) => workspace.home(),
};

/** What lies in an object of the run is the run's too. Each type gets those of these options that it has. */
const WITH_CONTENTS = { forceDestroy: true, deleteRecursive: true };

function isSwept(type: string): boolean {
  const { definition, listing } = handlerOf(type);
  const isInWorkspace = "workspace" in (fieldsOf(definition.schema) ?? {});
  return isInWorkspace && listing !== undefined && (listing.parents ?? []).every((name) => name in SHARED_PARENTS);
}

/** The types that a run may leave in a workspace. Each comes before those that it refers to, which it may keep in use. */
export function sweptTypes(): string[] {
  const types = TYPE_NAMES.filter(isSwept);
  // Every object of a metastore refers to a catalog as its ancestor, though none of these types lies in one.
  const refersTo = (type: string, other: string) =>
    Object.values(handlerOf(type).definition.references ?? {}).some(
      ({ to, isOfAncestors }) => !isOfAncestors && other in to,
    );
  const seen = new Set<string>();
  const afterItsUsers = (type: string): string[] => {
    if (seen.has(type)) return [];
    seen.add(type);
    return [...types.filter((user) => refersTo(user, type)).flatMap(afterItsUsers), type];
  };
  return types.flatMap(afterItsUsers);
}

async function inventoryOf(workspace: Workspace, type: string): Promise<Inventory> {
  const place: JsonObject = {};
  for (const name of handlerOf(type).listing?.parents ?? []) place[name] = await SHARED_PARENTS[name]?.(workspace);
  return new Inventory(workspace.runtime, type, place);
}

/** The objects whose names have the run's prefix. Nothing else is ever looked at, changed or removed. */
export async function owned(workspace: Workspace, type: string): Promise<Owned[]> {
  const inventory = await inventoryOf(workspace, type);
  const listed = await inventory.list({ prefix: workspace.prefix }).catch((error: Error) => {
    const hasNoMetastore = inventory.handler.definition.hasGlobalIds && isMissing(error.cause);
    if (hasNoMetastore) return [];
    throw error;
  });
  return listed
    .filter(({ name }) => workspace.owns(name))
    .map(({ id, name, raw, summary }) => ({ id, name, details: (raw ?? summary) as Wire }));
}

/** The run's one object of this type. */
export function theOwned(workspace: Workspace, type: string): Promise<Owned> {
  return workspace.until(`a ${type} in the list`, async () => (await owned(workspace, type))[0]);
}

/** Deletes an object as a stack would that had imported it. */
export async function removeOwned(workspace: Workspace, type: string, { id: listedId, name }: Owned): Promise<void> {
  if (!workspace.owns(name)) throw new Error(`${type} ${name} does not have the prefix of this run.`);
  const inventory = await inventoryOf(workspace, type);
  const { handler } = inventory;
  const { nameField, schema } = handler.definition;
  const options = _.pick(WITH_CONTENTS, Object.keys(fieldsOf(schema) ?? {}));
  const args = { ...options, ...(nameField && { [nameField]: name }) };

  // An object that is imported by another id than the stored one is known to its delete by what a read stored.
  const id = (await handler.completeId?.(inventory.step("adopt", args), listedId)) ?? listedId;
  const live = id === listedId ? undefined : await handler.read(inventory.step("adopt", args), id);
  // No program is running, so no resource still names the object.
  await handler.delete(
    { ...inventory.step("delete", args, live?.outputs ?? {}), refuseWhileNamed: _.noop, outgoingValues: new Map() },
    id,
  );
}
