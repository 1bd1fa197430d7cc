import { type Change, changesBetween } from "./changes";
import { fingerprint } from "./equality";
import type { JsonObject, Value } from "./json";
import { hasParts, partsOf } from "./parts";
import { formatPath, isWithin, overlaps, parsePath, type Path } from "./path";
import type { Edit } from "./reconcile";
import type { Effect, Rules } from "./rules";

/** A path at which live is known to differ from what is declared. It holds no value. */
export interface Drift {
  readonly path: string;
  /** What putting it right takes. */
  readonly effect: Effect;
  /** The fingerprint of the live value. */
  readonly hash?: string;
  /** The program asked for this change, and it was deferred or a failure left it undone. */
  readonly owed?: true;
}

export function driftOf({ path, effect, hash, cause }: Edit): Drift {
  return {
    path: formatPath(path),
    effect,
    ...(hash !== undefined && { hash }),
    ...(cause === "declared" && { owed: true }),
  };
}

export interface PlannedChange extends Omit<Change, "kind"> {
  readonly kind: Change["kind"] | "drifted" | "owed";
}

export interface Plan {
  /** What a deploy does. */
  readonly changes: PlannedChange[];
  /** What only a replacement could bring about, though no new declared value asks for one. It is left as it is. */
  readonly left: PlannedChange[];
}

export interface PlanInput {
  readonly applied: JsonObject;
  readonly wanted: JsonObject;
  readonly drift?: readonly Drift[];
  /** Fingerprints, by path, of live values that are not declared and that only a replacement can change. */
  readonly fixed?: Readonly<Record<string, string>>;
  readonly ignored?: readonly Path[];
  /** Paths at which the program wants any change to replace the object. */
  readonly replaceOn?: readonly Path[];
}

/** What a deploy would do, judged from stored state alone. */
export function plan(rules: Rules, input: PlanInput): Plan {
  const { applied, wanted, drift = [], fixed = {}, ignored = [], replaceOn = [] } = input;
  const liveHashes = new Map<string, string | undefined>(Object.entries(fixed));
  for (const { path, hash } of drift) liveHashes.set(path, hash);

  const changes: PlannedChange[] = [];
  const left: PlannedChange[] = [];
  const changed = new Set<string>();
  for (const change of changesBetween(rules, applied, wanted, ignored)) {
    const text = formatPath(change.path);
    changed.add(text);
    if (replaceOn.some((pattern) => isWithin(change.path, pattern) || overlaps(change.path, pattern))) {
      changes.push({ ...change, effect: "replace", reason: "replaceOnChanges names it", refusal: undefined });
    } else if (change.hash !== undefined && liveHashes.get(text) === change.hash) {
      changes.push({ ...change, effect: "none" });
    } else if (change.kind === "removed" && change.effect === "replace") {
      changes.push({ ...change, effect: "none" });
      left.push(change);
    } else {
      changes.push(change);
    }
  }

  for (const { path: text, effect, owed } of drift) {
    const path = parsePath(text);
    if (changed.has(text) || ignored.some((pattern) => isWithin(path, pattern))) continue;
    (effect === "replace" ? left : changes).push({ path, effect, kind: owed ? "owed" : "drifted" });
  }
  return { changes, left };
}

/** Only a known, changed, declared value replaces. */
export function replacements({ changes }: Plan): PlannedChange[] {
  return changes.filter(({ effect, kind }) => effect === "replace" && kind !== "unknown");
}

/** Whether the plan told of the restart or roll that this edit takes. */
export function isAnnounced({ changes }: Plan, edit: Edit): boolean {
  return changes.some(({ effect, path }) => effect === edit.effect && overlaps(path, edit.path));
}

/** The `fixed` of a later plan: with it, declaring what a server filled in replaces nothing. */
export function fixedValues(rules: Rules, declared: JsonObject, live: JsonObject): Record<string, string> {
  const below = (at: Rules, path: Path, mine: Value, theirs: Value): [string, string][] => {
    if (at.worst.effect !== "replace" || at.rule.as?.kind === "keyed") return [];
    if (!hasParts(at, mine, theirs)) {
      return mine === undefined ? [[formatPath(path), fingerprint(at, theirs)]] : [];
    }
    const own = partsOf(at, mine);
    return [...partsOf(at, theirs)].flatMap(([key, { name, value }]) =>
      below(at.field(name), [...path, name], own.get(key)?.value, value),
    );
  };
  return Object.fromEntries(below(rules, [], declared, live));
}
