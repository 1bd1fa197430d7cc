import { type Json, type JsonObject, type Value } from "./json";
import { keyOf, partsOf, rulesOfPart } from "./parts";
import type { Path } from "./path";
import type { Rules } from "./rules";

export interface Assignment {
  readonly path: Path;
  /** `undefined` removes what is there. */
  readonly value: Value;
  /** Instead of writing `value`, puts these entries of a keyed list in this order. Other entries keep their places. */
  readonly order?: readonly string[];
}

/** A copy of `base` with the assignments made. A map or keyed list that they leave empty goes too. */
export function assign(rules: Rules, base: JsonObject, assignments: readonly Assignment[]): JsonObject {
  return (assignAt(rules, base, assignments, 0) ?? {}) as JsonObject;
}

/** The value at a path, in which the entries of a keyed list go by their keys. */
export function valueAt(rules: Rules, value: Value, [name, ...rest]: Path): Value {
  if (name === undefined) return value;
  return valueAt(rulesOfPart(rules, name), partsOf(rules, value).get(keyOf(rules, name))?.value, rest);
}

function assignAt(rules: Rules, base: Value, assignments: readonly Assignment[], depth: number): Value {
  const here = assignments.filter(({ path }) => path.length === depth);
  const whole = here.findLast(({ order }) => order === undefined);
  if (whole) return whole.value;
  if (assignments.length === 0) return base;

  const { as } = rules.rule;
  const parts = partsOf(rules, base);
  // Keys may repeat in what others wrote. Only the first of them is ever ours, and the rest are left as they are.
  const firsts = new Set([...parts.values()].map(({ value }) => value));
  const repeats = as?.kind === "keyed" && Array.isArray(base) ? base.filter((entry) => !firsts.has(entry)) : [];

  for (const [key, { name, group }] of byPart(rules, assignments, depth)) {
    const value = assignAt(rulesOfPart(rules, name), parts.get(key)?.value, group, depth + 1);
    if (value === undefined) parts.delete(key);
    else parts.set(key, { name: parts.get(key)?.name ?? name, value });
  }

  if (parts.size + repeats.length === 0 && (as !== undefined || base === undefined)) return undefined;
  if (as?.kind !== "keyed") return Object.fromEntries([...parts.values()].map(({ name, value }) => [name, value]));
  const order = here[0]?.order?.filter((key) => parts.has(key)) ?? [];
  const moving = new Set(order);
  const entries = [...parts.keys()].map((key) => parts.get(moving.has(key) ? (order.shift() ?? key) : key)?.value);
  return [...(entries as Json[]), ...repeats];
}

function byPart(
  rules: Rules,
  assignments: readonly Assignment[],
  depth: number,
): Map<string, { name: string; group: Assignment[] }> {
  const groups = new Map<string, { name: string; group: Assignment[] }>();
  for (const assignment of assignments) {
    const name = assignment.path[depth];
    if (name === undefined) continue;
    const key = keyOf(rules, name);
    const part = groups.get(key) ?? { name, group: [] };
    part.group.push(assignment);
    groups.set(key, part);
  }
  return groups;
}
