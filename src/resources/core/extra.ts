import type { z } from "zod";
import { isObject, type Json, type JsonObject, member, type Path, UNKNOWN, type Value } from "../../diff";
import { fieldsOf, partAt, partOf } from "./shapes";
import { fromWire, type Spelling } from "./wire";

/**
 * Merges each `extra` into the object that holds it. A field that the schema knows takes its typed name, so it makes no
 * difference on which side a program declares it. `onClash` is told of values that are declared on both, and of the
 * object that holds that `extra`. Arguments without one are given back as they are, not copied.
 */
export function foldExtra(
  schema: z.core.$ZodType,
  spelling: Spelling,
  args: JsonObject,
  onClash: (path: (string | number)[], holder: Path) => void = () => undefined,
): JsonObject {
  if (!holdsExtra(args)) return args;
  const merge = (typed: Value, extra: Value, path: (string | number)[], holder: Path): Value => {
    if (typed === undefined || extra === undefined) return typed ?? extra;
    if (!isObject(typed) || !isObject(extra)) {
      onClash(path, holder);
      return typed;
    }
    const keys = new Set([...Object.keys(typed), ...Object.keys(extra)]);
    return Object.fromEntries(
      [...keys].map((key) => [key, merge(member(typed, key), member(extra, key), [...path, key], holder)]),
    );
  };

  const fold = (at: z.core.$ZodType | undefined, value: Value, path: (string | number)[]): Value => {
    if (typeof value !== "object") return value;
    if (Array.isArray(value))
      return value.map((entry, index) => fold(partOf(at, index), entry, [...path, index]) as Json);
    const fields = fieldsOf(at);
    if (!fields || !isObject(value)) return value;
    const folded = Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, fold(partOf(at, key), item, [...path, key])]),
    );
    const { extra, ...typed } = folded;
    if (!("extra" in fields) || !isObject(extra)) return folded;
    return merge(typed, spelling === "snake_case" ? fromWire(at, extra) : extra, path, path.map(String));
  };

  return fold(schema, args, []) as JsonObject;
}

/** Most declarations use no `extra`, and so need no copy. */
function holdsExtra(value: Value): boolean {
  return typeof value === "object" && value !== null && ("extra" in value || Object.values(value).some(holdsExtra));
}

/** Where a path into the arguments leads once `extra` is folded in. */
export function foldPath(schema: z.core.$ZodType | undefined, path: Path, isInExtra = false): Path {
  const [step, ...rest] = path;
  if (step === undefined) return [];
  if (step === "extra" && rest.length > 0 && fieldsOf(schema)?.extra) return foldPath(schema, rest, true);
  const [name = step] = isInExtra ? Object.keys(fromWire(schema, { [step]: null })) : [];
  return [name, ...foldPath(partOf(schema, name), rest, isInExtra)];
}

/** One `extra` among the arguments. */
export interface ExtraBlock {
  /** The path of the object that holds it, with the entries of lists by position. */
  readonly holder: Path;
  /**
   * Where its values lie below the holder once it is folded in. A typed field may fill other parts of a block or map that
   * the schema knows, so those are named part by part. It is `undefined` if the whole `extra` is not known yet.
   */
  readonly paths: readonly Path[] | undefined;
}

/** Every `extra` that the arguments hold. */
export function extraBlocks(
  schema: z.core.$ZodType | undefined,
  spelling: Spelling,
  value: Value,
  holder: Path = [],
): ExtraBlock[] {
  if (schema === undefined || typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, item]: [string, Value]): ExtraBlock[] => {
    if (key !== "extra" || !fieldsOf(schema)?.extra)
      return extraBlocks(partOf(schema, key), spelling, item, [...holder, key]);
    if (!isObject(item)) return item === UNKNOWN ? [{ holder, paths: undefined }] : [];
    return [{ holder, paths: valuePaths(schema, spelling === "snake_case" ? fromWire(schema, item) : item) }];
  });
}

function valuePaths(schema: z.core.$ZodType | undefined, value: Value): Path[] {
  if (schema === undefined || !isObject(value)) return [[]];
  return Object.entries(value).flatMap(([key, item]) =>
    valuePaths(partOf(schema, key), item).map((path) => [key, ...path]),
  );
}

/** The position of the step at which a path into the arguments enters an `extra`, or -1. A map's key is no such step. */
export function extraStepIn(schema: z.core.$ZodType | undefined, path: Path): number {
  return path.findIndex((step, depth) => step === "extra" && fieldsOf(partAt(schema, path.slice(0, depth)))?.extra);
}
