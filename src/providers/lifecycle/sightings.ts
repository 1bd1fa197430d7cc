// State holds no live value, so a preview can name one only if a refresh in the same run has seen it. What a read sees is
// kept in memory for that, and goes with the process.
import { type Difference, differencesIn, type Edit, formatPath, parsePath, type Path } from "../../diff";
import { partAt, wordsOf } from "../../resources/core";
import type { Live } from "../handler";
import type { Sighting } from "./deployment";
import type { Operation } from "./operation";

/** What this run has seen of the object. It goes by the stored URN, which an alias does not change. */
export function sightingOf({ deployment: { sightings }, state, urn }: Operation): Sighting {
  const key = state?.notes.urn ?? urn;
  const sighting = sightings.get(key) ?? { drift: new Map<string, string[]>() };
  sightings.set(key, sighting);
  return sighting;
}

export function noteDrift(op: Operation, edits: readonly Edit[]): void {
  for (const edit of edits) {
    const phrases = op.secrets.covers(edit.path) ? [] : differencesIn(op.rules, edit).map((each) => phraseOf(op, each));
    if (phrases.length > 0) sightingOf(op).drift.set(formatPath(edit.path), phrases);
  }
}

/** Keeps the list that `exclusive` governs, so that a preview which turns that on can say what will go. */
export function noteCollection(op: Operation, { value, names, mayBeNeeded }: Live<unknown>): void {
  const { collection } = op.handler.definition;
  if (collection !== undefined && op.wanted.exclusive !== true)
    sightingOf(op).collection = { entries: value[collection] ?? [], names, mayBeNeeded };
}

/** Names what has drifted, with the live value where this run has seen it and it is safe to show. */
export function driftNames(op: Operation, drift: readonly { readonly path: Path | string }[]): string {
  const seen = sightingOf(op).drift;
  const paths = drift.map(({ path }) => (typeof path === "string" ? parsePath(path) : path));
  return op.few(paths.flatMap((path) => seen.get(formatPath(path)) ?? op.secrets.name(path)));
}

/** Free text may be a credential that nobody marked. A number, a boolean or a word of a known list cannot be. */
function phraseOf({ handler }: Operation, { path, live }: Difference): string {
  const field = partAt(handler.definition.schema, path);
  const isSafe =
    typeof live === "string" ? wordsOf(field)?.includes(live) : ["number", "boolean"].includes(typeof live);
  return isSafe ? `${formatPath(path)} (now ${JSON.stringify(live)})` : formatPath(path);
}
