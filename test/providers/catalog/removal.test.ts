import { DirectStack, emulated } from "../../direct/index.js";
import { API, deployed, fill, idsIn, lake } from "./setting.js";

const service = emulated({ metastore: true });
const force = { forceDestroy: true };
const replaceable = { allowReplace: true, forceDestroy: true };
const names = () => service.catalogs.list().map(({ name }) => name);

describe.each([false, true])("with other words for errors: %s", (isReworded) => {
  beforeEach(() => {
    Object.assign(service.switches, { catalogErrorsReworded: isReworded, catalogPagesStartEmpty: isReworded });
  });

  test("an empty lake is destroyed without force, its default schema included", async () => {
    const stack = await deployed(service);

    const { requests } = await stack.destroy();

    expect(names()).toEqual(["main"]);
    expect(requests.filter(({ query }) => "force" in query)).toEqual([]);
  });

  test.each([
    ["a volume's file", { volume: null }, /^Volume "inbox" was not deleted, as it holds .*january.csv.*forceDestroy/],
    ["a model's version", { model: null }, /^RegisteredModel "churn" .* holds version 1.*forceDestroy/],
  ])("%s stops its removal", async (_name, parts, message) => {
    const stack = await deployed(service);
    fill(service);

    expect(await stack.failing.up(lake(parts))).toMatchObject({ errors: [expect.stringMatching(message)], writes: [] });
  });

  test.each([
    ["another's schema", () => service.schemas.add({ catalog_name: "sales", name: "theirs" }), "schema theirs"],
    [
      "a table in its default schema",
      () => service.tables.add({ catalog_name: "sales", schema_name: "default", name: "t" }),
      "its schema default holds table t",
    ],
  ])("a catalog with %s stays, and the error says what is inside", async (_name, add, inside) => {
    const stack = await deployed(service, { schema: null });
    add();

    const { errors } = await stack.failing.destroy();

    expect(errors).toEqual([expect.stringMatching(`${inside}.*forceDestroy`)]);
    expect(service.schemas.get("sales.default")).toBeDefined();
    expect(service.lostData()).toEqual([]);
  });
});

test("forceDestroy deletes the contents, also a child with retainOnDelete", async () => {
  const options = { schema: { retainOnDelete: true } };
  const stack = await deployed(service, { catalog: force, volume: force, model: force, options });
  fill(service);

  await stack.destroy();

  expect(names()).toEqual(["main"]);
  expect(service.lostData().map(({ kind }) => kind)).toEqual(["modelVersion", "file", "table"]);
});

test("a catalog is not deleted while a schema of the program names it", async () => {
  const stack = await deployed(service, { catalog: force, volume: null, model: null });

  const { errors } = await stack.failing.up((declare) => declare("Schema", "raw", { catalogName: "sales" }));

  expect(errors).toEqual([expect.stringContaining('Schema "raw" still names it')]);
});

describe("a replacement", () => {
  test("for a changed root is refused at preview without allowReplace", async () => {
    const stack = await deployed(service);

    const { errors } = await stack.failing.preview(lake({ catalog: { storageRoot: "s3://other" } }));

    expect(errors).toEqual([expect.stringMatching(/storageRoot changed.*allowReplace/)]);
  });

  test.each([
    ["was not deployed", { allowReplace: true }, replaceable],
    ["is no longer set", replaceable, { allowReplace: true }],
  ])("deletes no contents if forceDestroy %s", async (_name, before, now) => {
    const stack = await deployed(service, { catalog: before });
    fill(service);

    const { errors } = await stack.failing.up(lake({ catalog: now }), { replace: "sales" });

    expect(errors).toEqual([expect.stringMatching(/was not deleted, as it holds .*schema raw.* deploy forceDestroy/)]);
    expect(service.lostData()).toEqual([]);
    await stack.up(lake({ catalog: now }));
  });

  test("of a catalog makes all that was in it again, with new ids, as preview says", async () => {
    const stack = await deployed(service, { catalog: replaceable });
    const ids = idsIn(stack);
    const program = lake({ catalog: replaceable });

    const preview = await stack.preview(program, { replace: "sales" });
    const { changes, writes } = await stack.up(program, { replace: "sales" });

    expect(changes).toEqual({ sales: "replace", raw: "replace", inbox: "replace", churn: "replace" });
    expect(preview.changes).toEqual(changes);
    expect(writes.filter((write) => write.startsWith("DELETE"))).toEqual([`DELETE ${API}/catalogs/sales`]);
    expect(stack.resource("inbox").id).toBe(service.volumes.get("sales.raw.inbox").id);
    expect(Object.values(idsIn(stack)).filter((id) => Object.values(ids).includes(id))).toEqual([]);
    await stack.expectQuiet(program);
  });

  test("of a catalog that holds an imported schema is refused at preview", async () => {
    const stack = await deployed(service, { catalog: replaceable, schema: null });
    service.schemas.add({ catalog_name: "sales", name: "raw" });
    const program = lake({ catalog: replaceable, options: { schema: { import: "sales.raw" } } });
    await stack.up(program);

    const { errors } = await stack.failing.preview(program, { replace: "sales" });

    expect(errors).toEqual([expect.stringMatching(/^Schema "raw" would be deleted with Catalog "sales".* imported/)]);
  });

  test("under --target leaves the children to a deploy with a refresh, and the next one says so", async () => {
    const program = lake({ catalog: replaceable });
    const stack = await deployed(service, { catalog: replaceable });
    await stack.up(program, { replace: "sales", target: "sales" });

    expect((await stack.failing.up(program)).errors).toEqual([expect.stringMatching(/^Schema "raw" .*--refresh/)]);
    await stack.up(program, { refresh: true });
    await stack.expectQuiet(program);
  });
});

