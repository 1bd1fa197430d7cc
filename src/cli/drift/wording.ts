// The words of the report, which the table and the Markdown share. Every cell is one line of visible characters.
import { omitBy } from "lodash";
import { type Effect, isObject, parsePath, type Value } from "../../diff";
import { type Finding, having, type Report, type ResourceReport } from "./report";

export const HEADINGS = ["Finding", "Field", "Declared", "Live", "Putting it back takes"] as const;

/** A longer value is cut. `--json` has it whole. */
const VALUE_LENGTH = 60;
/** So much of what two long values have in common is shown before their first difference. */
const LEAD_LENGTH = 20;

const PUTTING_BACK: Readonly<Record<Effect, string>> = {
  none: "no write",
  inPlace: "an edit in place",
  rename: "a rename",
  restart: "a restart, if it is running",
  roll: "a roll of its instances",
  replace: "a replacement, so deploys leave it",
};

export function titleOf({ type, name }: ResourceReport): string {
  return visible(`${type} ${JSON.stringify(name)}`);
}

/** The cells of a finding that has a field. */
export function cellsOf({ kind, path = "", declared, live, name, effect }: Finding): string[] {
  const textOf = (value: Value): string =>
    value === undefined ? "-" : JSON.stringify(name ?? lessItsKey(path, value));
  const values = cut(textOf(declared), textOf(live));
  return [kind, path, ...values, effect ? PUTTING_BACK[effect] : "-"].map(visible);
}

/** The path of an entry names it already, and a long name would push the rest, such as a grant's level, out of the cell. */
function lessItsKey(path: string, value: Value): Value {
  if (!isObject(value)) return value;
  const key = ` ${parsePath(path).at(-1) ?? ""} `.toLowerCase();
  const rest = omitBy(value, (part) => typeof part === "string" && key.includes(` ${part.toLowerCase()} `));
  return Object.keys(rest).length > 0 ? rest : value;
}

/** Cuts two texts to the length of a cell, around their first difference. */
function cut(...texts: [string, string]): string[] {
  const [one = [], other = []] = texts.map((text) => Array.from(text));
  const same = one.findIndex((character, at) => character !== other[at]);
  const start =
    same < VALUE_LENGTH - LEAD_LENGTH || Math.max(one.length, other.length) <= VALUE_LENGTH ? 0 : same - LEAD_LENGTH;
  return [one, other].map((characters) => {
    const rest = start > 0 ? ["…", ...characters.slice(start)] : characters;
    return (rest.length > VALUE_LENGTH ? [...rest.slice(0, VALUE_LENGTH - 1), "…"] : rest).join("");
  });
}

/** The sentence for a finding that has none. */
export function sentenceOf({ kind, message = "" }: Finding): string {
  return visible(
    `${kind}: ${kind === "gone" ? "It no longer exists. A deploy with --refresh makes it again." : message}`,
  );
}

const COUNTED: readonly [Finding["kind"], string][] = [
  ["drift", "drifted"],
  ["gone", "gone"],
  ["added", "with additions by others"],
  ["deferred", "with deferred work"],
  ["warning", "with warnings"],
  ["error", "could not be read"],
];

export function summaryOf(report: Report): string {
  const { examined } = report;
  if (examined === 0) return "The stack has no resource of pulumi-plumbline.";
  const counts = COUNTED.map(([kind, words]) => [having(report, kind).length, words] as const).filter(
    ([count]) => count > 0,
  );
  const found = counts.map(([count, words]) => `${count} ${words}`).join(", ") || "all as declared";
  return `${examined} resource${examined === 1 ? "" : "s"}: ${found}.`;
}

/** Spells out the characters that would steer a terminal, break a line or turn the direction of writing. */
function visible(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16) ?? ""}}`,
  );
}
