import _ from "lodash";
import * as reconciling from "../../src/diff/reconcile.js";
import { Operation } from "../../src/providers/lifecycle/operation.js";
import type { Subject } from "../contract/subject.js";
import { allSubjects } from "../contract/subjects.js";
import { LAWS } from "./play.js";
import { labelOf } from "./reference.js";
import { type Failure, Search } from "./search.js";

const SEQUENCES_EACH = 2;
let subjects: Subject[];
beforeAll(async () => void (subjects = await allSubjects()));
afterEach(() => jest.restoreAllMocks());

async function firstFailure(subject: Subject, seeds: number[], prepare = _.noop): Promise<Failure | undefined> {
  const search = await Search.start(subject, subjects);
  prepare();
  return search.firstFailure(seeds);
}

test("after any sequence of edits and faults, one clean deploy converges", async () => {
  const reports: unknown[] = [];
  for (const subject of subjects) {
    // From the name, so that a new subject changes no other's sequences.
    const first = _.sumBy([...labelOf(subject)], (letter) => letter.charCodeAt(0));
    reports.push((await firstFailure(subject, _.range(first, first + SEQUENCES_EACH)))?.report);
  }
  expect(_.compact(reports).join("\n\n")).toBe("");
});

describe("a broken diff is caught, and the sequence shrunk", () => {
  const { reconcile } = reconciling;
  const breaking = (broken: typeof reconcile) => () => jest.spyOn(reconciling, "reconcile").mockImplementation(broken);

  test.each([
    {
      flaw: "forgets what was declared",
      type: "ClusterPolicy",
      law: LAWS.matches,
      prepare: breaking((rules, sides) => reconcile(rules, { ...sides, applied: sides.wanted })),
    },
    {
      flaw: "takes others' numbers for its own in an update",
      type: "ClusterPolicy",
      law: LAWS.intact,
      prepare: breaking((rules, { applied, wanted, live }) =>
        reconcile(rules, {
          applied: applied === wanted ? applied : { ..._.pickBy(live, _.isNumber), ...applied },
          wanted,
          live,
        }),
      ),
    },
    {
      flaw: "never lets go of a change",
      type: "ClusterPolicy",
      law: LAWS.quiet,
      prepare() {
        // An unchanged resource never reaches the diff's own `plan`, so the flaw goes where every plan comes from.
        const plan = Reflect.get(Operation.prototype, "plan");
        const change = { path: ["name"], kind: "drifted", effect: "inPlace" } as const;
        jest.spyOn(Operation.prototype, "plan").mockImplementation(function (this: Operation) {
          const { changes, left } = plan.call(this);
          return { changes: [...changes, change], left };
        });
      },
    },
  ])("if it $flaw", async ({ type, law, prepare }) => {
    const failure = await firstFailure(_.find(subjects, { type }) as Subject, _.range(1, 50), prepare);
    expect(failure).toMatchObject({ law, sequence: { switches: [] }, report: expect.stringContaining("--seed") });
    expect(failure?.sequence.actions.length).toBeLessThanOrEqual(3);
  });
});
