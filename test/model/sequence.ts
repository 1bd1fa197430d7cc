import fc from "fast-check";
import _ from "lodash";
import { SWITCHES, type SwitchName } from "../../src/emulator/index.js";
import type { Subject } from "../contract/subject.js";
import { editsOf } from "./edits.js";
import { type FaultName, FAULTS, OUTAGES, type Strike } from "./faults.js";

export type Action =
  /** Makes these of the subject's edits in the program, or undoes those that it has, and deploys. */
  | { kind: "edit"; edits: number[]; refresh: boolean; strikes: Strike[] }
  /** Takes the resource out of the program, and deploys. The next edit puts it back. */
  | { kind: "remove"; refresh: boolean; strikes: Strike[] }
  | { kind: "refresh"; strikes: Strike[] }
  | { kind: "wait"; seconds: number }
  | { kind: "othersAdd" }
  | { kind: "othersEdit"; edit: number }
  | { kind: "othersDelete" };

export interface Sequence {
  readonly switches: SwitchName[];
  readonly actions: Action[];
  /** Whether the clean deploy refreshes even if nothing has happened that only a refresh can find. */
  readonly refresh: boolean;
}

export const plain = <T>(model: { [K in keyof T]: fc.Arbitrary<T[K]> }) =>
  fc.record<T>(model, { noNullPrototype: true });
export const weighted = <T>(...choices: [number, fc.Arbitrary<T>][]) =>
  fc.oneof({ withCrossShrink: true }, ...choices.map(([weight, arbitrary]) => ({ weight, arbitrary })));

const strikeOf = (faults: readonly FaultName[], times: fc.Arbitrary<Strike["times"]>) =>
  plain<Strike>({
    fault: fc.constantFrom(...faults),
    on: fc.constantFrom("writes", "reads", "calls"),
    after: weighted([3, fc.constant(0)], [3, fc.nat(3)], [1, fc.nat(12)]),
    times,
  });

const passing = strikeOf(Object.keys(FAULTS) as FaultName[], fc.constantFrom(1, 1, 2, 3));
const strikes = weighted<Strike[]>(
  [3, fc.constant([])],
  [5, fc.array(passing, { minLength: 1, maxLength: 2 })],
  // An outage comes alone. If it hid the outcome of a create, nobody could know of the object, as after a kill.
  [2, fc.tuple(strikeOf(OUTAGES, fc.constant("all")))],
);

/** Sequences that shrink towards no switches, no faults and few actions. */
export function sequencesOf(subject: Subject): fc.Arbitrary<Sequence> {
  const edits = _.range(editsOf(subject).length);
  const someEdits = fc.shuffledSubarray(edits, { maxLength: Math.min(2, edits.length) });
  const refresh = fc.boolean();
  const action = weighted<Action>(
    [10, plain({ kind: fc.constant("edit"), edits: someEdits, refresh, strikes })],
    [2, plain({ kind: fc.constant("remove"), refresh, strikes })],
    [2, plain({ kind: fc.constant("refresh"), strikes })],
    [2, plain({ kind: fc.constant("wait"), seconds: fc.constantFrom(1, 60, 2400, 46_800) })],
    [subject.foreign ? 3 : 0, plain({ kind: fc.constant("othersAdd") })],
    [edits.length > 0 ? 2 : 0, plain({ kind: fc.constant("othersEdit"), edit: fc.nat(edits.length) })],
    [1, plain({ kind: fc.constant("othersDelete") })],
  );
  return plain<Sequence>({
    switches: fc.subarray(Object.keys(SWITCHES) as SwitchName[]),
    actions: fc.array(action, { maxLength: 12, size: "max" }),
    refresh,
  });
}
