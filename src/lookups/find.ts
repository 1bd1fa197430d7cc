import { compact, type JsonObject } from "../diff";
import type { Runtime } from "../api/runtime";
import type { Listed } from "../providers/handler";
import { theOnly } from "./lookup";

/** What picks the object out. `field` names for a message what `matches` compares. */
export type Criterion<Raw> =
  | { readonly id: string }
  | { readonly name: string; readonly ignoresCase?: boolean }
  | { readonly field: string; matches(raw: Raw): boolean };

/** A search for one object of a resource type. `Raw` is that of the type's handler. */
export interface Search<Raw> {
  /** The type's name in the registry. */
  readonly type: string;
  /** What messages call such an object. */
  readonly noun: string;
  /** The connection, and the parents under which the type is listed. */
  readonly place: object;
  readonly by: Criterion<Raw>;
  /** Spares the read after a list that is not full, where the list shows all that the lookup gives. */
  fromSummary?(summary: object): Raw;
}

/** The one object that matches, as its handler reads it. It throws if there is none, or more than one. */
export async function findObject<Raw>(runtime: Runtime, search: Search<Raw>): Promise<Raw> {
  const { type, noun, place, by } = search;
  const { Inventory } = await import("../providers/inventory.js");
  const inventory = new Inventory(runtime, type, compact(place as JsonObject));
  const { handler } = inventory;

  const complete = async ({ id, raw, summary }: Omit<Listed<unknown>, "name">): Promise<{ id: string; raw: Raw }[]> => {
    // As in an adoption, the read is made anew, since the program may have just made the object.
    const found =
      raw ?? (summary && search.fromSummary?.(summary)) ?? (await handler.read(inventory.step("adopt"), id))?.raw;
    return found === undefined ? [] : [{ id, raw: found as Raw }];
  };
  const only = <Match extends { readonly id: string }>(matches: readonly Match[], field: string): Match =>
    theOnly(matches, `${noun} of that ${field}`, ({ id }) => id);

  if ("matches" in by) {
    const all = (await Promise.all((await inventory.list()).map(complete))).flat();
    const matches = all.filter(({ raw }) => by.matches(raw));
    return only(matches, by.field).raw;
  }
  if ("id" in by) {
    // A full list answers in one call too, and passes over what the caller may not see where a read would be refused.
    const entry = handler.listing?.isFull ? (await inventory.list()).find(({ id }) => id === by.id) : by;
    return only(entry ? await complete(entry) : [], "id").raw;
  }
  const keyOf = (name: string): string => (by.ignoresCase ? name.toLowerCase() : name);
  const namesakes = (await inventory.list({ name: by.name })).filter(({ name }) => keyOf(name) === keyOf(by.name));
  return only(await complete(only(namesakes, "name")), "name").raw;
}
