import { createHash } from "node:crypto";
import { isObject, type Json, member, stableText, type Value } from "./json";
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
  if (!isObject(value)) return value;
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
  const fits = (entry: Value, candidate: Value): boolean => satisfies(rules.entry, entry, candidate);
  if (as?.kind === "set" || (as?.kind === "keyed" && !as.ordered)) return pairsUp(declared, live, fits);
  return declared.every((entry, index) => fits(entry, live[index]));
}

/** Whether each declared entry can have a live one to itself. A first choice is given up if another entry needs it. */
function pairsUp(declared: Json[], live: Json[], fits: (entry: Value, candidate: Value) => boolean): boolean {
  const holders = new Map<number, Json>();
  const place = (entry: Json, tried: Set<number>): boolean =>
    live.some((candidate, index) => {
      if (tried.has(index) || !fits(entry, candidate)) return false;
      tried.add(index);
      const holder = holders.get(index);
      if (holder !== undefined && !place(holder, tried)) return false;
      holders.set(index, entry);
      return true;
    });
  return declared.every((entry) => place(entry, new Set()));
}
