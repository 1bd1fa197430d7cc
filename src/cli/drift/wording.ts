// The words of the report, which the table and the Markdown share. Every cell is one line of visible characters.
import truncate from "lodash/truncate";
import type { Effect, Value } from "../../diff";
import { type Finding, having, type Report, type ResourceReport } from "./report";

export const HEADINGS = ["Finding", "Field", "Declared", "Live", "The next deploy"] as const;

/** A longer value is cut. `--json` has it whole. */
const VALUE_LENGTH = 60;

const PUTTING_BACK: Readonly<Record<Effect, string>> = {
  none: "writes nothing",
  inPlace: "edits it in place",
  rename: "renames it",
  restart: "restarts it, if it is running",
  roll: "rolls its instances",
  replace: "leaves it: only a replacement could put it back",
};

export function titleOf({ type, name }: ResourceReport): string {
  return visible(`${type} ${JSON.stringify(name)}`);
}

/** The cells of a finding that has a field. */
export function cellsOf({ kind, path = "", declared, live, effect }: Finding): string[] {
  const shown = (value: Value): string =>
    value === undefined ? "-" : truncate(JSON.stringify(value), { length: VALUE_LENGTH, omission: "…" });
  return [kind, path, shown(declared), shown(live), effect ? PUTTING_BACK[effect] : "leaves it"].map(visible);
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
