import { groupBy } from "lodash";
import { changesAt } from "./changes";
import type { Assignment } from "./edits";
import { fingerprint, isSame, satisfies } from "./equality";
import type { JsonObject, Value } from "./json";
import {
  enter,
  hasParts,
  isReordered,
  keepingIgnored,
  keyOf,
  partsOf,
  type Place,
  rootOf,
  type Verdict,
} from "./parts";
import { endsHere, formatPath, type Path } from "./path";
import type { Rules } from "./rules";

/** One write that live needs. */
export interface Edit extends Assignment, Verdict {
  /** The program changed it; someone else did; or someone else added it to an exclusive collection. */
  readonly cause: "declared" | "drift" | "foreign";
  /** The live value that the edit overwrites or removes. */
  readonly live: Value;
  /** The fingerprint of that value, where reads show it. */
  readonly hash?: string;
}

export interface Sides {
  readonly applied: JsonObject;
  readonly wanted: JsonObject;
  readonly live: JsonObject;
  /** Paths that keep their live value. */
  readonly ignored?: readonly Path[];
  /** Paths whose change was declared earlier, and is still to be made. */
  readonly pending?: readonly Path[];
  /** Collections that lose what others added. */
  readonly exclusive?: readonly Path[];
}

export interface Reconciliation {
  readonly edits: Edit[];
  /** Declared values that need no write, but that a write of the whole object must carry: reads hide or normalise them. */
  readonly carried: Assignment[];
}

/** The three-way diff: the least that makes live agree with wanted, and takes away what is no longer declared. */
export function reconcile(rules: Rules, sides: Sides): Reconciliation {
  const walk: Walk = { edits: [], carried: [], exclusive: new Set(sides.exclusive?.map(formatPath)) };
  visit(walk, rootOf(rules, sides.ignored), { ...sides, pending: sides.pending ?? [] });
  return { edits: walk.edits, carried: walk.carried };
}

interface Walk extends Reconciliation {
  readonly exclusive: ReadonlySet<string>;
}

interface Values {
  readonly applied: Value;
  readonly wanted: Value;
  readonly live: Value;
  readonly pending: readonly Path[];
}

function visit(walk: Walk, place: Place, values: Values): void {
  const { rules } = place;
  const { applied, wanted, live } = values;
  if (rules.rule.isOption) return;
  if (endsHere(place.ignored)) {
    visitIgnored(walk, place, wanted, live);
  } else if (!hasParts(rules, applied, wanted, live)) {
    visitWhole(walk, place, values);
  } else if (rules.rule.as === undefined && wanted === undefined) {
    visitRemovedBlock(walk, place, values);
  } else {
    visitParts(walk, place, values);
  }
}

/** What is ignored keeps its live value. Where reads hide that, the declared one stands in, if the block around it is unchanged. */
function visitIgnored(walk: Walk, place: Place, wanted: Value, live: Value): void {
  const { path, rules } = place;
  if (rules.rule.as?.kind === "writeOnly") {
    if (wanted !== undefined && live === undefined) walk.carried.push({ path, value: wanted });
  } else if (live !== undefined && hasParts(rules, wanted, live)) {
    const seen = partsOf(rules, live);
    for (const { key, name, value } of partsOf(rules, wanted).values()) {
      const below = enter(place, name, value, value);
      if (below.rules.rule.as?.kind !== "writeOnly" || satisfies(rules, wanted, live))
        visitIgnored(walk, below, value, seen.get(key)?.value);
    }
  }
}

function visitWhole(walk: Walk, place: Place, { applied, wanted: declared, live, pending }: Values): void {
  const { path, rules } = place;
  const { as, absent } = rules.rule;
  const wanted = keepingIgnored(declared, live, place.ignored);
  const isChanged = endsHere(pending) || !isSame(rules, keepingIgnored(applied, live, place.ignored), wanted);

  if (as?.kind === "writeOnly") {
    if (isChanged) walk.edits.push({ ...editOf(place, wanted, live, "declared"), hash: undefined });
    else if (wanted !== undefined) walk.carried.push({ path, value: wanted });
  } else if (wanted === undefined) {
    if (isChanged && !isSame(rules, live ?? absent, absent))
      walk.edits.push(editOf(place, undefined, live, "declared"));
  } else if (isChanged ? !isSame(rules, wanted, live ?? absent) : !satisfies(rules, wanted, live)) {
    // A rewrite excuses a difference only while the declaration stands: going from a named zone to "auto" is a change.
    walk.edits.push(editOf(place, wanted, live, isChanged ? "declared" : "drift"));
  } else if (wanted !== live) {
    walk.carried.push({ path, value: wanted });
  }
}

