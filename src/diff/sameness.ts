import { isObject, type Json, member, stableText } from "./json";

/** How two values of a field are compared, and how much of the field a declaration owns. */
export type Sameness =
  | { readonly kind: "whole"; readonly normalise?: (value: Json) => Json }
  | { readonly kind: "set" }
  | { readonly kind: "map"; readonly key?: (key: string) => string }
  | { readonly kind: "keyed"; readonly key: (entry: Json) => string; readonly ordered: boolean }
  | { readonly kind: "writeOnly" };

/** An object that is one value: any difference in it is a difference of the whole. */
export const whole: Sameness = { kind: "whole" };

/** Two values are the same if `normalise` makes them equal. */
export function normalised(normalise: (value: Json) => Json): Sameness {
  return { kind: "whole", normalise };
}

/** Two texts are the same if `normalise` makes them equal. */
export function normalisedText(normalise: (text: string) => string): Sameness {
  return normalised((value) => (typeof value === "string" ? normalise(value) : value));
}

export const ignoringCase: Sameness = normalisedText((text) => text.toLowerCase());

export const armId: Sameness = normalisedText((id) => id.toLowerCase().replace(/\/+$/, ""));

/** A number and its digits are the same. */
export const numberOrText: Sameness = normalised((value) => (typeof value === "number" ? String(value) : value));

/** JSON text is the same as the value that it spells, whatever its spacing and order of keys. */
export const jsonText: Sameness = normalised((value) => {
  try {
    return stableText(typeof value === "string" ? (JSON.parse(value) as Json) : value);
  } catch {
    // Services store text that is not JSON as readily as text that is.
    return value;
  }
});

/** A list that is owned whole, and whose order means nothing. */
export const asSet: Sameness = { kind: "set" };

/** A map or block of which only the declared keys are owned, even once it is no longer declared at all. */
export const ownedByKey: Sameness = { kind: "map" };

export const ownedByKeyIgnoringCase: Sameness = { kind: "map", key: (key) => key.toLowerCase() };

/** A list of which only the declared entries are owned. `ordered` also owns their order among themselves. */
export function keyedBy(key: string | ((entry: Json) => string), { ordered = false } = {}): Sameness {
  const keyOf = typeof key === "string" ? (entry: Json): string => plainKey(member(entry, key) ?? null) : key;
  return { kind: "keyed", key: keyOf, ordered };
}

/** A list of ids or names, of which only the declared ones are owned. */
export const ownedByEntry: Sameness = keyedBy(plainKey);

/** Never compared with the live value, since reads hide it or others may move it. A changed declaration is sent. */
export const writeOnly: Sameness = { kind: "writeOnly" };

function plainKey(value: Json): string {
  return isObject(value) || Array.isArray(value) ? stableText(value) : String(value);
}
