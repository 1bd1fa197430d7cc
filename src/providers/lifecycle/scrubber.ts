// Finds secrets in a text. A secret may be a file of many megabytes, each line of which counts on its own, while the
// texts are short. So the secrets' spellings go into a hash set, and each position of a text is looked up in it. One
// regular expression of all the spellings would take time and memory that grow faster than the secrets do.

/** Shorter spellings are looked for as whole words only, or a secret `1` would blot out every digit. */
const WORD_LENGTH = 6;
const SHORT_LENGTHS = [1, 2, 3, 4, 5];
/** A long value may be echoed in part, so it is looked for in pieces of this length. */
const PIECE_LENGTH = 2000;
/** So many characters at the start of a spelling pick the lengths that are worth looking up. */
const START_LENGTH = 3;

/** Replaces secret values in texts, in any case and in the encodings in which a service may echo them. */
export class Scrubber {
  private readonly pieces = new Set<string>();
  private readonly lengthsByStart = new Map<string, Set<number>>();
  private hasFullPieces = false;

  constructor(private readonly values: readonly string[]) {
    this.index((piece) => piece.length < PIECE_LENGTH);
  }

  scrub(text: string): string {
    if (this.values.length === 0) return text;
    // Pieces of full length take most of the memory, and few texts are long enough to hold one.
    if (text.length >= PIECE_LENGTH && !this.hasFullPieces) {
      this.index((piece) => piece.length === PIECE_LENGTH);
      this.hasFullPieces = true;
    }
    const folded = foldCase(text);
    const parts: string[] = [];
    let hiddenUpTo = 0;
    for (let at = 0; at < text.length; at++) {
      const end = this.endOfSecretAt(text, folded, at);
      // A secret that overlaps the one before it only makes that one's mark cover more.
      if (end > at && at >= hiddenUpTo) parts.push(text.slice(hiddenUpTo, at), "[secret]");
      if (end > at) hiddenUpTo = Math.max(hiddenUpTo, end);
    }
    return parts.join("") + text.slice(hiddenUpTo);
  }

  private index(isWanted: (piece: string) => boolean): void {
    for (const value of new Set(this.values)) {
      for (const spelling of spellingsOf(value)) {
        for (const piece of piecesOf(spelling)) if (isWanted(piece)) this.add(foldCase(piece));
      }
    }
  }

  private add(piece: string): void {
    this.pieces.add(piece);
    if (piece.length < WORD_LENGTH) return;
    const start = piece.slice(0, START_LENGTH);
    this.lengthsByStart.set(start, (this.lengthsByStart.get(start) ?? new Set<number>()).add(piece.length));
  }

  /** Where the longest secret that starts at a position ends. It is that position itself if none starts there. */
  private endOfSecretAt(text: string, folded: string, at: number): number {
    const isBoundary = (position: number): boolean => !/\w/.test(text.charAt(position));
    const words = isBoundary(at - 1) ? SHORT_LENGTHS.filter((length) => isBoundary(at + length)) : [];
    let end = at;
    for (const length of [...words, ...(this.lengthsByStart.get(folded.slice(at, at + START_LENGTH)) ?? [])]) {
      const next = at + length;
      if (next > end && next <= text.length && this.pieces.has(folded.slice(at, next))) end = next;
    }
    return end;
  }
}

/** Each spelling comes in parts, so that no encoding of a large secret is ever held whole. */
function* spellingsOf(value: string): Generator<Iterable<string>> {
  yield [value.trim()];
  yield encoded(value, (part) => JSON.stringify(part).slice(1, -1));
  yield encoded(value, (part) => new URLSearchParams({ v: part }).toString().slice(2));
  yield inBase64(value);
  if (!value.includes("\n")) return;
  for (const [line] of value.matchAll(/[^\n]+/g)) if (line.trim().length >= WORD_LENGTH) yield [line.trim()];
}

function* encoded(value: string, encode: (part: string) => string): Generator<string> {
  for (const [part] of value.matchAll(/.{1,4096}/gsu)) yield encode(part);
}

function* inBase64(value: string): Generator<string> {
  const bytes = Buffer.from(value);
  // A multiple of three bytes needs no padding.
  const step = 3 * 1024;
  for (let at = 0; at < bytes.length; at += step) yield bytes.toString("base64", at, at + step);
}

/** Cuts the text that the parts make up into pieces of full length, and a shorter last one. */
function* piecesOf(parts: Iterable<string>): Generator<string> {
  let rest = "";
  for (const part of parts) {
    for (rest += part; rest.length >= PIECE_LENGTH; rest = rest.slice(PIECE_LENGTH)) yield rest.slice(0, PIECE_LENGTH);
  }
  if (rest !== "") yield rest;
}

/** Upper case in which every character keeps its position, which `ß` and its like would not. */
function foldCase(text: string): string {
  const upper = text.toUpperCase();
  if (upper.length === text.length && !/[\ud800-\udfff]/.test(text)) return upper;
  return text
    .split("")
    .map((unit) => (unit.toUpperCase().length === 1 ? unit.toUpperCase() : unit))
    .join("");
}
