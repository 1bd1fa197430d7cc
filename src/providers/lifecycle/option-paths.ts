import { uniqBy } from "lodash";
import {
  formatPath,
  holdsUnknown,
  isObject,
  isWithin,
  type Json,
  type JsonObject,
  member,
  parsePath,
  type Path,
  UNKNOWN,
  type Value,
  withKeys,
} from "../../diff";
import { type Definition, documentOf, foldPath, rulesOf } from "../../resources/core";
import { type ExtraBlock, extraBlocks, extraStepIn } from "../../resources/core/extra";

/**
 * The paths that `ignoreChanges` or `replaceOnChanges` names, as the diff sees them. `args` and `appliedArgs` are what is
 * declared now and what was last declared, before `extra` is folded in.
 */
export function optionPaths<Args>(
  definition: Definition<Args>,
  texts: readonly string[] = [],
  args: JsonObject,
  appliedArgs: JsonObject = args,
): Path[] {
  const { schema, computed = {}, aliases = {} } = definition;
  const covered = Object.keys(computed).filter((field) => computed[field]?.some((source) => texts.includes(source)));
  const aliased = Object.entries(aliases).flatMap(([alias, path]) => (texts.includes(alias) ? [path] : []));
  return [...texts, ...covered, ...aliased].map(parsePath).flatMap((path) => {
    const depth = extraStepIn(schema, path);
    return depth < 0 ? [path] : pathsInExtra(definition, path, depth, args, appliedArgs);
  });
}

/**
 * The diff sees no `extra`, but only its values among the typed fields. So a path to it or into it stands for the values
 * that either declaration gives there, and for no typed field beside them.
 */
function pathsInExtra<Args>(
  definition: Definition<Args>,
  path: Path,
  depth: number,
  args: JsonObject,
  appliedArgs: JsonObject,
): Path[] {
  const inside = path.length > depth + 1 ? foldPath(definition.schema, path).slice(depth) : [];
  const pattern = keyedIn(definition, args)(path.slice(0, depth));
  const blocks = [...new Set([args, appliedArgs])]
    .flatMap((declared) => blocksIn(definition, declared))
    .filter(({ holder, keyed }) => holder.length === depth && isWithin(keyed, pattern));
  const named = blocks.flatMap(({ keyed: holder, paths }) => {
    if (!paths) return [[...holder, "extra"]];
    return paths.flatMap((value) => overlapOf(value, inside)).map((below) => [...holder, ...below]);
  });
  return uniqBy(named, formatPath);
}

/**
 * The wanted document, in which all that an unknown `extra` held before is unknown too. Those values would otherwise look
 * removed, though they may turn out to be the same.
 */
export function withUnknownExtra<Args>(
  definition: Definition<Args>,
  wanted: JsonObject,
  args: JsonObject,
  appliedArgs: JsonObject = args,
): JsonObject {
  const unknown = holdsUnknown(args) ? blocksIn(definition, args).filter(({ paths }) => !paths) : [];
  if (unknown.length === 0) return wanted;
  const applied = new Map(blocksIn(definition, appliedArgs).map(({ keyed, paths }) => [formatPath(keyed), paths]));
  return unknown
    .flatMap(({ holder, keyed }) => applied.get(formatPath(keyed))?.map((path) => [...holder, ...path]) ?? [])
    .reduce<Value>(unknownAt, wanted) as JsonObject;
}

/** Fills a gap with an unknown value. What a typed field declares there stays. */
function unknownAt(value: Value, [step, ...rest]: Path): Json {
  if (step === undefined) return value ?? UNKNOWN;
  if (Array.isArray(value))
    return value.map((entry, index) => (String(index) === step ? unknownAt(entry, rest) : entry));
  if (value !== undefined && !isObject(value)) return value;
  return { ...value, [step]: unknownAt(member(value, step), rest) };
}

/** An entry of a list may have changed places between two declarations, so holders are compared by key. */
function blocksIn<Args>(definition: Definition<Args>, declared: JsonObject): (ExtraBlock & { keyed: Path })[] {
  const { schema, spelling = "snake_case" } = definition;
  const keyed = keyedIn(definition, declared);
  return extraBlocks(schema, spelling, declared).map((block) => ({ ...block, keyed: keyed(block.holder) }));
}

function keyedIn<Args>(definition: Definition<Args>, declared: JsonObject): (holder: Path) => Path {
  const document = documentOf(definition, declared);
  const rules = rulesOf(definition, document);
  return (holder) => withKeys(rules, document, holder);
}

/** The part of a value that a pattern names: all of it, or something further down, or nothing. */
function overlapOf(value: Path, pattern: Path): Path[] {
  return isWithin(value, pattern.slice(0, value.length)) ? [[...value, ...pattern.slice(value.length)]] : [];
}
