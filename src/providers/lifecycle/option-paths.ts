import uniqBy from "lodash/uniqBy";
import { formatPath, isWithin, type JsonObject, parsePath, type Path, withKeys } from "../../diff";
import { type Definition, documentOf, foldPath, rulesOf } from "../../resources/core";
import { extraBlocks, extraStepIn } from "../../resources/core/extra";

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
  const { schema, computed = {} } = definition;
  const covered = Object.keys(computed).filter((field) => computed[field]?.some((source) => texts.includes(source)));
  return [...texts, ...covered].map(parsePath).flatMap((path) => {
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
  const { schema, spelling = "snake_case" } = definition;
  const inside = path.length > depth + 1 ? foldPath(schema, path).slice(depth) : [];
  // An entry of a list may have changed places between the two declarations, so holders are compared by key.
  const keyedIn = (declared: JsonObject): ((holder: Path) => Path) => {
    const document = documentOf(definition, declared);
    const rules = rulesOf(definition, document);
    return (holder) => withKeys(rules, document, holder);
  };
  const pattern = keyedIn(args)(path.slice(0, depth));
  const blocksIn = (declared: JsonObject): ReturnType<typeof extraBlocks> => {
    const keyed = keyedIn(declared);
    return extraBlocks(schema, spelling, declared)
      .filter(({ holder }) => holder.length === depth)
      .map(({ holder, paths }) => ({ holder: keyed(holder), paths }))
      .filter(({ holder }) => isWithin(holder, pattern));
  };

  const wanted = blocksIn(args);
  // What an unknown `extra` held before looks removed, though it may turn out to be the same.
  const unknown = new Set(wanted.filter(({ paths }) => !paths).map(({ holder }) => formatPath(holder)));
  const applied =
    appliedArgs === args ? [] : blocksIn(appliedArgs).filter(({ holder }) => !unknown.has(formatPath(holder)));
  const named = [...wanted, ...applied].flatMap(({ holder, paths }) => {
    if (!paths) return [[...holder, "extra"]];
    return paths.flatMap((value) => overlapOf(value, inside)).map((below) => [...holder, ...below]);
  });
  return uniqBy(named, formatPath);
}

/** The part of a value that a pattern names: all of it, or something further down, or nothing. */
function overlapOf(value: Path, pattern: Path): Path[] {
  return isWithin(value, pattern.slice(0, value.length)) ? [[...value, ...pattern.slice(value.length)]] : [];
}
