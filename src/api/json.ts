/** Every integer of 15 digits or fewer fits a number. */
const MANY_DIGITS = /\d{16}/;

/**
 * Parses JSON, and gives an integer that is too large for a number as its digits. On Node 20 a reviver cannot see those
 * digits, and a parser written in JavaScript needs many times the size of a long string. So such integers are put in
 * quotes first, and the built-in parser does the rest.
 */
export function parseKeepingDigits(json: string): unknown {
  return JSON.parse(MANY_DIGITS.test(json) ? withLargeIntegersQuoted(json) : json);
}

function withLargeIntegersQuoted(json: string): string {
  const stringOrNumber = /"|-?\d[\d.eE+-]*/g;
  const pieces: string[] = [];
  let copied = 0;
  for (let found = stringOrNumber.exec(json); found; found = stringOrNumber.exec(json)) {
    const [token] = found;
    if (token === '"') {
      stringOrNumber.lastIndex = endOfString(json, found.index);
    } else if (!Number.isSafeInteger(Number(token)) && /^-?[1-9]\d*$/.test(token)) {
      pieces.push(json.slice(copied, found.index), `"${token}"`);
      copied = stringOrNumber.lastIndex;
    }
  }
  return pieces.join("") + json.slice(copied);
}

/** The position after the closing quote. A regular expression for a whole string overflows the stack on a long one. */
function endOfString(json: string, opening: number): number {
  for (let quote = json.indexOf('"', opening + 1); quote >= 0; quote = json.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (json[quote - backslashes - 1] === "\\") backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
  return json.length;
}
