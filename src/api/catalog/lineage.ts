// The service addresses an object by its name, and that name changes when the object or an ancestor is renamed. A 404
// therefore proves nothing, and a 200 may be of another object. So state keeps a lineage, and every read goes by it.
import { uniq } from "lodash";
import { parentNameOf, type SecurableKind } from "./kinds";
import { metastoreChanges } from "./metastore-changes";
import { isForbidden, type Securable, type UnityCatalog } from "./unity-catalog";

/** What tells an object from every other of its kind in a metastore. */
export interface Identity {
  /** The service's id, or else the metastore's id and the time of creation, joined by a colon. */
  readonly id: string;
  readonly createdAt?: number;
}

/** Where an object was last seen, and which one it is. A stored format. */
export interface Lineage {
  readonly metastoreId: string;
  readonly fullName: string;
  /** One for each part of the name: the catalog's, the schema's, and last the object's own. */
  readonly levels: readonly Identity[];
}

export interface LocateOptions {
  /** A name to try if the object is not where it was last seen. */
  readonly declaredName?: string;
  /** A list that this run made earlier may be used. */
  readonly mayUseCache?: boolean;
}

export function identityOf(kind: SecurableKind, metastoreId: string, object: Securable): Identity {
  const createdAt = object.created_at ?? undefined;
  const id = serviceIdOf(kind, object) ?? (createdAt === undefined ? undefined : `${metastoreId}:${createdAt}`);
  if (id !== undefined) return { id, ...(createdAt !== undefined && { createdAt }) };
  throw new Error(`The service gave the ${kind.noun} ${object.full_name} neither an id nor a time of creation.`);
}

export function idOf({ levels }: Lineage): string {
  return levels.at(-1)?.id ?? "";
}

/** The identities of the objects above one of this name, from the catalog down. It throws if one is not there. */
export async function ancestorsOf(api: UnityCatalog, kind: SecurableKind, fullName: string): Promise<Identity[]> {
  if (!kind.parent) return [];
  const name = parentNameOf(fullName);
  const above = await ancestorsOf(api, kind.parent, name);
  const [{ metastoreId }, parent] = await Promise.all([api.metastore(), api.getParent(kind.parent, name)]);
  if (parent) return [...above, identityOf(kind.parent, metastoreId, parent)];
  throw new Error(
    `There is no ${kind.parent.noun} ${name}. If this program makes it, pass that resource, or list it in dependsOn.`,
  );
}

/** The lineage of an object that was just read by its name. */
export async function lineageOf(api: UnityCatalog, kind: SecurableKind, object: Securable): Promise<Lineage> {
  const { metastoreId } = await api.metastore();
  const levels = [...(await ancestorsOf(api, kind, object.full_name)), identityOf(kind, metastoreId, object)];
  return { metastoreId, fullName: object.full_name, levels };
}

/**
 * The object of this lineage under whatever name it has now, or `undefined` if it is surely gone. Another metastore, or a
 * refusal to show the object, is an error.
 */
export async function locate(
  api: UnityCatalog,
  kind: SecurableKind,
  lineage: Lineage,
  options: LocateOptions = {},
): Promise<Securable | undefined> {
  if (wentWithMetastore(api, lineage)) return undefined;
  await requireMetastore(api, kind.noun, lineage);
  return search(api, kind, lineage, options);
}

/** Whether this very run has deleted the metastore that held the object. */
export function wentWithMetastore({ http }: UnityCatalog, { metastoreId }: Lineage): boolean {
  return metastoreChanges(http.runtime).deleted.has(metastoreId);
}

/** Throws unless the workspace is attached to the metastore that holds the object of this lineage. */
export async function requireMetastore(api: UnityCatalog, noun: string, lineage: Lineage): Promise<void> {
  const { metastoreId } = await api.metastore();
  if (metastoreId === lineage.metastoreId) return;
  throw new Error(
    `The ${noun} ${lineage.fullName} is in the metastore ${lineage.metastoreId}, but the workspace is attached ` +
      `to ${metastoreId}. Use a workspace of the first one. If that metastore is gone, or to start afresh in the other, ` +
      `take this resource out of state with pulumi state delete, and deploy again.`,
  );
}

async function search(
  api: UnityCatalog,
  kind: SecurableKind,
  lineage: Lineage,
  { declaredName = lineage.fullName, mayUseCache }: LocateOptions,
): Promise<Securable | undefined> {
  const isIt = (object: Securable | undefined): boolean => object !== undefined && isSame(kind, lineage, object);
  let refusal: unknown;
  for (const name of uniq([lineage.fullName, declaredName])) {
    try {
      const { cache } = api.siblings(kind, name);
      const object = await (mayUseCache ? cache.read(name, { phase: "read" }) : api.get(kind, name));
      if (isIt(object)) return object;
    } catch (error) {
      // The name may be someone else's by now, so the search goes on.
      if (!isForbidden(error)) throw error;
      refusal ??= error;
    }
  }

  const above = { ...lineage, fullName: parentNameOf(lineage.fullName), levels: lineage.levels.slice(0, -1) };
  const parent = kind.parent && (await search(api, kind.parent, above, { declaredName: parentNameOf(declaredName) }));
  const candidates = kind.parent && !parent ? [] : await listedAs(api, kind, lineage, parent?.full_name ?? "");
  const found = (await Promise.all(candidates.map(({ full_name }) => api.get(kind, full_name)))).filter(isIt);
  if (found.length > 1) {
    const names = found.map((object) => object?.full_name).join(" and ");
    throw new Error(`The ${kind.noun} ${lineage.fullName} is now one of ${names}. Declare the name that it has.`);
  }
  if (found[0]) return found[0];
  // A list leaves out what the caller may not see, so after a refusal nothing is known.
  if (refusal !== undefined) throw refusal as Error;
  if (candidates.some(isIt)) throw new Error(`The ${kind.noun} ${lineage.fullName} is being renamed. Try again.`);
  return undefined;
}

/** The children of a parent that may be the object. A list may leave out the fields that would tell. */
async function listedAs(
  api: UnityCatalog,
  kind: SecurableKind,
  lineage: Lineage,
  parentName: string,
): Promise<Securable[]> {
  const listed = await api.children(kind, parentName).list();
  return listed.filter((object) => isSame(kind, lineage, object) || !canTell(kind, lineage, object));
}

/** Ids decide where both sides have one of the service's. An answer that lacks it goes by the time of creation. */
export function isSame(kind: SecurableKind, lineage: Lineage, object: Securable): boolean {
  const id = hasServiceId(lineage) ? serviceIdOf(kind, object) : undefined;
  const { createdAt } = lineage.levels.at(-1) ?? {};
  return id === undefined ? createdAt !== undefined && object.created_at === createdAt : id === idOf(lineage);
}

function canTell(kind: SecurableKind, lineage: Lineage, object: Securable): boolean {
  const hasTimes = lineage.levels.at(-1)?.createdAt !== undefined && typeof object.created_at === "number";
  return hasTimes || (hasServiceId(lineage) && serviceIdOf(kind, object) !== undefined);
}

function hasServiceId(lineage: Lineage): boolean {
  return !idOf(lineage).startsWith(`${lineage.metastoreId}:`);
}

function serviceIdOf({ idField }: SecurableKind, object: Securable): string | undefined {
  const id = object[idField];
  return typeof id === "string" && id !== "" ? id : undefined;
}
