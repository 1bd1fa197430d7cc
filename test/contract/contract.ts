import _ from "lodash";
import { type Emulator, startEmulator, SWITCHES, type SwitchName } from "../../src/emulator/index.js";
import { emulated } from "../direct/index.js";
import { type Play, playField, playsOf } from "./field-changes.js";
import { type Begin, type ContractPromise, FAULTS, PROMISES } from "./promises.js";
import type { Subject } from "./subject.js";
import { Trial } from "./trial.js";

const ALL = Object.keys(SWITCHES) as SwitchName[];

/** How far a case's switches are varied. Each depth adds to the one before: see `settingsOf`. */
const DEPTHS = ["off", "on", "mixed", "each"] as const;
type Depth = (typeof DEPTHS)[number];

/** Faults take most of the contract's time, so they go less deep than the other cases. */
const RUNS: Record<string, { plain: Depth; faults: Depth } | undefined> = {
  mixed: { plain: "mixed", faults: "on" },
  each: { plain: "each", faults: "each" },
};

/** `npm test` has none. CI runs the contract once more, with `mixed`. */
const DEEP_RUN = RUNS[process.env.PLUMBLINE_SWITCHES ?? ""];

/** Starts the service anew with these switches on, and notes each switch that it looks at. */
function setUp(service: Emulator, on: readonly SwitchName[], consulted: Set<SwitchName>): void {
  service.reset();
  for (const name of ALL) {
    Object.defineProperty(service.switches, name, { get: () => (consulted.add(name), on.includes(name)) });
  }
}

/**
 * The settings beside "all off". `on` has all switches on. `mixed` adds those whose position has a given bit, so that
 * each two switches differ in one setting. `each` adds every switch alone.
 */
function settingsOf(switches: readonly SwitchName[], depth: Depth): SwitchName[][] {
  const bits = _.range(Math.ceil(Math.log2(Math.max(1, switches.length))));
  const halves = bits.map((bit) => switches.filter((_name, position) => (position >> bit) & 1));
  const alone = switches.map((name) => [name]);
  return switches.length === 0 ? [] : [[ALL], halves, alone].slice(0, DEPTHS.indexOf(depth)).flat();
}

/** A switch that the service never looked at cannot bear on a case, so only the others are varied. */
async function underSwitches(subject: Subject, service: Emulator, depth: Depth, run: (begin: Begin) => Promise<void>) {
  const consulted = new Set<SwitchName>();
  const under = async (on: readonly SwitchName[]) => {
    try {
      await run(() => (setUp(service, on, consulted), new Trial(subject, service)));
    } catch (error) {
      const setting = `With these switches on: ${_.intersection(on, [...consulted]).join(", ") || "none"}`;
      throw new Error(`${setting}\n${(error as Error).stack}`);
    }
  };
  await under([]);
  for (const on of settingsOf([...consulted], depth)) await under(on);
}

/** The cloud is chosen when a service starts, so a play on another one has a service to itself. */
async function onItsCloud(subject: Subject, shared: Emulator, play: Play): Promise<void> {
  const own =
    play.cloud && (await startEmulator({ clock: "manual", cloud: play.cloud, metastore: subject.needsMetastore }));
  await playField(subject, own ?? shared, play).finally(() => own?.close());
}

/** `npm test` plays only the lost answer, and no write that repeats another's code. */
function faultCasesOf({ faultCases = () => [] }: ContractPromise, subject: Subject) {
  if (DEEP_RUN) return faultCases(subject, FAULTS);
  const changes = _.reject(subject.changes, "isRepetition");
  return subject.isRepetition ? [] : faultCases({ ...subject, changes }, ["lostAnswer"]);
}

/** The one contract: every promise, for each subject, under the emulator's switches; and each argument once. */
export function contract(subjects: readonly Subject[]): void {
  for (const subject of subjects) {
    describe(_.compact([subject.type, subject.variant]).join(", "), () => {
      const service = emulated({ cloud: subject.cloud, metastore: subject.needsMetastore });
      for (const promise of PROMISES) {
        const [cases, faultCases] = [promise.cases(subject), faultCasesOf(promise, subject)];
        if (cases.length + faultCases.length === 0) continue;
        test(promise.name, async () => {
          for (const run of cases) await underSwitches(subject, service, DEEP_RUN?.plain ?? "on", run);
          for (const run of faultCases) await underSwitches(subject, service, DEEP_RUN?.faults ?? "off", run);
        });
      }
      for (const play of playsOf(subject)) {
        test(`${play.field} can be changed and dropped`, () => onItsCloud(subject, service, play));
      }
    });
  }
}