describe("an object is not gone", () => {
  test.each([
    ["with no metastore", () => service.setMetastore(null), /has no metastore/],
    ["in another metastore", () => service.setMetastore(service.provisioning.addMetastore()), /is in the metastore/],
    ["behind a 403", () => service.inject({ path: /catalogs\/sales/, times: 99, fault: { status: 403 } }), /403/],
    ["if the workspace vanishes", () => service.removeWorkspace(service.workspaceId), /Unauthorized/],
  ])("%s", async (_name, happen, message) => {
    const stack = await deployed(service, { schema: null });
    happen();

    for (const { errors } of [await stack.failing.refresh(), await stack.failing.destroy()])
      expect(errors).toEqual([expect.stringMatching(message)]);
    expect(stack.state).toHaveLength(1);
  });
});

describe("another workspace", () => {
  const through = (metastoreId: string) => {
    const other = service.addWorkspace();
    other.setMetastore(metastoreId);
    return { host: service.url, workspaceId: other.workspaceId, auth: { type: "oauth-m2m" } };
  };
  const env = () => ({ DATABRICKS_CLIENT_ID: service.clientId, DATABRICKS_CLIENT_SECRET: service.clientSecret });
  const here = () => ({ host: service.url, workspaceId: service.workspaceId });
  const sales = (name: string, args: object) => (declare) => declare("Catalog", name, { name: "sales", ...args });

  test("of the same metastore replaces nothing, and one of another is refused", async () => {
    const stack = new DirectStack(service);
    await stack.up(sales("sales", { workspace: here() }));

    const same = await stack.up(sales("sales", { workspace: through(service.metastoreId) }), { env: env() });
    const workspace = through(service.provisioning.addMetastore());
    const other = await stack.failing.up(sales("sales", { workspace }), { env: env() });

    expect(same).toMatchObject({ changes: { sales: "update" }, writes: [] });
    expect(other).toMatchObject({ errors: [expect.stringContaining("is in the metastore")], writes: [] });
  });

  test("through which a new resource adopts the object keeps the old resource from deleting it", async () => {
    const stack = new DirectStack(service);
    await stack.up(sales("old", { workspace: here(), ...force }));

    const adopting = sales("new", { workspace: through(service.metastoreId), ifExists: "adopt" });

    expect((await stack.up(adopting, { env: env() })).writes).toEqual([]);
  });
});

describe("a delete that is answered 404", () => {
  const justBefore = (before: () => void) => service.inject({ method: "DELETE", path: /schemas/, fault: { before } });

  test.each([
    ["the workspace was detached", () => service.setMetastore(null), /has no metastore/],
    [
      "its catalog was renamed",
      () => service.catalogs.get("sales").edit({ new_name: "kept" }),
      /renamed it to kept.raw/,
    ],
  ])("keeps the object in state if %s in that moment", async (_name, happen, message) => {
    const stack = await deployed(service, { volume: null, model: null });
    justBefore(happen);

    const { errors } = await stack.failing.up(lake({ schema: null }));

    expect(errors).toEqual([expect.stringMatching(message)]);
    expect(stack.resource("raw")).toBeDefined();
  });

  test("succeeds if someone else deleted the object", async () => {
    const stack = await deployed(service, { volume: null, model: null });
    justBefore(() => service.schemas.get("sales.raw").delete());

    expect((await stack.up(lake({ schema: null }))).changes).toEqual({ raw: "delete" });
  });
});