function visitRemovedBlock(walk: Walk, place: Place, values: Values): void {
  const removal = changesAt(place, values.applied, undefined).find(({ path }) => path.length === place.path.length);
  // A block that reads do not show may still hold a value that they hide.
  if (values.live === undefined || (!removal && !endsHere(values.pending))) {
    visitParts(walk, place, values);
  } else {
    const { effect, reason } = removal ?? place.verdict();
    walk.edits.push({ ...editOf(place, undefined, values.live, "declared"), effect, reason });
  }
}

function visitParts(walk: Walk, place: Place, values: Values): void {
  const { path, rules } = place;
  const { as } = rules.rule;
  const applied = partsOf(rules, values.applied);
  const wanted = partsOf(rules, values.wanted);
  const live = partsOf(rules, values.live);
  const pending = pendingByKey(rules, values.pending);
  const isExclusive = walk.exclusive.size > 0 && walk.exclusive.has(formatPath(path));
  const keys = new Set([...wanted.keys(), ...applied.keys(), ...pending.keys(), ...(isExclusive ? live.keys() : [])]);
  const editsBefore = walk.edits.length;
  const order: string[] = [];

  [...keys].forEach((key, position) => {
    const part: Values = {
      applied: applied.get(key)?.value,
      wanted: wanted.get(key)?.value,
      live: live.get(key)?.value,
      pending: pending.get(key) ?? [],
    };
    const name = (wanted.get(key) ?? applied.get(key) ?? live.get(key))?.name ?? key;
    const below = enter(place, name, part.live, part.wanted, wanted.has(key) ? position : undefined);
    const isOurs = part.applied !== undefined || part.wanted !== undefined || pending.has(key);
    const isWholeEntry = as?.kind === "keyed" && (part.wanted === undefined || part.live === undefined);
    if (wanted.has(key) && (live.has(key) || !endsHere(below.ignored))) order.push(key);
    if (isOurs && !isWholeEntry) {
      visit(walk, below, part);
    } else if (!endsHere(below.ignored) && (part.wanted ?? part.live) !== undefined) {
      const isChanged = part.applied === undefined || part.wanted === undefined || endsHere(part.pending);
      walk.edits.push(editOf(below, part.wanted, part.live, !isOurs ? "foreign" : isChanged ? "declared" : "drift"));
    }
  });

  if (as?.kind === "keyed" && as.ordered && isReordered([...new Set([...live.keys(), ...order])], order)) {
    const isChanged =
      endsHere(values.pending) || order.some((key) => !applied.has(key)) || isReordered([...applied.keys()], order);
    walk.edits.push({ ...editOf(place, values.wanted, values.live, isChanged ? "declared" : "drift"), order });
  }
  // An empty block can switch a feature on, so a new one is sent. Most servers drop empty blocks, so a missing one is not drift.
  const isNewBlock =
    as === undefined && values.wanted !== undefined && (values.applied === undefined || endsHere(values.pending));
  if ((isNewBlock || rules.rule.isAlwaysShown) && values.live === undefined && walk.edits.length === editsBefore) {
    walk.edits.push(editOf(place, values.wanted, undefined, isNewBlock ? "declared" : "drift"));
  }
}

function pendingByKey(rules: Rules, pending: readonly Path[]): Map<string, Path[]> {
  const groups = groupBy(
    pending.filter((path) => path.length > 0),
    ([name = ""]) => keyOf(rules, name),
  );
  return new Map(Object.entries(groups).map(([key, paths]) => [key, paths.map((path) => path.slice(1))]));
}

function editOf(place: Place, value: Value, live: Value, cause: Edit["cause"]): Edit {
  return { path: place.path, value, live, cause, hash: fingerprint(place.rules, live), ...place.verdict() };
}
