import _ from "lodash";
import { DirectStack, emulated, type Program } from "../../direct/index.js";
import { deployed, fill, idsIn, lake } from "./setting.js";

const service = emulated({ metastore: true });
const force = { forceDestroy: true };
const replaceable = { allowReplace: true, forceDestroy: true };
const ROOT = "s3://lake/root";

function addLocation(): void {
  const owner = "deployer@example.com";
  service.storageCredentials.add({ name: "lake", aws_iam_role: { role_arn: "arn:aws:iam::1:role/lake" }, owner });
  service.externalLocations.add({ name: "lake", url: "s3://lake", credential_name: "lake", owner });
}

describe("a schema that names its catalog as text, when the catalog's replacement is refused", () => {
  const program =
    (name: string): Program =>
    (declare) =>
      Promise.all([
        declare("Catalog", "sales", { allowReplace: true }),
        declare("Schema", "raw", { catalogName: "sales", name }),
      ]);

  test.each([
    ["keeps its name", "raw"],
    ["is renamed too", "bronze"],
  ])("stays in state and in the catalog if it %s", async (_name, name) => {
    const stack = new DirectStack(service);
    await stack.up(program("raw"));
    const ids = idsIn(stack);

    const { errors } = await stack.failing.up(program(name), { replace: "sales", continueOnError: true });

    expect(errors).toContainEqual(expect.stringMatching(/^Schema "raw" stays as it is/));
    expect(stack.resource("raw")).not.toHaveProperty("isPendingReplacement");
    await stack.up(program(name));
    expect(idsIn(stack)).toEqual(ids);
  });
});

test("a schema is replaced in the deploy that renames its catalog", async () => {
  const parts = { volume: null, model: null };
  const stack = await deployed(service, { ...parts, schema: replaceable });
  const program = lake({ ...parts, catalog: { name: "revenue" }, schema: replaceable });
  const { raw } = idsIn(stack);

  await stack.up(program, { replace: "raw" });

  expect(service.schemas.get("revenue.raw").id).not.toBe(raw);
  await stack.expectQuiet(program);
});

test("a replacement under a name that the old object already has says to deploy the name first", async () => {
  const stack = await deployed(service, { catalog: replaceable, schema: null });
  service.catalogs.get("sales").edit({ new_name: "revenue" });

  const program = lake({ catalog: { ...replaceable, name: "revenue" }, schema: null });
  const { errors, writes } = await stack.failing.up(program, { replace: "sales" });

  expect({ errors, writes }).toEqual({ errors: [expect.stringContaining("Deploy that name first")], writes: [] });
});

test("the error for a full object that a replacement left behind names a way out that works", async () => {
  addLocation();
  const parts = { volume: null, model: null };
  const stack = await deployed(service, parts);
  fill(service);
  const program = lake({ ...parts, schema: { ...replaceable, name: "bronze", storageRoot: ROOT } });
  await stack.failing.up(program);

  const { errors } = await stack.failing.up(program);

  expect(errors).toEqual([expect.stringMatching(/If a replacement has left it behind.*empty it/)]);
  service.tables.get("sales.raw.orders").delete();
  await stack.up(program);
});

test("a catalog is not deleted ahead of a replaced resource that gives it its root", async () => {
  addLocation();
  const program: Program = async (declare) => {
    const source = declare("Schema", "settings", { catalogName: "main", comment: ROOT, ...replaceable });
    const storageRoot = source.then(({ comment }) => comment);
    const options = { dependsOn: [source], inputsFrom: { storageRoot: source } };
    await declare("Catalog", "sales", { storageRoot, ...force }, options);
  };
  const stack = new DirectStack(service);
  await stack.up(program);
  service.tables.add({ catalog_name: "sales", schema_name: "default", name: "orders" });

  const { changes } = await stack.up(program, { replace: "settings" });

  expect({ changes, lost: service.lostData() }).toEqual({ changes: { settings: "replace" }, lost: [] });
});

describe("a schema that gets another Pulumi name is kept for its adopter under --continue-on-error", () => {
  const program =
    (name: string, catalog: object): Program =>
    async (declare) => {
      const sales = declare("Catalog", "sales", catalog);
      const catalogName = sales.then((outputs) => outputs.name ?? outputs.id);
      await declare("Schema", name, { catalogName, name: "raw", ifExists: "adopt", ...force }, { dependsOn: [sales] });
    };

  test.each([
    ["its catalog's update fails", { comment: "new" }, { method: "PATCH", path: /catalogs/ }],
    ["its catalog is renamed and the adoption fails", { name: "revenue" }, { method: "GET", path: /schemas/ }],
  ])("if %s", async (_name, catalog, call) => {
    const stack = new DirectStack(service);
    await stack.up(program("old", {}));
    fill(service);
    service.inject({ ...call, fault: { status: 400 } });

    await stack.failing.up(program("new", catalog), { continueOnError: true });
    await stack.up(program("new", catalog));

    expect(service.lostData()).toEqual([]);
    expect(Object.keys(idsIn(stack))).toEqual(["sales", "new"]);
  });
});

