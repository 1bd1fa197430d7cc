import { createHash } from "node:crypto";
import { isObject, type Json, member, stableText, UNKNOWN, type Value } from "./json";
import type { Rules } from "./rules";

/** One spelling for all the values that a rule holds to be the same. An empty list or map is the same as none. */
function canonical(rules: Rules, value: Value): Value {
  if (value == null) return undefined;
  const { as } = rules.rule;
  if (as?.kind === "whole" && as.normalise) return as.normalise(value);
  if (Array.isArray(value)) {
    const entries = value.map((entry) => stableText(canonical(rules.entry, entry)));
    const isUnordered = as?.kind === "set" || (as?.kind === "keyed" && !as.ordered);
    return entries.length === 0 ? undefined : isUnordered ? [...new Set(entries)].sort() : entries;
  }
  if (!isObject(value)) return value === UNKNOWN ? value : (rules.entryKey?.(value) ?? value);
  const fields = Object.entries(value).flatMap(([key, item]): [string, Json][] => {
    const field = canonical(rules.field(key), item);
    return field === undefined ? [] : [[(as?.kind === "map" ? as.key?.(key) : undefined) ?? key, field]];
  });
  return fields.length === 0 && as?.kind === "map" ? undefined : Object.fromEntries(fields);
}

export function isSame(rules: Rules, a: Value, b: Value): boolean {
  return a === b || stableText(canonical(rules, a)) === stableText(canonical(rules, b));
}

/** A short hash that tells whether a later declaration is this value, without keeping the value. */
export function fingerprint(rules: Rules, value: Value): string {
  return digest(canonical(rules, value ?? rules.rule.absent));
}

export function digest(value: Value): string {
  return createHash("sha256").update(stableText(value)).digest("hex").slice(0, 16);
}

/** Whether a live value is the declared one, allowing for what a server rewrites and what it fills into entries. */
export function satisfies(rules: Rules, declared: Value, seen: Value): boolean {
  const { as, absent, satisfiedBy } = rules.rule;
  const live = seen ?? absent;
  if (declared == null || as?.kind === "writeOnly" || isSame(rules, declared, live)) return true;
  if (live != null && satisfiedBy?.(declared, live)) return true;
  if (as?.kind === "whole") return false;
  if (isObject(declared)) {
    return Object.entries(declared).every(([key, item]) => satisfies(rules.field(key), item, member(live, key)));
  }
  if (!Array.isArray(declared) || !Array.isArray(live) || declared.length !== live.length) return false;
  if (as?.kind === "set" || (as?.kind === "keyed" && !as.ordered)) return pairsUp(rules.entry, declared, live);
  return declared.every((entry, index) => satisfies(rules.entry, entry, live[index]));
}

/** Whether each declared entry can have a live one to itself. A first choice is given up if another entry needs it. */
function pairsUp(rules: Rules, declared: Json[], live: Json[]): boolean {
  const holders = new Map<number, Json>();
  const take = (entry: Json, index: number, tried: Set<number>): boolean => {
    if (tried.has(index) || !satisfies(rules, entry, live[index])) return false;
    tried.add(index);
    const holder = holders.get(index);
    if (holder !== undefined && !place(holder, tried)) return false;
    holders.set(index, entry);
    return true;
  };
  const place = (entry: Json, tried: Set<number>): boolean => live.some((_, index) => take(entry, index, tried));

  // Most entries come back as they were sent, or where they were sent, which spares a search of the whole list.
  const textOf = (entry: Json): string => stableText(canonical(rules, entry));
  const twins = new Map(live.map((entry, index) => [textOf(entry), index]));
  return declared.every(
    (entry, position) => take(entry, twins.get(textOf(entry)) ?? position, new Set()) || place(entry, new Set()),
  );
}
