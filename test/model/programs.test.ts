import _ from "lodash";
import * as holding from "../../src/providers/lifecycle/holding.js";
import { Ownership } from "../../src/providers/lifecycle/ownership.js";
import { Neighbours } from "../../src/resources/core/neighbours.js";
import { type Theme, THEMES } from "./programs/edits.js";
import { LAWS } from "./programs/play.js";
import { Search } from "./search.js";

const SEQUENCES_EACH = 8;

afterEach(() => jest.restoreAllMocks());

const firstFailure = async (theme: Theme, seeds: number[]) => (await Search.ofPrograms(theme)).firstFailure(seeds);

test.each(Object.keys(THEMES) as Theme[])("programs of %s keep the laws in any order", async (theme) => {
  expect((await firstFailure(theme, _.range(1, 1 + SEQUENCES_EACH)))?.report ?? "").toBe("");
});

test.each([
  {
    flaw: "knows only the claims of resources that the engine has reached",
    theme: "libraries",
    law: LAWS.exists,
    prepare: () => jest.spyOn(Neighbours.prototype, "claims").mockReturnValue([]),
  },
  {
    flaw: "does not notice a holder that was made again",
    theme: "secrets",
    law: LAWS.exists,
    prepare: () => jest.spyOn(holding, "mayBeLost").mockReturnValue(false),
  },
  {
    flaw: "revokes what another resource claims",
    theme: "tokens",
    law: LAWS.irreversible,
    prepare: () => jest.spyOn(Ownership.prototype, "isClaimed").mockReturnValue(false),
  },
  {
    flaw: "lets two resources manage one object",
    theme: "jobs",
    law: LAWS.oneManager,
    prepare() {
      jest.spyOn(Ownership.prototype, "managerInStack").mockReturnValue(undefined);
      jest.spyOn(Ownership.prototype, "refuseSecondManager").mockReturnValue();
    },
  },
] as const)("a library that $flaw is caught", async ({ theme, law, prepare }) => {
  prepare();
  expect(await firstFailure(theme, _.range(1, 100))).toMatchObject({ law, report: expect.stringContaining("--seed") });
});
