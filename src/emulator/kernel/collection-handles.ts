import { findOne } from "./lookup";
import type { Wire } from "./wire";

/** One object, as someone else sees and changes it. Nothing that a handle does enters the request log. */
export interface ObjectHandle {
  readonly id: string;
  readonly name: string;
  /** What a read of the object gives now, in the API's spelling. */
  readonly fields: Wire;
  /** Changes these fields, and keeps the others. */
  edit(fields: Wire): void;
  delete(): void;
}

/** The shape of the handles on any kind of object, as in `emulator.catalogs.get("sales")`. */
export interface CollectionHandles<Handle = ObjectHandle> {
  /** The one object with this name or id. It throws if there is none, or several. */
  get(nameOrId: string): Handle;
  list(): Handle[];
  /** Makes an object from the fields that the API's create takes. */
  add(fields: Wire): Handle;
}

export function collectionHandles<Item, Handle extends ObjectHandle>(
  noun: string,
  items: { list(): Item[]; add(fields: Wire): Item },
  handleOf: (item: Item) => Handle,
): CollectionHandles<Handle> {
  const list = (): Handle[] => items.list().map(handleOf);
  return { list, get: (nameOrId) => findOne(noun, list(), nameOrId), add: (fields) => handleOf(items.add(fields)) };
}
