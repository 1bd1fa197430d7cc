import { fingerprint, isSame } from "./equality";
import { holdsUnknown, isObject, type Json, type JsonObject, UNKNOWN, type Value } from "./json";
import {
  cannotBeRemoved,
  enter,
  hasParts,
  isReordered,
  keepingIgnored,
  partsOf,
  type Place,
  rootOf,
  type Verdict,
} from "./parts";
import { endsHere, type Path } from "./path";
import { type Rules, strongest } from "./rules";

/** A difference between two declarations. For an `unknown` one, the effect is the worst that it can turn out to be. */
export interface Change extends Verdict {
  readonly path: Path;
  readonly kind: "added" | "changed" | "removed" | "unknown";
  /** The fingerprint of the new value. */
  readonly hash?: string;
  /** The field is declared or dropped at the value that it has when it is left out. */
  readonly isAtDefault?: boolean;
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
  const isWhole = !hasParts(rules, applied, wanted);
  const value = isWhole ? keepingIgnored(wanted, applied, place.ignored) : wanted;
  if (isUnknown(rules, value, isWhole)) {
    const { effect, reason, refusal } = rules.worst;
    return [{ path, kind: "unknown", effect: rules.rule.ifUnknown?.(applied) ?? effect, reason, refusal }];
  }
  if (isWhole) {
    if (isSame(rules, applied, value)) return [];
    const { absent } = rules.rule;
    const isAtDefault = isSame(rules, applied ?? absent, value ?? absent);
    return [{ ...changeOf(place, applied, value), ...(isAtDefault && { isAtDefault }) }];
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
  if (!isBlock || applied !== undefined) return changes;
  if (changes.length === 0) return [changeOf(place, applied, wanted)];
  // A new block can switch a feature on, so it is written even if it holds nothing but defaults.
  return changes.map(({ isAtDefault: _isAtDefault, ...change }) => change);
}

/** A block that is no longer declared goes whole, unless part of it is ignored or cannot be taken away. */
function goesWhole(place: Place, removals: readonly Change[]): boolean {
  return place.ignored.length === 0 && !removals.some(cannotBeRemoved);
}

function changeOf(place: Place, from: Value, to: Value): Change {
  const kind = from === undefined ? "added" : to === undefined ? "removed" : "changed";
  return { path: place.path, kind, hash: fingerprint(place.rules, to), ...place.verdict() };
}

/** Whether so much of a value is unknown that nothing can be said about its parts. */
function isUnknown(rules: Rules, wanted: Value, isWhole: boolean): boolean {
  const { as, effectOf } = rules.rule;
  if (effectOf || isWhole) return holdsUnknown(wanted);
  if (as?.kind !== "keyed" || !Array.isArray(wanted)) return false;
  return wanted.some((entry) => holdsUnknown(entry) && !hasKnownKey(as.key, entry));
}

/** An entry's key is known if it can be worked out without reading an unknown value. */
function hasKnownKey(key: (entry: Json) => string, entry: Json): boolean {
  const guarded = (value: Value): Value => {
    if (value === UNKNOWN) throw new Error("not known yet");
    if (!isObject(value) && !Array.isArray(value)) return value;
    const copy = Array.isArray(value) ? [] : {};
    for (const [name, item] of Object.entries(value)) {
      Object.defineProperty(copy, name, { enumerable: true, get: () => guarded(item) });
    }
    return copy;
  };
  try {
    key(guarded(entry) ?? null);
    return true;
  } catch {
    return false;
  }
}
