import _ from "lodash";
import { DirectStack, emulated, type Program } from "../../direct/index.js";
import { cutOff } from "../cut-off.js";
import { addGroups, granting, patchOf, stackWith, to } from "./grants-setting.js";
import { API, roleArn } from "./setting.js";

const service = emulated({ metastore: true });
const SELECT = { data: ["SELECT"] };
const grantsOn = (name: string) => _.omit(service.catalogs.get(name).grants, "account users");

beforeEach(() => addGroups(service));

/** A catalog, a schema and a volume, with grants on each. */
const lake =
  (catalog: object = {}, schema: object = {}): Program =>
  async (declare) => {
    const grant = async (field: string, object: Promise<Record<string, unknown>>) => {
      const args = { [field]: (await object).fullName, grants: to({ data: ["APPLY_TAG"] }) };
      return declare("Grants", field, args, { dependsOn: [object] });
    };
    const sales = declare("Catalog", "sales", { allowReplace: true, forceDestroy: true, ...catalog });
    await grant("catalog", sales);
    const raw = declare("Schema", "raw", { catalogName: (await sales).name, ...schema }, { dependsOn: [sales] });
    await grant("schema", raw);
    const parents = { catalogName: (await raw).catalogName, schemaName: (await raw).name };
    await grant("volume", declare("Volume", "inbox", parents, { dependsOn: [raw] }));
  };

const expectGranted = (catalog: string, schema = "raw") =>
  expect([
    service.catalogs.get(catalog).grants,
    service.schemas.get(`${catalog}.${schema}`).grants,
    service.volumes.get(`${catalog}.${schema}.inbox`).grants,
  ]).toEqual(_.times(3, () => ({ data: ["APPLY_TAG"] })));

describe.each([false, true])("a rename (catalogs lack ids: %s)", (areIdsAbsent) => {
  beforeEach(() => void (service.switches.catalogIdsAbsent = areIdsAbsent));

  test.each([
    ["catalogs/sales", lake({ name: "revenue" })],
    ["schemas/sales.raw", lake({}, { name: "bronze" })],
  ])("of %s in this stack is the only write", async (path, renamed) => {
    const stack = await stackWith(service, lake());

    expect((await stack.up(renamed)).writes).toEqual([`PATCH ${API}/${path}`]);
    await stack.expectQuiet(renamed);
  });

  test("in another stack is followed with no write, before and after the program says so", async () => {
    const theirs = await stackWith(service, lake());
    const on = (schema: string) => granting({ ops: ["SELECT"] }, { catalog: undefined, schema });
    const stack = await stackWith(service, on("sales.raw"));
    await theirs.up(lake({ name: "revenue" }));

    expect(await stack.up(on("sales.raw"), { refresh: true })).toMatchObject({
      writes: [],
      warnings: [expect.stringContaining("is now on the schema revenue.raw")],
    });
    expect((await stack.up(on("revenue.raw"))).writes).toEqual([]);
    await stack.expectQuiet(on("revenue.raw"));
  });

  describe("that frees the name for a namesake", () => {
    const withNamesake = async (makeWay: () => void) => {
      service.catalogs.add({ name: "sales" });
      const stack = await stackWith(service, granting(SELECT));
      makeWay();
      service.clock.advance(1000);
      service.catalogs.add({ name: "sales" }).grant("data", "SELECT");
      return stack;
    };
    const ways = [
      ["a removal", (stack: DirectStack) => stack.trying.destroy()],
      ["an update", (stack: DirectStack) => stack.trying.up(granting({}, { exclusive: true }))],
      ["a move", (stack: DirectStack) => stack.trying.up(granting(SELECT, { catalog: "main" }))],
    ] as const;

    test.each(ways)("has %s revoke on the renamed object alone", async (_way, revoke) => {
      const stack = await withNamesake(() => service.catalogs.get("sales").edit({ new_name: "archive" }));

      expect((await revoke(stack)).errors).toEqual([]);
      expect([grantsOn("archive"), grantsOn("sales")]).toEqual([{}, SELECT]);
    });

    test.each(ways)("has %s revoke nothing once the object is deleted", async (_way, revoke) => {
      const stack = await withNamesake(() => service.catalogs.get("sales").delete());

      expect((await revoke(stack)).writes).not.toContain(patchOf("sales"));
    });
  });
});

test("grants that a rename has dropped are put back by the same deploy", async () => {
  service.switches.grantsLostOnRename = true;
  const stack = await stackWith(service, lake());

  await stack.up(lake({ name: "revenue" }), { refresh: true });

  expectGranted("revenue");
});

test("grants go to the catalog that this stack has put in the place of a renamed one", async () => {
  const stack = await stackWith(service, async (declare) => {
    await declare("Catalog", "old", { name: "sales" });
    await granting(SELECT)(declare);
  });

  await stack.up(async (declare) => {
    await declare("Catalog", "old", { name: "archive" });
    await declare("Catalog", "new", { name: "sales" });
    await granting(SELECT)(declare);
  });

  expect([grantsOn("archive"), grantsOn("sales")]).toEqual([{}, SELECT]);
});

