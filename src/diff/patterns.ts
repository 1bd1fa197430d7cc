import { isSame } from "./equality";
import type { Value } from "./json";
import { keyOf, type Part, partsOf, rulesOfPart } from "./parts";
import type { Path } from "./path";
import type { Rules } from "./rules";

/** A program names an entry of a list by its position, as in `tasks[0]`. This names it by its key, as changes do. */
export function withKeys(rules: Rules, declared: Value, [step, ...rest]: Path): Path {
  if (step === undefined) return [];
  const parts = cachedPartsOf(rules, declared);
  const isPosition = rules.rule.as?.kind === "keyed" && /^\d+$/.test(step);
  const part = parts.get(keyOf(rules, step)) ?? (isPosition ? [...parts.values()][Number(step)] : undefined);
  return [part?.name ?? step, ...withKeys(rulesOfPart(rules, step), part?.value, rest)];
}

/** The paths that the pattern stands for and at which the two values differ, also inside what is owned whole. */
export function differingPaths(rules: Rules, from: Value, to: Value, [step, ...rest]: Path): Path[] {
  if (step === undefined) return isSame(rules, from, to) ? [] : [[]];
  const [before, after] = [stepsInto(rules, from), stepsInto(rules, to)];
  const isList = Array.isArray(from) || Array.isArray(to);
  const keys = step === "*" ? new Set([...before.keys(), ...after.keys()]) : [keyOf(rules, step)];
  return [...keys].flatMap((key) => {
    const name = (after.get(key) ?? before.get(key))?.name ?? key;
    const below = isList ? rules.entry : rules.field(name);
    return differingPaths(below, before.get(key)?.value, after.get(key)?.value, rest).map((path) => [name, ...path]);
  });
}

function stepsInto(rules: Rules, value: Value): ReadonlyMap<string, Part> {
  if (!Array.isArray(value) || rules.rule.as?.kind === "keyed") return cachedPartsOf(rules, value);
  return new Map(value.map((entry, index) => [`${index}`, { key: `${index}`, name: `${index}`, value: entry }]));
}

const partsOfLists = new WeakMap<object, { rules: Rules; parts: ReadonlyMap<string, Part> }>();

/** There may be a pattern for each entry of a long list, and each would work out the keys of all the entries again. */
function cachedPartsOf(rules: Rules, value: Value): ReadonlyMap<string, Part> {
  if (!Array.isArray(value)) return partsOf(rules, value);
  const cached = partsOfLists.get(value);
  if (cached?.rules === rules) return cached.parts;
  const parts = partsOf(rules, value);
  partsOfLists.set(value, { rules, parts });
  return parts;
}
