export type Json = null | boolean | number | string | Json[] | JsonObject;

export interface JsonObject {
  [key: string]: Json | undefined;
}

/** A value, or its absence. Absent means "not mine"; `0`, `false` and `""` are values. */
export type Value = Json | undefined;

/** Stands, at any depth, for a value that is not known until the deploy runs. */
export const UNKNOWN = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function holdsUnknown(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return value === UNKNOWN;
  for (const key in value) if (holdsUnknown((value as JsonObject)[key])) return true;
  return false;
}

/** An own member, so that a map key such as `constructor` is only ever a key. `null` reads as absent. */
export function member(value: Value, key: string): Value {
  return isObject(value) && Object.hasOwn(value, key) ? (value[key] ?? undefined) : undefined;
}

/** Drops `null` and `undefined` at every depth: to a declaration, both mean absent. */
export function compact(value: JsonObject): JsonObject;
export function compact(value: Json): Json;
export function compact(value: Json): Json {
  if (Array.isArray(value)) return value.filter((item) => item != null).map((item) => compact(item));
  if (!isObject(value)) return value;
  return compactWithout(value, []);
}

/** The same as {@link compact} after {@link withoutKeys}, in one pass. Every call from the engine comes here. */
export function compactWithout(object: JsonObject, keys: readonly string[]): JsonObject {
  const copy: JsonObject = {};
  for (const key of Object.keys(object)) {
    const item = object[key];
    if (item != null && !keys.includes(key)) setMember(copy, key, typeof item === "object" ? compact(item) : item);
  }
  return copy;
}

/** Unlike plain assignment, this takes `__proto__` for a key like any other. */
function setMember(object: JsonObject, key: string, value: Value): void {
  if (key !== "__proto__") object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

/** JSON text in which the order of keys does not show. */
export function stableText(value: Value): string {
  return JSON.stringify(value ?? null, (_key, item: Json) =>
    isObject(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item,
  );
}

/** A copy of the object without these keys. Lodash's `omit` takes each for a path, which makes it several times slower. */
export function withoutKeys<T extends object>(object: T, keys: readonly string[]): T {
  const copy: JsonObject = {};
  for (const key of Object.keys(object)) if (!keys.includes(key)) setMember(copy, key, (object as JsonObject)[key]);
  return copy as T;
}
