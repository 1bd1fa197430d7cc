import { distance } from "fastest-levenshtein";
import { minBy } from "lodash";

/** The known name that a user probably meant, or `undefined` if none is near enough to be worth a "did you mean". */
export function probablyMeant(given: string, known: readonly string[]): string | undefined {
  return nearestWithin(given, known, (length) => Math.floor(length / 3));
}

/**
 * The known word of which this one is an evident misspelling: it differs only in case and punctuation, or by a slip of
 * the keyboard. A word with other digits, such as `gp4` beside `gp3`, is more likely a new one.
 */
export function evidentlyMeant(given: string, known: readonly string[]): string | undefined {
  const digitsOf = (word: string): string => word.replace(/\D/g, "");
  const candidates = known.filter((word) => digitsOf(word) === digitsOf(given));
  return nearestWithin(given, candidates, (length) => (length < 4 ? 0 : 1));
}

function nearestWithin(
  given: string,
  known: readonly string[],
  allowedEdits: (length: number) => number,
): string | undefined {
  const letters = lettersOf(given);
  const near = known
    .map((name) => ({ name, other: lettersOf(name) }))
    .map(({ name, other }) => ({ name, edits: editsBetween(letters, other), length: other.length }))
    .filter(({ edits, length }) => edits <= allowedEdits(Math.max(letters.length, length)));
  return minBy(near, "edits")?.name;
}

function lettersOf(word: string): string {
  return word.toLowerCase().replace(/[\s_-]/g, "");
}

/** The edit distance, in which swapping two neighbouring letters counts as one edit. */
function editsBetween(a: string, b: string): number {
  const edits = distance(a, b);
  if (edits !== 2 || a.length !== b.length) return edits;
  let at = 0;
  while (a[at] === b[at]) at++;
  return a.slice(0, at) + a.charAt(at + 1) + a.charAt(at) + a.slice(at + 2) === b ? 1 : edits;
}