test("a foreign catalog is told that another connection takes another name as well", async () => {
  for (const name of ["shop", "crm"])
    service.connections.add({ name, connection_type: "MYSQL", options: { host: name }, owner: "deployer@example.com" });
  const stack = await deployed(service, { catalog: { connectionName: "shop" }, schema: null });

  const { errors } = await stack.failing.up(lake({ catalog: { connectionName: "crm" }, schema: null }));

  expect(errors).toEqual([expect.stringContaining("another Pulumi name, and with another name")]);
});

describe("a removed schema is judged by the name that it has now", () => {
  const volume = (catalogName: string) => ({ catalogName, schemaName: "raw" });

  test("so it stays while a volume names it under its catalog's new name", async () => {
    const stack = await deployed(service, { schema: force, model: null });
    service.volumes.get("sales.raw.inbox").addFile("january.csv");

    const { errors } = await stack.failing.up(async (declare) => {
      await declare("Catalog", "sales", { name: "revenue" });
      await declare("Volume", "inbox", volume("revenue"));
    });

    expect(errors).toEqual([expect.stringContaining('Volume "inbox" still names it')]);
    expect(service.lostData()).toEqual([]);
  });

  test("so a volume in its namesake does not hold it up once it is gone", async () => {
    const stack = await deployed(service, { catalog: replaceable, model: null });
    const program: Program = async (declare) => {
      await declare("Catalog", "sales", replaceable);
      await declare("Schema", "again", { catalogName: "sales", name: "raw" });
      await declare("Volume", "inbox", volume("sales"));
    };

    await stack.up(program, { replace: "sales" });

    await stack.expectQuiet(program);
  });
});

test("a schema is not said to be in a new catalog that has taken the name of its own", async () => {
  const stack = await deployed(service, { volume: null, model: null });

  const { errors } = await stack.failing.up(async (declare) => {
    await declare("Catalog", "sales", { name: "archive" });
    await declare("Catalog", "fresh", { name: "sales" });
    await declare("Schema", "raw", { catalogName: "sales" });
  });

  expect(errors).toEqual([expect.stringMatching(/^Schema "raw" is in archive, and cannot move to sales/)]);
});

describe("a delete by name", () => {
  test("is not repeated on a namesake that was made after its answer was lost", async () => {
    const stack = await deployed(service, { catalog: force, schema: null });
    const addNamesake = () => {
      service.catalogs.add({ name: "sales", owner: "deployer@example.com" });
      service.tables.add({ catalog_name: "sales", schema_name: "default", name: "theirs" });
    };
    service.inject({ method: "DELETE", path: /catalogs/, fault: "lostAnswer" });
    service.inject({ path: /catalogs\/sales/, skip: 1, fault: { before: addNamesake } });

    const { writes } = await stack.destroy();

    expect(writes).toHaveLength(1);
    expect(service.tables.get("sales.default.theirs")).toBeDefined();
  });

  test("of a catalog's default schema is not sent again to a namesake's", async () => {
    const stack = await deployed(service, { schema: null });
    const swap = () => {
      service.catalogs.get("sales").edit({ new_name: "archive" });
      service.catalogs.add({ name: "sales", owner: "deployer@example.com" });
    };
    service.inject({ method: "DELETE", path: /schemas/, fault: "lostAnswer" });
    // The swap comes before the next call, whether that looks for the catalog or repeats the delete.
    const hasLost = () => service.writes().some((write) => write.includes("/schemas/"));
    const swapOnce = _.once(swap);
    service.inject({ path: /./, times: Infinity, fault: { before: () => hasLost() && swapOnce() } });

    await stack.failing.destroy();

    expect(service.schemas.get("sales.default")).toBeDefined();
  });

  test("that finds nothing, as the object has just been renamed, does not drop it from state", async () => {
    const stack = await deployed(service, { schema: null });
    const rename = () => service.catalogs.get("sales").edit({ new_name: "archive" });
    service.inject({ method: "DELETE", path: /catalogs/, fault: { before: rename } });

    const { errors } = await stack.failing.destroy();

    expect(errors).toEqual([expect.stringContaining("someone has renamed it to archive")]);
    expect(stack.state).toHaveLength(1);
  });
});

