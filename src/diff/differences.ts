import { attempt, isEqual, union } from "lodash";
import { isObject, member, type Value } from "./json";
import { rulesOfPart } from "./parts";
import type { Path } from "./path";
import type { Edit } from "./reconcile";
import type { Rules } from "./rules";
import { jsonText } from "./sameness";

/** Two values that differ, at the deepest path that a person would name. */
export interface Difference {
  readonly path: Path;
  readonly declared: Value;
  readonly live: Value;
}

/** What an edit is about. JSON text is written whole, but it is the values inside it that differ, such as a policy's rules. */
export function differencesIn(rules: Rules, { path, value: declared, live }: Edit): Difference[] {
  const isJson = path.reduce(rulesOfPart, rules).rule.as === jsonText;
  const inside = isJson ? within({ path, declared: parsed(declared), live: parsed(live) }) : [];
  return inside.length > 0 ? inside : [{ path, declared, live }];
}

function within(difference: Difference): Difference[] {
  const { path, declared, live } = difference;
  if (isEqual(declared, live)) return [];
  if (!isObject(declared) || !isObject(live)) return [difference];
  return union(Object.keys(declared), Object.keys(live)).flatMap((key) =>
    within({ path: [...path, key], declared: member(declared, key), live: member(live, key) }),
  );
}

function parsed(text: Value): Value {
  const value: unknown = typeof text === "string" ? attempt(JSON.parse, text) : text;
  return value instanceof Error ? text : (value as Value);
}
