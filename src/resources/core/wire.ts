import { memoize } from "lodash";
import type { z } from "zod";
import { isObject, type Json, type JsonObject, member, type Value } from "../../diff";
import { fieldsOf, partOf } from "./shapes";

type Schema = z.core.$ZodType | undefined;

/** How an API spells the fields that arguments spell in camelCase. */
export type Spelling = "snake_case" | "camelCase";

export function snakeCase(name: string): string {
  return name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
}

export function camelCase(name: string): string {
  return name.replace(/_([a-z])/g, (_match, letter: string) => letter.toUpperCase());
}

/** Gives the fields that the schema knows the API's names. Keys inside maps, and unknown fields, stay as written. */
export function toWire(schema: Schema, value: JsonObject): JsonObject {
  return renameKeys(schema, value, (fields, key) =>
    Object.hasOwn(fields, key) ? [key, snakeCase(key)] : [key, key],
  ) as JsonObject;
}

/** The reverse of {@link toWire}. */
export function fromWire(schema: Schema, value: object): JsonObject {
  return renameKeys(schema, value as JsonObject, (fields, key) => {
    const name = fieldNameOf(key);
    return Object.hasOwn(fields, name) ? [name, name] : [key, key];
  }) as JsonObject;
}

/** The objects of a list all have the same few keys. */
const fieldNameOf = memoize(camelCase);

function renameKeys(
  schema: Schema,
  value: Value,
  rename: (fields: object, key: string) => [field: string, key: string],
): Value {
  if (schema === undefined) return value;
  if (Array.isArray(value))
    return value.map((entry, index) => renameKeys(partOf(schema, index), entry, rename) as Json);
  if (!isObject(value)) return value;
  const fields = fieldsOf(schema);
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => {
      const [field, name] = fields ? rename(fields, key) : [key, key];
      return [name, typeof item === "object" ? renameKeys(partOf(schema, field), item, rename) : item];
    }),
  );
}

/** A live value without the fields that neither the schema nor `declared` knows. A service may refuse to take them back. */
export function modelled(schema: Schema, live: JsonObject, declared: Value): JsonObject {
  const prune = (at: Schema, value: Value, mine: Value): Value => {
    const fields = fieldsOf(at);
    if (!fields || !isObject(value)) return value;
    const kept = Object.entries(value).filter(([key]) => Object.hasOwn(fields, key) || member(mine, key) !== undefined);
    return Object.fromEntries(kept.map(([key, item]) => [key, prune(partOf(at, key), item, member(mine, key))]));
  };
  return prune(schema, live, declared) as JsonObject;
}
