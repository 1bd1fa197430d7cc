import _ from "lodash";
import * as lineage from "../../src/api/catalog/lineage.js";
import * as deletion from "../../src/providers/catalog/securable-delete.js";
import * as holding from "../../src/providers/lifecycle/holding.js";
import { Ownership } from "../../src/providers/lifecycle/ownership.js";
import { Neighbours } from "../../src/resources/core/neighbours.js";
import { LAWS } from "./programs/catalog/laws.js";
import { type AnyTheme, Search } from "./search.js";

afterEach(() => jest.restoreAllMocks());

const firstFailure = async (theme: AnyTheme, seeds: number[]) => (await Search.ofPrograms(theme)).firstFailure(seeds);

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

describe("in a metastore", () => {
  const { deleteSecurable } = deletion;
  const deleting = (change: (step) => object) =>
    jest
      .spyOn(deletion, "deleteSecurable")
      .mockImplementation((type, step) => deleteSecurable(type, { ...step, ...change(step) }));
  const locating = (locate: typeof lineage.locate) => jest.spyOn(lineage, "locate").mockImplementation(locate);

  // Each seed is one that shows the flaw. If the sequences change, the search goes on from there.
  test.each([
    {
      flaw: "deletes contents unasked",
      theme: "volumes",
      seed: 8,
      law: LAWS.noLoss,
      prepare: () => deleting(({ args }) => ({ args: { ...args, forceDestroy: true } })),
    },
    {
      flaw: "deletes contents in a replacement although forceDestroy was taken back",
      theme: "catalogs",
      seed: 12,
      law: LAWS.noLoss,
      prepare: () => deleting(() => ({ successor: undefined })),
    },
    {
      flaw: "takes an object that was renamed for gone",
      theme: "catalogs",
      seed: 3,
      law: LAWS.notDropped,
      prepare: () => locating((api, kind, { fullName }) => api.get(kind, fullName)),
    },
    {
      flaw: "deletes whatever has the name",
      theme: "catalogs",
      seed: 11,
      law: LAWS.ownOnly,
      prepare() {
        const { locate } = lineage;
        locating(
          async (api, kind, at, options) => (await api.get(kind, at.fullName)) ?? locate(api, kind, at, options),
        );
      },
    },
  ] as const)("a library that $flaw is caught", async ({ theme, seed, law, prepare }) => {
    prepare();
    const search = await Search.ofPrograms(theme, { shrinks: false });
    const broken = await search.firstFailure(_.range(seed, seed + 200), law);
    expect(broken).toMatchObject({ law });
  });
});
