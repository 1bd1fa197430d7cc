import { isObject, type Json, member, type Value } from "./json";
import { descend, endsHere, type Path } from "./path";
import type { Effect, Rules } from "./rules";

/** What a change does, and why. */
export interface Verdict {
  readonly effect: Effect;
  readonly reason?: string;
  readonly refusal?: string;
  readonly staysIfRemoved?: true;
}

/** Whether a removal with this verdict is left undone, as the service cannot make it in place. */
export function cannotBeRemoved({ effect, staysIfRemoved }: Verdict): boolean {
  return effect === "replace" || staysIfRemoved === true;
}

/** Where a walk over values stands. */
export interface Place {
  readonly path: Path;
  readonly rules: Rules;
  /** What is left of the ignored patterns that lead through here. */
  readonly ignored: readonly Path[];
  /** The verdict on a change here, unless a rule further down has its own. */
  readonly verdict: () => Verdict;
}

export function rootOf(rules: Rules, ignored: readonly Path[] = []): Place {
  return { path: [], rules, ignored, verdict: () => ({ effect: rules.rule.effect }) };
}

/** Whether the values are owned part by part. If not, they are compared and written whole. */
export function hasParts(rules: Rules, ...values: Value[]): boolean {
  const kind = rules.rule.as?.kind;
  const present = values.filter((value) => value != null);
  if (kind === "keyed") return present.every((value) => Array.isArray(value));
  return (kind === undefined || kind === "map") && present.length > 0 && present.every(isObject);
}

export interface Part {
  /** What identifies it among its neighbours. */
  readonly key: string;
  /** The key as it is spelt in this value. */
  readonly name: string;
  readonly value: Json;
}

const REPEAT = /#\d+$/;

/** The key that an entry of an ordered list shares with its repeats. */
export function sharedKey(key: string): string {
  return key.replace(REPEAT, "");
}

/**
 * The fields of an object, or the entries of a keyed list. In an ordered list an entry may be there twice on purpose,
 * so the second goes by `key#2`, and a key that itself ends like that gains `#1`. Elsewhere a repeat shares its key.
 */
export function listParts(rules: Rules, value: Value): Part[] {
  const { as } = rules.rule;
  if (as?.kind !== "keyed" || !Array.isArray(value)) {
    return Object.entries(isObject(value) ? value : {})
      .filter(([, item]) => item != null)
      .map(([name, item]) => ({ key: keyOf(rules, name), name, value: item as Json }));
  }
  const counts = new Map<string, number>();
  return value.flatMap((entry) => {
    if (entry == null) return [];
    const own = as.key(entry);
    const count = (counts.get(own) ?? 0) + 1;
    counts.set(own, count);
    const key = as.ordered && (count > 1 || REPEAT.test(own)) ? `${own}#${count}` : own;
    return [{ key, name: key, value: entry }];
  });
}

/** The parts by key. Of several that share a key, the first counts. */
export function partsOf(rules: Rules, value: Value): Map<string, Part> {
  const parts = new Map<string, Part>();
  for (const part of listParts(rules, value)) if (!parts.has(part.key)) parts.set(part.key, part);
  return parts;
}

export function keyOf(rules: Rules, name: string): string {
  const { as } = rules.rule;
  return as?.kind === "map" && as.key ? as.key(name) : name;
}

export function rulesOfPart(rules: Rules, name: string): Rules {
  return rules.rule.as?.kind === "keyed" ? rules.entry : rules.field(name);
}

/** Steps down to a part that goes from one value to another. `position` is its index in the declared list. */
export function enter(place: Place, name: string, from: Value, to: Value, position?: number): Place {
  const rules = rulesOfPart(place.rules, name);
  const { effect, effectOf, reason, refusal, staysIfRemoved } = rules.rule;
  const names = position !== undefined && place.rules.rule.as?.kind === "keyed" ? [name, String(position)] : [name];
  return {
    path: [...place.path, name],
    rules,
    ignored: descend(place.ignored, ...names),
    verdict: rules.isOwn
      ? () => ({ effect: effectOf?.(from, to) ?? effect, reason, refusal, staysIfRemoved })
      : place.verdict,
  };
}

/** A value that is owned whole, with its ignored parts taken from `kept`. */
export function keepingIgnored(value: Value, kept: Value, ignored: readonly Path[]): Value {
  if (ignored.length === 0) return value;
  if (endsHere(ignored)) return kept;
  if (Array.isArray(value)) {
    const keptAt = (index: number): Value => (Array.isArray(kept) ? kept[index] : undefined);
    return value.map((entry, index) => keepingIgnored(entry, keptAt(index), descend(ignored, String(index))) ?? entry);
  }
  if (!isObject(value)) return value;
  const keys = new Set([...Object.keys(value), ...Object.keys(isObject(kept) ? kept : {})]);
  return Object.fromEntries(
    [...keys].map((key) => [key, keepingIgnored(member(value, key), member(kept, key), descend(ignored, key))]),
  );
}

/** Whether the keys that both lists hold come in another order. */
export function isReordered(before: readonly string[], after: readonly string[]): boolean {
  const inBefore = new Set(before);
  const inAfter = new Set(after);
  const kept = after.filter((key) => inBefore.has(key));
  return before.filter((key) => inAfter.has(key)).some((key, index) => key !== kept[index]);
}
