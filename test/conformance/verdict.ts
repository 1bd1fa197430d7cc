import _ from "lodash";

/** Names, by the reason for which each is accepted. */
export type Reasons = Readonly<Record<string, readonly string[]>>;

export interface Listing {
  readonly reasons: Reasons;
  /** The file that holds the reasons. */
  readonly file: string;
  /** What is wrong with a name that has no reason, and what else may be done about it. */
  readonly problem: string;
}

const linesOf = (names: readonly string[]): string[] => [...names].sort().map((name) => `    ${JSON.stringify(name)},`);

/** Throws unless each name that was found has one reason, and each reason has its name. The text can be pasted. */
export function requireReasons(found: readonly string[], { reasons, file, problem }: Listing): void {
  const listed = Object.values(reasons).flat();
  const unlisted = _.difference(_.uniq(found), listed);
  const stale = _.difference(listed, found);
  const repeated = _.uniq(listed.filter((name, index) => listed.indexOf(name) !== index));
  const faults = _.compact([
    unlisted.length > 0 && [`${problem} Or add to ${file}:`, '  "<the reason>": [', ...linesOf(unlisted), "  ],"],
    stale.length > 0 && [`These reasons no longer apply. Remove from ${file}:`, ...linesOf(stale)],
    repeated.length > 0 && [`These are listed twice. Keep one of each in ${file}:`, ...linesOf(repeated)],
  ]);
  if (faults.length > 0) throw new Error(faults.map((lines) => lines.join("\n")).join("\n\n"));
}
