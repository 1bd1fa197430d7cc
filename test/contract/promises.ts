import _ from "lodash";
import type { Fault } from "../../src/emulator/index.js";
import { type Program, type Result, UNKNOWN } from "../direct/index.js";
import { type Change, SUBJECT, type Terms } from "./subject.js";
import type { BaseTrial, Trial } from "./trial.js";

/** Starts over with an empty service and a new stack. */
export type Begin<T = Trial> = () => T;

export interface ContractPromise {
  readonly name: string;
  /** The cases that the promise has for a subject. Each is run under every switch that bears on it. */
  cases(subject: Terms): ((begin: Begin<BaseTrial>) => Promise<void>)[];
  /** More cases, which only the emulator can stage. */
  faultCases?(subject: Terms, faults: readonly Fault[]): ((begin: Begin) => Promise<void>)[];
}

export const DISRUPTIVE = /restarts if|needs a restart|rolls its|be replaced/;
const isDisruptive = ({ effect }: Change) => effect === "restart" || effect === "roll";
const withoutReplacements = ({ changes }: Terms) => changes.filter(({ effect }) => effect !== "replace");
/** "The least disruptive way" shows that the other changes send no write, so no fault could strike them. */
const writing = ({ changes }: Terms) =>
  changes.filter(({ effect, writes }) => effect === "replace" || !_.isEmpty(writes));
const holds = (trial: BaseTrial, live: object) => trial.inspect((objects) => expect(objects).toMatchObject([live]));
const isGone = (trial: BaseTrial) => trial.inspect((objects) => expect(objects).toEqual([]));

async function deployed(begin: Begin<BaseTrial>, patch = {}): Promise<BaseTrial> {
  const trial = begin();
  await trial.stack.up(trial.program(patch));
  return trial;
}

const untouched: ContractPromise = {
  name: "unchanged means untouched",
  cases: () => [
    async (begin) => {
      const trial = await deployed(begin);
      const { changes, requests } = await trial.stack.up(trial.program());
      expect({ changes, requests }).toEqual({ changes: {}, requests: [] });
      await trial.stack.expectQuiet(trial.program());
      await trial.letTimePass();
      await trial.stack.expectQuiet(trial.program());
      await holds(trial, {});
    },
  ],
};

const yours: ContractPromise = {
  name: "only what you declared is yours",
  cases: (subject) => {
    const { foreign, removable } = subject;
    return [
      async (begin) => {
        const trial = await deployed(begin, removable?.args);
        if (removable) await holds(trial, removable.live);
        await trial.addForeign();
        await trial.stack.expectQuiet(trial.program(removable?.args));

        await trial.stack.up(trial.program());
        if (removable) await trial.inspect(([object]) => expect(object).not.toMatchObject(removable.live));
        for (const { args } of foreign ? withoutReplacements(subject) : []) {
          await trial.stack.up(trial.program(args));
          await holds(trial, foreign?.live ?? {});
        }
        await trial.stack.up(trial.surroundings);
        await isGone(trial);
      },
    ];
  },
};

const leastDisruptive: ContractPromise = {
  name: "the least disruptive way",
  cases: ({ changes }) =>
    changes.map((change) => async (begin) => {
      const trial = await deployed(begin);
      const [{ id }, before] = [trial.stack.resource(SUBJECT), await trial.disruptions];
      const { changes: steps, writes } = await trial.stack.up(trial.program(change.args));

      expect(steps).toEqual({ [SUBJECT]: change.effect === "replace" ? "replace" : "update" });
      if (change.effect !== "replace") {
        const expected = (change.writes ?? []).map((write) =>
          _.isRegExp(write) ? expect.stringMatching(write) : write,
        );
        expect(writes).toEqual(expected);
        expect(trial.stack.resource(SUBJECT).id).toBe(id);
        expect((await trial.disruptions) - before).toBe(isDisruptive(change) ? 1 : 0);
      }
      await holds(trial, change.live ?? {});
      await trial.stack.expectQuiet(trial.program(change.args));
    }),
};

/** The paths of a value and of all that it holds. */
function pathsIn(value: unknown, path: string[] = []): string[][] {
  const below = _.isObject(value) ? Object.entries(value).flatMap(([key, part]) => pathsIn(part, [...path, key])) : [];
  return path.length > 0 ? [path, ...below] : below;
}

const noSurprises: ContractPromise = {
  name: "no surprises",
  cases: ({ args, changes }) => [
    async (begin) => {
      const trial = begin();
      const { stack, offline } = trial;
      expect(await stack.preview(trial.program(), offline)).toMatchObject({ requests: [] });
      await stack.up(trial.program());

      for (const change of changes) {
        const { requests, warnings } = await stack.preview(trial.program(change.args), offline);
        const told = warnings.filter((warning) => DISRUPTIVE.test(warning));
        const field = expect.stringContaining(change.field ?? Object.keys(change.args)[0] ?? "");
        expect({ requests, told }).toEqual({
          requests: [],
          told: isDisruptive(change) || change.effect === "replace" ? [field] : [],
        });
      }
      for (const path of pathsIn(args)) {
        const preview = await stack.preview(trial.program(_.set(_.cloneDeep(args), path, UNKNOWN)), offline);
        expect({ path, ...preview }).toMatchObject({ path, changes: { [SUBJECT]: "update" }, requests: [] });
      }
    },
  ],
};

