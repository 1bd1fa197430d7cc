import { holdsUnknown, isObject, type JsonObject, parsePath, type Path, UNKNOWN, type Value } from "../../diff";
import type { References } from "./references";

/** An argument that names an object which holds the resource. */
export interface HolderName {
  /** The path of the reference, which is the same for all entries of a list. */
  readonly reference: string;
  /** Absent while the argument is not known. */
  readonly address?: string;
}

/** Each way in which a reference may name an object: its type, one of its fields or its id, and that value. */
export function addressesOf(type: string, fields: JsonObject): string[] {
  return Object.entries(fields).flatMap(([field, value]) =>
    typeof value === "string" && value !== UNKNOWN ? [addressOf(type, field, value)] : [],
  );
}

/** The objects that hold a resource, as its arguments name them. */
export function holdersIn(references: References = {}, args: JsonObject): HolderName[] {
  return Object.entries(references).flatMap(([reference, { to, holds, isOfAncestors, prefixes }]) =>
    (holds ? valuesAt(args, parsePath(reference)) : []).flatMap((value) =>
      typeof value !== "string" || holdsUnknown(value)
        ? [{ reference }]
        : (isOfAncestors ? ancestorsOf(value) : [value]).flatMap((name) =>
            Object.entries(to).flatMap(([type, gives]) => {
              const prefix = prefixes?.[type] ?? "";
              if (!name.startsWith(prefix)) return [];
              return [{ reference, address: addressOf(type, gives, name.slice(prefix.length)) }];
            }),
          ),
    ),
  );
}

function ancestorsOf(dottedName: string): string[] {
  const parts = dottedName.split(".");
  return parts.slice(1).map((_part, index) => parts.slice(0, index + 1).join("."));
}

/** Names are compared without case, paths in one spelling, and a service principal's stored id by its number. */
function addressOf(type: string, field: string, value: string): string {
  const plain = value.startsWith("/")
    ? value.replace(/\/+/g, "/").replace(/^\/Workspace(?=\/|$)|\/$/g, "")
    : value.replace(/^(\d+)\/[\da-f-]{36}$/i, "$1");
  return `${type} ${field} ${plain.toLowerCase()}`;
}

function valuesAt(value: Value, [step, ...rest]: Path): Value[] {
  if (value === undefined) return [];
  if (value === UNKNOWN || step === undefined) return [value].flat();
  if (step === "*") return Array.isArray(value) ? value.flatMap((entry) => valuesAt(entry, rest)) : [];
  return isObject(value) ? valuesAt(value[step], rest) : [];
}