test("taking forceDestroy back saves what a replacement left behind, also after an alias", async () => {
  addLocation();
  const stack = new DirectStack(service);
  await stack.up((declare) => declare("Catalog", "old", { name: "sales", ...replaceable }));
  service.tables.add({ catalog_name: "sales", schema_name: "default", name: "orders" });
  const moved = { name: "revenue", storageRoot: ROOT };
  service.inject({ method: "DELETE", path: /catalogs/, fault: { status: 400 } });
  await stack.failing.up((declare) => declare("Catalog", "old", { ...moved, ...replaceable }));
  const program: Program = (declare) => declare("Catalog", "new", moved, { aliases: ["old"] });

  await stack.failing.up(program);
  await stack.failing.up(program);

  expect(service.lostData()).toEqual([]);
});

test("a resumed replacement does not keep its old object from the resource that removes it", async () => {
  const stack = new DirectStack(service);
  const first = (declare) => declare("Catalog", "first", { name: "revenue" });
  const second = (declare) => declare("Catalog", "second", { name: "sales", allowReplace: true, ifExists: "adopt" });
  const both: Program = (declare) => Promise.all([first(declare), second(declare)]);
  await stack.up(first);
  service.catalogs.get("revenue").edit({ new_name: "sales" });
  await stack.up(both, { target: "second" });
  await stack.failing.up(both, { replace: "second" });
  service.catalogs.get("sales").edit({ new_name: "revenue" });

  await stack.up(second);

  expect(service.catalogs.list().map(({ name }) => name)).toEqual(["main", "sales"]);
});

test("taking forceDestroy back saves the contents from --replace, also after an alias", async () => {
  const stack = new DirectStack(service);
  await stack.up((declare) => declare("Catalog", "old", { name: "sales", ...replaceable }));
  service.tables.add({ catalog_name: "sales", schema_name: "default", name: "orders" });
  const program: Program = (declare) =>
    declare("Catalog", "new", { name: "sales", allowReplace: true }, { aliases: ["old"] });

  const { errors } = await stack.failing.up(program, { replace: "new" });

  expect(errors).toEqual([expect.stringContaining("holds table orders")]);
  expect(service.lostData()).toEqual([]);
});

describe("of two resources that have one catalog in state", () => {
  const second = (declare, options = {}) => declare("Catalog", "second", { name: "sales", ifExists: "adopt" }, options);
  const renaming = (declare) => declare("Catalog", "first", { name: "revenue" });

  async function doubled(): Promise<DirectStack> {
    const stack = new DirectStack(service);
    await stack.up((declare) => declare("Catalog", "first", { name: "sales" }));
    await stack.failing.up(async (declare) => (await second(declare), renaming(declare)));
    return stack;
  }

  test("neither renames it", async () => {
    const stack = await doubled();

    const { errors, writes } = await stack.failing.up((declare) =>
      second(declare, { reachedAfter: renaming(declare) }),
    );

    expect({ errors, writes }).toEqual({ errors: [expect.stringContaining("both manage")], writes: [] });
  });

  test("only one sends the delete, so a namesake that appears at once stays", async () => {
    const stack = await doubled();
    service.schemas.get("sales.default").delete();
    const takeName = () => service.catalogs.add({ name: "sales" });
    service.inject({ method: "DELETE", path: /catalogs/, fault: { after: takeName } });

    const { writes } = await stack.destroy();

    expect(writes).toHaveLength(1);
  });

  test("both can be removed in one deploy", async () => {
    const stack = await doubled();
    const vanish = () => service.catalogs.get("sales").delete();
    service.inject({ method: "GET", path: /schemas$/, fault: { before: vanish } });

    await stack.destroy();

    expect(stack.state).toEqual([]);
  });
});

test("a removed schema stays while a declared volume lies in it, though that names another", async () => {
  const stack = new DirectStack(service);
  const inMain = { catalogName: "main" };
  const volume = (declare) => declare("Volume", "inbox", { ...inMain, schemaName: "raw" });
  await stack.up(async (declare) => (await declare("Schema", "raw", { ...inMain, ...force }), volume(declare)));
  service.schemas.get("main.raw").edit({ new_name: "theirs" });
  const program: Program = async (declare) => (
    await volume(declare),
    declare("Schema", "new", { ...inMain, name: "raw" })
  );

  const { errors } = await stack.failing.up(program, { refresh: true });

  expect(errors).toEqual([expect.stringContaining('Volume "inbox" lies in it')]);
  expect(service.volumes.list()).toHaveLength(1);
});
