import fc from "fast-check";
import { plain, weighted } from "../sequence.js";
import { type Edit, type Theme, VERBS } from "./edits.js";
import type { Arrival } from "./program.js";
import type { Trouble } from "./trouble.js";

export interface Deploy {
  readonly edits: readonly Edit[];
  /** Sort keys, by position in the program. */
  readonly order: readonly number[];
  readonly arrivals: readonly Arrival[];
  readonly replace: number | undefined;
  readonly target: readonly number[] | undefined;
  readonly continueOnError: boolean;
  readonly refresh: boolean;
  readonly trouble: Trouble | undefined;
}

export interface Sequence {
  /** Picks for the first program, two for each of its resources. */
  readonly start: readonly number[];
  readonly deploys: readonly Deploy[];
  readonly ignoresCase: boolean;
  readonly theme: Theme;
}

export const small = fc.nat(11);
export const rarely = <T>(one: number, arbitrary: fc.Arbitrary<T>) =>
  weighted<T | undefined>([one - 1, fc.constant(undefined)], [1, arbitrary]);
const chance = (one: number) => rarely(one, fc.constant(true)).map(Boolean);

const verbs = [...Object.keys(VERBS), "change", "change", "move", "move"] as Edit["verb"][];
const edit = plain<Edit>({ verb: fc.constantFrom(...verbs), picks: fc.tuple(small, small, small) });
const arrival = fc.constantFrom<Arrival>("at once", "reached later", "reached later", "resolved later", "made later");
const trouble = plain<Trouble>({
  kind: fc.constantFrom("refused write", "refused read", "lost answer", "kill", "kill"),
  after: weighted([3, fc.nat(1)], [2, fc.nat(6)]),
});

/** How a deploy is run, whatever its program. */
export const circumstances = {
  order: fc.array(small, { minLength: 8, maxLength: 8 }),
  arrivals: fc.array(arrival, { minLength: 1, maxLength: 4 }),
  replace: rarely(4, small),
  target: rarely(5, fc.array(small, { minLength: 1, maxLength: 2 })),
  continueOnError: chance(3),
  refresh: chance(5),
  trouble: rarely(3, trouble),
};

const deploy = plain<Deploy>({ edits: fc.array(edit, { maxLength: 3 }), ...circumstances });

export function sequencesOf(theme: Theme): fc.Arbitrary<Sequence> {
  return plain<Sequence>({
    start: fc.array(small, { minLength: 10, maxLength: 10 }),
    deploys: fc.array(deploy, { minLength: 1, maxLength: 7, size: "max" }),
    ignoresCase: fc.boolean(),
    theme: fc.constant(theme),
  });
}
