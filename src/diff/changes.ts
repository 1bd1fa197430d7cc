import { fingerprint, isSame } from "./equality";
import { holdsUnknown, type Json, type JsonObject, UNKNOWN, type Value } from "./json";
import { enter, hasParts, isReordered, keepingIgnored, partsOf, type Place, rootOf, type Verdict } from "./parts";
import { endsHere, type Path } from "./path";
import { type Rules, strongest } from "./rules";

/** A difference between two declarations. For an `unknown` one, the effect is the worst that it can turn out to be. */
export interface Change extends Verdict {
  readonly path: Path;
  readonly kind: "added" | "changed" | "removed" | "unknown";
  /** The fingerprint of the new value. */
  readonly hash?: string;
}

/** Compares what was last declared with what is declared now. */
export function changesBetween(
  rules: Rules,
  applied: JsonObject,
  wanted: JsonObject,
  ignored: readonly Path[] = [],
): Change[] {
  return changesAt(rootOf(rules, ignored), applied, wanted);
}

export function changesAt(place: Place, applied: Value, wanted: Value): Change[] {
  const { path, rules } = place;
  if (endsHere(place.ignored)) return [];
  if (isUnknown(rules, applied, wanted)) {
    const { effect, reason, refusal } = rules.worst;
    return [{ path, kind: "unknown", effect, reason, refusal }];
  }
  if (!hasParts(rules, applied, wanted)) {
    const value = keepingIgnored(wanted, applied, place.ignored);
    return isSame(rules, applied, value) ? [] : [changeOf(place, applied, value)];
  }

  const before = partsOf(rules, applied);
  const after = partsOf(rules, wanted);
  const { as } = rules.rule;
  const changes = [...new Map([...after, ...before, ...after])].flatMap(([key, { name }], position) => {
    const from = before.get(key)?.value;
    const to = after.get(key)?.value;
    const part = enter(place, name, from, to, to === undefined ? undefined : position);
    const isWholeEntry = as?.kind === "keyed" && (from === undefined || to === undefined);
    if (!isWholeEntry) return changesAt(part, from, to);
    return endsHere(part.ignored) ? [] : [changeOf(part, from, to)];
  });

  if (as?.kind === "keyed" && as.ordered && isReordered([...before.keys()], [...after.keys()])) {
    return [...changes, { path, kind: "changed", ...place.verdict() }];
  }
  const isBlock = as === undefined;
  if (isBlock && wanted === undefined && goesWhole(place, changes)) {
    const effect = strongest(changes.map((change) => change.effect));
    const { reason } = changes.find((change) => change.effect === effect) ?? place.verdict();
    return [{ ...changeOf(place, applied, wanted), ...(changes.length > 0 && { effect, reason }) }];
  }
  return isBlock && applied === undefined && changes.length === 0 ? [changeOf(place, applied, wanted)] : changes;
}

/** A block that is no longer declared goes whole, unless part of it is ignored or cannot be taken away. */
function goesWhole(place: Place, removals: readonly Change[]): boolean {
  return place.ignored.length === 0 && removals.every((removal) => removal.effect !== "replace");
}

function changeOf(place: Place, from: Value, to: Value): Change {
  const kind = from === undefined ? "added" : to === undefined ? "removed" : "changed";
  return { path: place.path, kind, hash: fingerprint(place.rules, to), ...place.verdict() };
}

/** Whether so much of a value is unknown that nothing can be said about its parts. */
function isUnknown(rules: Rules, applied: Value, wanted: Value): boolean {
  if (wanted === UNKNOWN) return true;
  const { as, effectOf } = rules.rule;
  if (effectOf || !hasParts(rules, applied, wanted)) return holdsUnknown(wanted);
  if (as?.kind !== "keyed" || !Array.isArray(wanted)) return false;
  // An entry's key is known if it stays the same whatever its unknown values turn out to be.
  return wanted.some((entry) => entry === UNKNOWN || (holdsUnknown(entry) && as.key(entry) !== as.key(guessed(entry))));
}

function guessed(entry: Json): Json {
  return JSON.parse(JSON.stringify(entry).replaceAll(UNKNOWN, "")) as Json;
}
