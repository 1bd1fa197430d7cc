import { isEmpty } from "lodash";
import { z } from "zod";
import {
  isObject,
  isWithin,
  type Json,
  type JsonObject,
  member,
  parsePath,
  type Rules,
  saysNothing,
  type Value,
} from "../../diff";
import { wordsOf, type Definition, fieldsOf, partOf, unwrapped } from "../../resources/core";

type Schema = z.core.$ZodType;
export type Position = readonly (string | number)[];

/** Fields that the schema lacks are the service's own, go in `extra`, or are left undeclared with a note. */
export type Unmodelled = "derived" | "extra" | "noted";

/** Holds the place of a secret that reads hide. */
const HIDDEN = "hidden";

interface Walk {
  readonly unmodelled: Unmodelled;
  readonly isSecret: (path: Position) => boolean;
  readonly omitted: Position[];
}

/**
 * The arguments that declare a value: in the schema's order, with no field that says only what its absence would, and
 * with a stand-in for each hidden secret. What the schema refuses is `omitted`, and so stays someone else's.
 */
export function declarationOf(
  definition: Pick<Definition<unknown>, "schema" | "secrets">,
  rules: Rules,
  value: JsonObject,
  unmodelled: Unmodelled,
): { args: JsonObject; omitted: Position[] } {
  const walk: Walk = { unmodelled, isSecret: secretIn(definition), omitted: [] };
  return { args: blockOf(walk, definition.schema, rules, value, []), omitted: walk.omitted };
}

/** Tells whether a resource holds the argument at a path secret. */
export function secretIn({ secrets = [] }: Pick<Definition<unknown>, "secrets">): (path: Position) => boolean {
  const patterns = secrets.map(parsePath);
  return (path) => patterns.some((pattern) => isWithin(path.map(String), pattern));
}

function declared(walk: Walk, schema: Schema, rules: Rules, value: Json, path: Position): Value {
  const fitted = fit(walk, schema, rules, value, path);
  // A word that this version does not know would be warned of, or taken for a misspelling.
  const isUnknownWord = typeof fitted === "string" && wordsOf(schema)?.includes(fitted) === false;
  if (fitted === undefined || (z.safeParse(schema, fitted).success && !isUnknownWord)) return fitted;
  walk.omitted.push(path);
  return undefined;
}

function fit(walk: Walk, schema: Schema, rules: Rules, value: Json, path: Position): Value {
  if (isOptional(schema) && saysNothing(rules, value)) return undefined;
  const element = partOf(schema, 0);
  if (Array.isArray(value) && element) {
    const entries = value.map((entry, index) => declared(walk, element, rules.entry, entry, [...path, index]));
    const kept = entries.filter((entry) => entry !== undefined);
    // Only a keyed list is owned entry by entry.
    return kept.length === entries.length || rules.rule.as?.kind === "keyed" ? kept : undefined;
  }
  if (!isObject(value) || !fieldsOf(schema)) return value;
  const block = blockOf(walk, schema, rules, value, path);
  return isOptional(schema) && saysNothing(rules, block) ? undefined : block;
}

function blockOf(walk: Walk, schema: Schema, rules: Rules, value: JsonObject, path: Position): JsonObject {
  const { extra: takesExtra, ...fields } = fieldsOf(schema) ?? {};
  const block: JsonObject = {};
  for (const [key, field] of Object.entries(fields)) {
    const item = walk.isSecret([...path, key]) ? HIDDEN : member(value, key);
    const kept = item === undefined ? undefined : declared(walk, field, rules.field(key), item, [...path, key]);
    if (kept !== undefined) block[key] = kept;
  }

  const unknown = Object.entries(value).filter(([key, item]) => !Object.hasOwn(fields, key) && item != null);
  if (walk.unmodelled === "extra" && takesExtra && unknown.length > 0) {
    block.extra = Object.fromEntries(unknown);
  } else if (walk.unmodelled !== "derived") {
    walk.omitted.push(...unknown.flatMap(([key, item]) => (item && !isBlank(item) ? [[...path, key]] : [])));
  }
  return block;
}

function isOptional(schema: Schema): boolean {
  return unwrapped(schema) !== schema;
}

function isBlank(value: Json): boolean {
  return typeof value === "object" && isEmpty(value);
}
