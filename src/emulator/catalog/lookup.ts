import { invalidParameter } from "../kernel/reply";
import type { Actor } from "./actor";
import { requireBound } from "./bindings";
import { missing } from "./errors";
import { requireRead } from "./rights";
import type { Securable } from "./securable";
import { levelsOf, type TypeName, TYPES } from "./types";

/** Types that share a namespace and a route. Errors name the first. */
export type Types = readonly [TypeName, ...TypeName[]];

/** Finds a securable by its full name in any case, whoever asks. A missing parent gives the parent's error. */
export function locate(actor: Actor, metastore: Securable, types: Types, fullName: string): Securable {
  const levels = levelsOf(types[0]);
  const names = fullName.toLowerCase().split(".");
  if (names.length !== levels.length) {
    throw invalidParameter(`'${fullName}' is not a valid full name of a ${TYPES[types[0]].label}.`);
  }
  return levels.reduce((parent, level, index) => {
    requireBound(actor, parent);
    const child = parent.namespace(level).get(names[index] ?? "");
    if (child && (index < levels.length - 1 || types.includes(child.type))) return child;
    throw missing(actor, level, names.slice(0, index + 1).join("."));
  }, metastore);
}

/** Finds a securable that the actor may read, from the actor's workspace. */
export function find(actor: Actor, metastore: Securable, types: Types, fullName: string): Securable {
  const item = locate(actor, metastore, types, fullName);
  requireBound(actor, item);
  requireRead(actor, item);
  return item;
}

/** Finds the parent that a create or a list names in `catalog_name` and `schema_name`. */
export function findParent(
  actor: Actor,
  metastore: Securable,
  type: TypeName,
  sent: Record<string, unknown>,
): Securable {
  const levels = levelsOf(type).slice(0, -1);
  const names = levels.map((level) => {
    const name = sent[`${level}_name`];
    if (typeof name !== "string" || name === "") throw invalidParameter(`Missing required field: ${level}_name`);
    return name;
  });
  const parentType = levels.at(-1);
  return parentType ? find(actor, metastore, [parentType], names.join(".")) : metastore;
}
