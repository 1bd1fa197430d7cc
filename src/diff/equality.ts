import { createHash } from "node:crypto";
import { isObject, type Json, member, stableText, UNKNOWN, type Value } from "./json";
import { hasPairing } from "./pairing";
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

/** Whether each declared entry can have a live one to itself. */
function pairsUp(rules: Rules, declared: Json[], live: Json[]): boolean {
  return hasPairing(declared, live, {
    fits: (entry, other) => satisfies(rules, entry, other),
    marksOf: (entry) => marksOf(rules, entry, ""),
  });
}

/** The plain values inside a value, each with its place, that any live value which satisfies it must hold too. */
function marksOf(rules: Rules, value: Value, place: string): string[] {
  const { as, absent, satisfiedBy } = rules.rule;
  if (value == null || as?.kind === "writeOnly" || absent !== undefined || satisfiedBy) return [];
  if (as?.kind !== "whole" && Array.isArray(value)) return value.flatMap((entry) => marksOf(rules.entry, entry, place));
  if (as?.kind !== "whole" && isObject(value)) {
    return Object.entries(value).flatMap(([key, item]) =>
      marksOf(rules.field(key), item, `${place}.${(as?.kind === "map" ? as.key?.(key) : undefined) ?? key}`),
    );
  }
  const spelling = canonical(rules, value);
  return spelling == null ? [] : [`${place}=${stableText(spelling)}`];
}