describe("objects that the deploy makes again", () => {
  test("get their grants back, under the same Pulumi ids", async () => {
    const stack = await stackWith(service, lake());
    const { id } = stack.resource("volume");

    const { changes } = await stack.up(lake(), { replace: "sales" });

    expect(changes).toMatchObject({ catalog: "update", schema: "update", volume: "update" });
    expectGranted("sales");
    expect(stack.resource("volume")).toMatchObject({ id, outputs: { __plumbline: { id } } });
    await stack.expectQuiet(lake());
  });

  test("get them from the next deploy, if --target left the grants out", async () => {
    const stack = await stackWith(service, lake());
    await stack.up(lake(), { replace: "sales", target: ["sales", "raw", "inbox"] });

    await stack.up(lake());

    expectGranted("sales");
  });

  test("include a principal", async () => {
    const account = { accountId: service.accountId, host: service.url };
    const program: Program = async (declare) => {
      await declare("Group", "team", { account });
      await granting({ team: ["SELECT"] }, { catalog: "main" })(declare);
    };
    const stack = new DirectStack(service, {
      env: _.pick(service.accountEnv, "DATABRICKS_CLIENT_ID", "DATABRICKS_CLIENT_SECRET"),
    });
    await stack.up(program);

    await stack.up(program, { replace: "team" });

    expect(grantsOn("main")).toEqual({ team: ["SELECT"] });
  });
});

describe("a move to another object", () => {
  const moved = granting(SELECT, { catalog: "other" });
  const REVOKE = { method: "PATCH", path: `${API}/permissions/catalog/sales` };
  let stack: DirectStack;
  beforeEach(async () => {
    for (const name of ["sales", "other"]) service.catalogs.add({ name });
    stack = await stackWith(service, granting({ ...SELECT, ops: ["BROWSE"] }));
  });

  test("grants there and then revokes here, and leaves others' pairs that it once declared elsewhere", async () => {
    service.catalogs.get("other").grant("ops", "BROWSE");

    expect((await stack.up(moved)).writes).toEqual([patchOf("other"), patchOf("sales")]);
    expect([grantsOn("sales"), grantsOn("other")]).toEqual([{}, { ...SELECT, ops: ["BROWSE"] }]);
  });

  describe.each([
    ["a failure", async () => (service.inject({ ...REVOKE, fault: { status: 400 } }), stack.failing.up(moved))],
    ["a kill", () => cutOff(service, stack, moved, REVOKE)],
  ])("that %s cuts in two", (_cause, interrupt) => {
    test.each([false, true])("is finished by the next deploy (refresh: %s)", async (refresh) => {
      await interrupt();

      expect((await stack.up(moved, { refresh })).writes).toEqual([patchOf("sales")]);
      expect([grantsOn("sales"), grantsOn("other")]).toEqual([{}, SELECT]);
      await stack.expectQuiet(moved);
    });
  });

  test.each([
    ["a destroy", () => stack.destroy(), {}],
    ["a move back", () => stack.up(granting(SELECT)), SELECT],
    ["a further move", () => stack.up(granting(SELECT, { catalog: "main" })), {}],
  ])("that failed half-way leaves nothing behind after %s", async (_next, next, onSales) => {
    service.inject({ ...REVOKE, fault: { status: 400 } });
    await stack.failing.up(moved);

    await next();

    expect([grantsOn("sales"), grantsOn("other")]).toEqual([onSales, {}]);
  });

  test("that is not there writes and stores nothing", async () => {
    const before = stack.resource("g").outputs;

    const { errors, writes } = await stack.failing.up(granting(SELECT, { catalog: "missing" }));

    expect({ errors, writes }).toEqual({ errors: [expect.stringContaining("no catalog missing")], writes: [] });
    expect(stack.resource("g").outputs).toEqual(before);
  });
});

describe("the object", () => {
  let stack: DirectStack;
  beforeEach(async () => {
    service.catalogs.add({ name: "sales" });
    stack = await stackWith(service, granting(SELECT));
  });
  const answer = (path: RegExp, status: number) => service.inject({ path, times: Infinity, fault: { status } });

  test.each([
    ["its grants answer 403", () => answer(/permissions/, 403)],
    ["its grants answer 404", () => answer(/permissions/, 404)],
    ["the workspace answers 403", () => answer(/./, 403)],
    ["the workspace answers 404", () => answer(/./, 404)],
    ["the workspace has no metastore", () => service.setMetastore(null)],
    [
      "the workspace has another metastore",
      () => service.setMetastore(service.metastores.add({ name: "b", region: "eu-west-1" }).id),
    ],
  ])("is not taken for gone when %s", async (_case, arrange) => {
    arrange();

    await stack.failing.refresh();
    await stack.failing.destroy();
    expect((await stack.failing.up(granting(SELECT, { catalog: "main" }))).writes).toEqual([]);
    expect(stack.resource("g").outputs.catalog).toBe("sales");
  });

  test("is gone once it is deleted", async () => {
    service.catalogs.get("sales").delete();
    expect((await stack.refresh()).changes).toEqual({ g: "delete" });
  });

  test("may be renamed between a read and a write", async () => {
    const before = () => service.catalogs.get("sales").edit({ new_name: "revenue" });
    service.inject({ method: "PATCH", path: /permissions/, fault: { before } });

    await stack.destroy();

    expect(grantsOn("revenue")).toEqual({});
  });

  test("is imported by its full name, and by no other", async () => {
    const importing = (name: string) => new DirectStack(service).trying.up(granting(SELECT, {}, { import: name }));
    expect(await importing("Sales")).toMatchObject({ errors: [], writes: [] });
    expect((await importing("main")).errors).toEqual([expect.stringContaining("cannot adopt main")]);
  });
});

test.each([
  ["credential", "storageCredential"],
  ["storageCredential", "credential"],
])("one credential that is named by %s and then by %s keeps its grants", async (before, after) => {
  const key = service.storageCredentials.add({ name: "shared", aws_iam_role: { role_arn: roleArn("shared") } });
  const by = (field: string) => granting({ data: ["ALL_PRIVILEGES"] }, { catalog: undefined, [field]: "shared" });
  const stack = await stackWith(service, by(before));

  expect((await stack.up(by(after))).writes).toEqual([]);
  await stack.expectQuiet(by(after));
  await stack.destroy();
  expect(key.grants).toEqual({});
});
