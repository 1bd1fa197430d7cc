import type { JsonObject, Value } from "./json";
import { keyOf, listParts, type Part, partsOf, rulesOfPart, sharedKey } from "./parts";
import type { Path } from "./path";
import type { Rules } from "./rules";

export interface Assignment {
  readonly path: Path;
  /** `undefined` removes what is there. */
  readonly value: Value;
  /** Instead of writing `value`, puts these entries of a keyed list in this order. Other entries keep their places. */
  readonly order?: readonly string[];
}

/**
 * A copy of `base` with the assignments made. A map or keyed list that they leave empty goes too. Where a rule has
 * `clearWith`, that value takes the place of what goes.
 */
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
  if (whole) return whole.value ?? rules.rule.clearWith;
  if (assignments.length === 0) return base;

  const { as } = rules.rule;
  const firsts = partsOf(rules, base);
  const assigned = new Map<string, Part | undefined>();
  for (const [key, { name, group }] of byPart(rules, assignments, depth)) {
    const value = assignAt(rulesOfPart(rules, name), firsts.get(key)?.value, group, depth + 1);
    assigned.set(key, value === undefined ? undefined : { key, name: firsts.get(key)?.name ?? name, value });
  }

  // Where a key repeats, a removal takes every repeat, and a new value goes to the first alone.
  const parts: Part[] = [];
  for (const part of listParts(rules, base)) {
    const next = assigned.has(part.key) ? assigned.get(part.key) : part;
    if (!next) continue;
    parts.push(next);
    assigned.delete(part.key);
  }
  parts.push(...[...assigned.values()].filter((part) => part !== undefined));

  if (parts.length === 0 && (as !== undefined || base === undefined)) return rules.rule.clearWith;
  if (as?.kind !== "keyed") return Object.fromEntries(parts.map(({ name, value }) => [name, value]));
  return inOrder(parts, here.at(-1)?.order ?? []).map(({ value }) => value);
}

/** The parts that `order` names trade places among themselves. Others' repeats of them follow, so as to stay repeats. */
function inOrder(parts: readonly Part[], order: readonly string[]): Part[] {
  const byKey = new Map(parts.map((part) => [part.key, part]));
  const named = new Set(order.map(sharedKey));
  const moving = new Set([
    ...order.flatMap((key) => byKey.get(key) ?? []),
    ...parts.filter(({ key }) => named.has(sharedKey(key))),
  ]);
  const queue = moving.values();
  return parts.map((part) => (moving.has(part) ? (queue.next().value ?? part) : part));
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
