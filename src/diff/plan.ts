import { groupBy, mapValues } from "lodash";
import { type Change, changesBetween } from "./changes";
import { fingerprint, isSame } from "./equality";
import type { JsonObject, Value } from "./json";
import { cannotBeRemoved, hasParts, keyOf, partsOf } from "./parts";
import { formatPath, isWithin, overlapsAny, parsePath, type Path } from "./path";
import { differingPaths, withKeys } from "./patterns";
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
  readonly kind: Change["kind"] | "drifted" | "pending";
  /** The effect that the change would have had, if a refresh had not shown that live holds the new value. */
  readonly spared?: Effect;
}

export interface Plan {
  /** What a deploy does. */
  readonly changes: PlannedChange[];
  /** Removals and drift that cannot be put right in place, and for which no new value asks a replacement. They stay. */
  readonly left: PlannedChange[];
}

export interface PlanInput {
  readonly applied: JsonObject;
  readonly wanted: JsonObject;
  readonly drift?: readonly Drift[];
  /** Fingerprints, by path, of live values that are not declared as they are, and that only a replacement can change. */
  readonly immutableHashes?: Readonly<Record<string, string>>;
  readonly ignored?: readonly Path[];
  /** Paths at which the program wants any change to replace the object. */
  readonly replaceOn?: readonly Path[];
}

/** What a deploy would do, judged from stored state alone. */
export function plan(rules: Rules, input: PlanInput): Plan {
  const { applied, wanted, drift = [], immutableHashes = {}, ignored = [], replaceOn = [] } = input;
  const liveHashes = new Map<string, string | undefined>(Object.entries(immutableHashes));
  for (const { path, hash } of drift) liveHashes.set(path, hash);
  const unwritten = new Set(drift.filter(({ owed }) => owed).map(({ path }) => path));

  const replacing = replaceOn.map((pattern) => withKeys(rules, wanted, pattern));
  const meetsDiffering = overlapsAny(replacing.flatMap((pattern) => differingPaths(rules, applied, wanted, pattern)));
  const isNamed = ({ path }: Change): boolean =>
    replacing.some((pattern) => isWithin(path, pattern)) || meetsDiffering(path);

  const hasDrifted = overlapsAny(drift.map(({ path }) => parsePath(path)));

  const changes: PlannedChange[] = [];
  const left: PlannedChange[] = [];
  const changed = new Set<string>();
  for (const change of changesBetween(rules, applied, wanted, ignored)) {
    const text = formatPath(change.path);
    changed.add(text);
    if (isNamed(change)) {
      changes.push({ ...change, effect: "replace", reason: "replaceOnChanges names it", refusal: undefined });
    } else if (change.hash !== undefined && liveHashes.get(text) === change.hash) {
      // Undoing a change that was never written leaves nothing to finish.
      changes.push({ ...change, effect: "none", ...(!unwritten.has(text) && { spared: change.effect }) });
    } else if (change.kind === "removed" && cannotBeRemoved(change)) {
      changes.push({ ...change, effect: "none" });
      if (change.effect === "replace" || !change.isAtDefault) left.push(change);
    } else if (change.isAtDefault && change.effect !== "replace" && !hasDrifted(change.path)) {
      // If live turns out to differ, the update treats that as it does any drift that no preview told of.
      changes.push({ ...change, effect: "none" });
    } else {
      changes.push(change);
    }
  }

  const unwatched = ignored.map((pattern) => withKeys(rules, wanted, pattern));
  for (const { path: text, effect, owed } of drift) {
    const path = parsePath(text);
    if (changed.has(text) || unwatched.some((pattern) => isWithin(path, pattern))) continue;
    (effect === "replace" ? left : changes).push({ path, effect, kind: owed ? "pending" : "drifted" });
  }
  return { changes, left };
}

/** Only a known, changed, declared value replaces. */
export function replacements({ changes }: Plan): PlannedChange[] {
  return changes.filter(({ effect, kind }) => effect === "replace" && kind !== "unknown");
}

/** A test of whether the plan told of the restart or roll that an edit takes. */
export function announcedBy({ changes }: Plan): (edit: Edit) => boolean {
  const told = mapValues(groupBy(changes, "effect"), (alike) => overlapsAny(alike.map(({ path }) => path)));
  return ({ effect, path }) => told[effect]?.(path) ?? false;
}

/**
 * The changes of a plan that need none of these edits, as live already holds them. A deploy that was cut off may
 * have written them, and left undone the roll or the wait that goes with them. Those that a refresh has seen are among
 * them, with the effect `none`: preview told of no restart or roll for them, so what is unfinished can only be reported.
 */
export function alreadyLive({ changes }: Plan, edits: readonly Edit[]): PlannedChange[] {
  const isEdited = overlapsAny(edits.map(({ path }) => path));
  return changes.filter(({ path, effect, spared = effect }) => spared !== "none" && !isEdited(path));
}

/** The `immutableHashes` of a later plan: with it, declaring what a server filled in, rewrote or left out replaces nothing. */
export function immutableHashesOf(rules: Rules, declared: JsonObject, live: JsonObject): Record<string, string> {
  const immutableHashes = new Map<string, string>();
  const visit = (at: Rules, path: Path, mine: Value, seen: Value): void => {
    const { as, absent, effect, satisfiedBy } = at.rule;
    if (at.worst.effect !== "replace" || as?.kind === "keyed") return;
    const theirs = seen ?? absent;
    if (theirs !== undefined && !hasParts(at, mine, theirs)) {
      const isRewritten = mine !== undefined && !isSame(at, mine, theirs) && satisfiedBy?.(mine, theirs);
      if (mine === undefined || isRewritten) immutableHashes.set(formatPath(path), fingerprint(at, theirs));
      return;
    }
    // Declaring an empty block asks for nothing that a block already there lacks.
    if (effect === "replace" && as === undefined && mine === undefined && theirs !== undefined) {
      immutableHashes.set(formatPath(path), fingerprint(at, {}));
    }
    const own = partsOf(at, mine);
    const parts = partsOf(at, theirs);
    for (const name of new Set([...[...parts.values()].map((part) => part.name), ...at.named])) {
      const key = keyOf(at, name);
      visit(at.field(name), [...path, name], own.get(key)?.value, parts.get(key)?.value);
    }
  };
  visit(rules, [], declared, live);
  return Object.fromEntries(immutableHashes);
}
