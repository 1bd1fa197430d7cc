import { DirectStack, emulated } from "../../direct/index.js";
import { API, deployed, fill, idsIn, lake } from "./setting.js";

const service = emulated({ metastore: true });
const renamed = { catalog: { name: "revenue" } };
const RENAME = `PATCH ${API}/catalogs/sales`;

describe.each([
  ["have ids", false],
  ["have none", true],
])("where catalogs %s", (_name, areIdsAbsent) => {
  beforeEach(() => {
    Object.assign(service.switches, { catalogIdsAbsent: areIdsAbsent, catalogListsOmitFields: areIdsAbsent });
  });

  test("renaming a catalog that holds data is one write, and every id stays", async () => {
    const stack = await deployed(service);
    fill(service);
    const ids = idsIn(stack);

    const { writes, warnings } = await stack.up(lake(renamed));

    expect(writes).toEqual([RENAME]);
    expect(warnings).toEqual([expect.stringMatching(/^Catalog "sales" is renamed in place.*views, jobs and paths/)]);
    expect(idsIn(stack)).toEqual(ids);
    expect(stack.resource("inbox").outputs.fullName).toBe("revenue.raw.inbox");
    expect(service.tables.get("revenue.raw.orders")).toBeDefined();
    await stack.expectQuiet(lake(renamed));
  });

  test.each(["lostAnswer", "reset", { status: 500, carriedOut: true }] as const)(
    "a rename survives %j",
    async (fault) => {
      const stack = await deployed(service);
      service.inject({ method: "PATCH", path: `${API}/catalogs/sales`, fault });

      const { writes } = await stack.up(lake(renamed));

      expect(writes).toEqual(fault === "reset" ? [RENAME, RENAME] : [RENAME]);
      await stack.expectQuiet(lake(renamed));
    },
  );

  test("children that a targeted rename left out stay in state through a refresh, and follow with no write", async () => {
    const stack = await deployed(service);
    const ids = idsIn(stack);
    await stack.up(lake(renamed), { target: "sales" });

    const { warnings } = await stack.refresh();

    expect(warnings).toContainEqual(expect.stringMatching(/^Schema "raw" is now in revenue/));
    expect(idsIn(stack)).toEqual(ids);
    expect((await stack.up(lake(renamed))).writes).toEqual([]);
  });

  test("a child that is removed while its catalog is renamed is not taken for gone", async () => {
    const stack = await deployed(service, { volume: null, model: null });
    fill(service);

    const { errors } = await stack.failing.up(lake({ ...renamed, schema: null }));

    expect(errors).toEqual([expect.stringMatching(/^Schema "raw" was not deleted, as it holds table orders/)]);
    expect(idsIn(stack)).toHaveProperty("raw");
  });

  test("a namesake in the place of a deleted object is neither taken for it nor deleted", async () => {
    const stack = await deployed(service, { catalog: { forceDestroy: true }, schema: null });
    service.catalogs.get("sales").delete();
    service.catalogs.add({ name: "sales" });

    expect((await stack.destroy()).writes).toEqual([]);
    expect(service.catalogs.get("sales")).toBeDefined();
  });
});

test("a catalog and its schema are renamed in one deploy, with one write each", async () => {
  const stack = await deployed(service);

  const { writes } = await stack.up(lake({ ...renamed, schema: { name: "bronze" } }));

  expect(writes).toEqual([RENAME, `PATCH ${API}/schemas/revenue.raw`]);
  expect(service.volumes.get("revenue.bronze.inbox")).toBeDefined();
});

test("empty children go while their catalog is renamed", async () => {
  const stack = await deployed(service);

  await stack.up(lake({ ...renamed, schema: null }));

  expect(service.schemas.list().map(({ name }) => name)).not.toContain("revenue.raw");
});

test("a change of case alone is not a change", async () => {
  const stack = await deployed(service);

  expect(await stack.up(lake({ catalog: { name: "SALES" } }))).toMatchObject({ changes: {}, requests: [] });
});

test("the stored name changes only once the rename has landed", async () => {
  const stack = await deployed(service);
  service.catalogs.add({ name: "revenue" });

  const { errors } = await stack.failing.up(lake(renamed));

  expect(errors).toEqual([expect.stringMatching(/the name revenue is taken. To swap two names.* deploy of its own/)]);
  expect(stack.resource("sales").outputs).toMatchObject({ name: "sales", fullName: "sales" });
  service.catalogs.get("revenue").delete();
  expect((await stack.up(lake(renamed))).writes).toEqual([RENAME]);
});

describe("someone else's rename", () => {
  test("is drift in name, which a deploy puts back once it has told of it", async () => {
    const stack = await deployed(service);
    service.catalogs.get("sales").edit({ new_name: "archive" });

    const { writes, warnings } = await stack.up(lake(), { refresh: true });

    expect(warnings).toContainEqual(expect.stringMatching(/^Catalog "sales" has drifted: name/));
    expect(writes).toEqual([`PATCH ${API}/catalogs/archive`]);
    await stack.expectQuiet(lake());
  });

  test("is not undone by a deploy whose preview did not tell of it", async () => {
    const stack = await deployed(service, { schema: null });
    service.catalogs.get("sales").edit({ new_name: "archive" });

    const { warnings } = await stack.up(lake({ catalog: { comment: "new" }, schema: null }));

    expect(warnings).toEqual([expect.stringContaining("takes a rename, of which the preview did not tell")]);
    expect(service.catalogs.get("archive").fields.comment).toBe("new");
  });

  test("keeps the object and its children from a destroy, until a refresh has seen the new name", async () => {
    const force = { forceDestroy: true };
    const stack = await deployed(service, { catalog: force, schema: force, volume: null, model: null });
    fill(service);
    service.catalogs.get("sales").edit({ new_name: "archive" });

    const { errors, writes } = await stack.failing.destroy();

    expect({ errors, writes }).toEqual({ errors: [expect.stringMatching(/archive.raw.*refresh/)], writes: [] });
    await stack.destroy({ refresh: true });
    expect(service.lostData()).toHaveLength(1);
  });
});

test("a move to another catalog is refused, with nothing written or stored", async () => {
  const stack = await deployed(service);
  service.catalogs.add({ name: "other" });
  const before = stack.resource("raw").outputs;

  const { errors, writes } = await stack.failing.up(lake({ schema: { catalogName: "other", comment: "moved" } }));

  expect(errors).toEqual([expect.stringMatching(/^Schema "raw" is in sales, and cannot move to what catalogName/)]);
  expect(writes).toEqual([]);
  expect(stack.resource("raw").outputs).toEqual(before);
});

describe("adoption", () => {
  const raw = (args: object, options?: object) => (declare) =>
    declare("Schema", "raw", { catalogName: "main", ...args }, options);
  beforeEach(() => void service.schemas.add({ catalog_name: "main", name: "raw", owner: "deployer@example.com" }));

  test.each([
    [{}, { import: "Main.Raw" }],
    [{ ifExists: "adopt" }, {}],
  ])("with %j %j writes nothing, and stores the service's id", async (args, options) => {
    const stack = new DirectStack(service);

    expect((await stack.up(raw(args, options))).writes).toEqual([]);
    expect(stack.resource("raw").id).toBe(service.schemas.get("main.raw").id);
    await stack.expectQuiet(raw(args, options));
  });

  test("never renames", async () => {
    const { errors, writes } = await new DirectStack(service).failing.up(
      raw({ name: "bronze" }, { import: "main.raw" }),
    );

    expect({ errors, writes }).toEqual({ errors: [expect.stringContaining("adoption never renames")], writes: [] });
  });
});