const zeroIsAValue: ContractPromise = {
  name: "zero is a value",
  cases: ({ zeros }) =>
    (zeros ? [undefined, ...(zeros.from ? [zeros.from] : [])] : []).map((from) => async (begin) => {
      const trial = from ? await deployed(begin, from) : begin();
      const { requests } = await trial.stack.up(trial.program(zeros?.args));
      const bodies = requests.filter(({ write }) => write).map(({ body }) => body as object);
      expect(bodies.find((body) => _.isMatch(body, zeros?.sent ?? {})) ?? bodies).toMatchObject(zeros?.sent ?? {});
      await trial.stack.expectQuiet(trial.program(zeros?.args));
    }),
};

/**
 * Stored code outlives the deploy that wrote it, so a host or a token in it would tie the resource to one connection. The
 * line is a stored format, and is spelt out here so that the library's own copy is not what it is compared with.
 */
function expectFixedProviders({ stack: { state } }: BaseTrial): void {
  const lineFor = (type: string) =>
    `exports.handler=()=>require("module").createRequire(process.cwd()+"/")("pulumi-plumbline/providers").provider("${type}")`;
  expect(state.map(({ inputs }) => inputs.__provider)).toEqual(state.map(({ type }) => lineFor(type)));
}

const noCycles: ContractPromise = {
  name: "no cycles",
  cases: () => [
    async (begin) => {
      const trial = await deployed(begin);
      const { stack } = trial;
      expectFixedProviders(trial);
      for (const [key, connection] of Object.entries(_.pick(stack.resource(SUBJECT).inputs, "workspace", "account"))) {
        const unknown = await stack.preview(trial.program({ [key]: UNKNOWN }));
        expect(unknown.changes).toEqual({ [SUBJECT]: "update" });
        const other = trial.program({ [key]: _.merge({ auth: { audience: "another" } }, connection) });
        expect(await stack.up(other)).toMatchObject({ changes: { [SUBJECT]: "update" }, requests: [] });
        expectFixedProviders(trial);
        await stack.up(trial.program());
      }
      await stack.destroy();
      expect(stack.state).toEqual([]);
    },
  ],
};

export const FAULTS: readonly Fault[] = ["lostAnswer", { status: 500, carriedOut: true }, { status: 400 }];

/** Strikes each write of a deploy in turn, and has the next deploy finish the job. */
async function underFaults(
  begin: Begin,
  fault: Fault,
  programs: (trial: Trial) => [before: Program, after: Program],
  judge: (trial: Trial) => Promise<void>,
): Promise<void> {
  for (let index = 0, total = 1; index < total; index++) {
    const trial = begin();
    const [before, after] = programs(trial);
    await trial.stack.up(before);
    trial.service.inject({ path: /./, write: true, skip: index, fault });
    const struck: Result = await trial.stack.trying.up(after);
    trial.service.clearFaults();
    const finished = await trial.stack.up(after);
    if (index === 0) total = Math.max(struck.writes.length, finished.writes.length);
    await judge(trial);
    await trial.stack.expectQuiet(after);
  }
}

const nothingLost: ContractPromise = {
  name: "nothing lost, nothing doubled",
  faultCases: (subject, faults) =>
    faults.flatMap((fault) => [
      (begin: Begin) =>
        underFaults(
          begin,
          fault,
          (trial) => [trial.surroundings, trial.program()],
          (trial) => holds(trial, {}),
        ),
      ...writing(subject).map(
        (change) => (begin: Begin) =>
          underFaults(
            begin,
            fault,
            (trial) => [trial.program(), trial.program(change.args)],
            async (trial) => {
              await holds(trial, change.live ?? {});
              expect(trial.disruptions).toBeLessThanOrEqual(isDisruptive(change) ? 1 : 0);
            },
          ),
      ),
      (begin: Begin) => underFaults(begin, fault, (trial) => [trial.program(), trial.surroundings], isGone),
    ]),
  cases: (subject) => [
    async (begin) => {
      const trial = await deployed(begin);
      const { id } = trial.stack.resource(SUBJECT);
      trial.stack.forget(SUBJECT);
      if (subject.cannotBeAdopted) {
        const { errors, writes } = await trial.stack.failing.up(trial.program({}, { import: id }));
        expect({ errors, writes }).toEqual({ errors: [expect.stringContaining("cannot be imported")], writes: [] });
        return;
      }
      if (!subject.isTakenOver) {
        const { errors, writes } = await trial.stack.failing.up(trial.program());
        expect({ errors, writes }).toEqual({ errors: [expect.stringMatching(/ifExists: "adopt"|import/)], writes: [] });
      }
      const adopting = trial.program({}, subject.isTakenOver ? {} : { import: subject.importedAs ?? id });
      await trial.stack.up(adopting);
      await holds(trial, {});
      await trial.stack.expectQuiet(adopting);
    },
  ],
};

export const PROMISES = [untouched, yours, leastDisruptive, noSurprises, zeroIsAValue, noCycles, nothingLost];
