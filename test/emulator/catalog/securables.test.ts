import _ from "lodash";
import { invalid, OK, refused } from "../client.js";
import { COLLEAGUE, denied, DEPLOYER, IN_RAW, lakehouse, names, POSTGRES, ROLE, unity } from "./setting.js";

describe.each([
  ["catalogs", "catalogs", "", {}, "CATALOG"],
  ["schemas", "schemas", "sales.", { catalog_name: "SALES" }, "SCHEMA"],
  ["volumes", "volumes", "sales.raw.", { ...IN_RAW, volume_type: "MANAGED" }, "RESOURCE"],
  ["models", "registeredModels", "sales.raw.", IN_RAW, "RESOURCE"],
  ["storage-credentials", "storageCredentials", "", ROLE, "STORAGE_CREDENTIAL"],
  ["credentials", "serviceCredentials", "", ROLE, "RESOURCE"],
  ["external-locations", "externalLocations", "", { url: "s3://other", credential_name: "key" }, "EXTERNAL_LOCATION"],
  ["connections", "connections", "", POSTGRES, "RESOURCE"],
])("%s", (path, handles, prefix, fields, code) => {
  test("are made in lower case, listed, renamed once and deleted", async () => {
    const { emulator, api, ok } = await lakehouse();
    const made = await ok(`POST ${path}`, { ...fields, name: "One", owner: COLLEAGUE });
    expect(made).toMatchObject({
      name: "one",
      owner: DEPLOYER,
      created_by: DEPLOYER,
      metastore_id: emulator.metastoreId,
    });
    expect(await ok(`GET ${path}/${prefix}ONE`)).toEqual(made);
    expect(Object.values(await ok(`GET ${path}?catalog_name=sales&schema_name=raw`))[0]).toContainEqual(made);
    expect(await api(`POST ${path}`, { ...fields, name: "oNE" })).toEqual(refused(`${code}_ALREADY_EXISTS`));
    const handle = emulator[handles].get(`${prefix}one`);
    expect(handle.fields).toEqual(made);

    const patch = (body) => api(`PATCH ${path}/${prefix}one`, { options: fields.options, ...body });
    expect(await api(`PATCH ${path}/${prefix}one`, { unknown: 1 })).toEqual(invalid("Nothing to update."));
    expect(await patch({ new_name: "ONE" })).toEqual(refused(`${code}_ALREADY_EXISTS`));
    expect(await patch({ new_name: "" })).toEqual(invalid("new_name"));
    expect(await patch({ owner: "" })).toEqual(invalid("owner"));
    expect(await patch({ owner: "nobody" })).toEqual(refused("PRINCIPAL_DOES_NOT_EXIST", "nobody", 404));
    expect((await patch({ new_name: "Two" })).body).toMatchObject({ name: "two", created_at: made.created_at });
    expect(await patch({ new_name: "Two" })).toEqual(refused(`${code}_DOES_NOT_EXIST`, `'${prefix}one'`, 404));
    expect(handle.name).toBe(`${prefix}two`);

    expect(await api(`DELETE ${path}/${prefix}two?force=true`)).toEqual(OK);
    expect(names(emulator[handles].list())).not.toContain(`${prefix}two`);
    expect(() => handle.delete()).toThrow("has been deleted");
    const again = emulator[handles].add({ ...fields, name: "two" });
    expect(again.fields.owner).toBe(COLLEAGUE);
    expect(again.fields.created_at).toBeGreaterThan(made.created_at);
  });
});

test.each([
  ...["a.b", "a b", "a/b", "a\n", "", "x".repeat(256)].map((name) => ["POST catalogs", { name }, invalid("name")]),
  ["GET schemas/gone.raw", undefined, refused("CATALOG_DOES_NOT_EXIST", "Catalog 'gone' does not exist.", 404)],
  ["GET tables/sales.gone.t", undefined, refused("SCHEMA_DOES_NOT_EXIST", "'sales.gone'", 404)],
  ["GET schemas/sales", undefined, invalid("full name")],
  ["GET schemas", undefined, invalid("catalog_name")],
  ["GET catalogs?max_results=-1", undefined, invalid("max_results")],
  ["POST tables", { ...IN_RAW, name: "t" }, refused("ENDPOINT_NOT_FOUND", "", 404)],
  ["PATCH schemas/sales.raw", { properties: {} }, invalid("UpdateSchema Nothing to update.")],
  ["PATCH catalogs/sales", { storage_root: "s3://lake" }, invalid("Nothing to update.")],
  ["PATCH catalogs/sales", { isolation_mode: "ISOLATION_MODE_OPEN" }, invalid("isolation_mode")],
  ["DELETE schemas/sales.information_schema", undefined, denied("read-only")],
  ["POST catalogs", { name: "c", provider_name: "p" }, invalid("share_name")],
  ["POST volumes", { ...IN_RAW, name: "v", volume_type: "odd" }, invalid("Missing required field: volume_type")],
  ["POST volumes", { ...IN_RAW, name: "v", volume_type: "EXTERNAL" }, invalid("storage_location")],
  [
    "POST volumes",
    { ...IN_RAW, name: "v", volume_type: "MANAGED", storage_location: "s3://lake/v" },
    invalid("can not be provided"),
  ],
])("%s with %j is refused", async (request, fields, answer) => {
  expect(await (await lakehouse()).api(request, fields)).toEqual(answer);
});

test.each([
  [false, { analysts: ["SELECT"] }],
  [true, {}],
])("a rename carries children and their ids, with grantsLostOnRename: %s", async (grantsLostOnRename, grants) => {
  const { emulator, api, ok } = await lakehouse({ switches: { grantsLostOnRename } });
  emulator.accountIdentities.addGroup("analysts");
  const table = emulator.tables.add({ ...IN_RAW, name: "orders" });
  table.grant("analysts", "SELECT");
  await ok("PATCH catalogs/sales", { new_name: "shop" });
  expect(await ok("GET tables/shop.raw.orders")).toMatchObject({ table_id: table.id, catalog_name: "shop" });
  expect((await api("GET tables/sales.raw.orders")).status).toBe(404);
  expect(table.grants).toEqual(grants);
});

test.each([
  [false, { b: "2" }],
  [true, { a: "1", b: "2" }],
])("an update leaves the rest, with catalogPropertiesMerged: %s", async (catalogPropertiesMerged, properties) => {
  const { ok } = await unity({ switches: { catalogPropertiesMerged } });
  await ok("POST catalogs", { name: "c", comment: "kept", properties: { a: "1" } });
  const changed = await ok("PATCH catalogs/c", { properties: { b: "2" } });
  expect([changed.comment, changed.properties]).toEqual(["kept", properties]);
  expect(await ok("PATCH catalogs/c", { comment: "", properties: {} })).toMatchObject({ comment: "", properties });
});

test.each([
  ["aws", 3, "System User"],
  ["azure", 1, DEPLOYER],
])("on %s, a catalog has %i properties after a while", async (cloud, count, updatedBy) => {
  const { ok, settle } = await unity({ cloud });
  expect((await ok("POST catalogs", { name: "c", properties: { a: "1" } })).properties).toEqual({ a: "1" });
  settle();
  const { properties, updated_by } = await ok("GET catalogs/c");
  expect([_.size(properties), updated_by]).toEqual([count, updatedBy]);
});

test.each([
  [{}, "MANAGED_CATALOG", ["default", "information_schema"], 200],
  [{ connection_name: "PG", options: { database: "d" } }, "FOREIGN_CATALOG", [], 400],
  [{ provider_name: "p", share_name: "s" }, "DELTASHARING_CATALOG", [], 400],
])("a catalog with %j is a %s", async (fields, type, schemas, status) => {
  const { api, ok } = await unity();
  await ok("POST connections", { name: "pg", ...POSTGRES });
  expect((await ok("POST catalogs", { name: "c", ...fields })).catalog_type).toBe(type);
  expect(names((await ok("GET schemas?catalog_name=c")).schemas)).toEqual(schemas);
  expect((await api("POST schemas", { name: "s", catalog_name: "c" })).status).toBe(status);
  expect((await api("PATCH catalogs/c", { enable_predictive_optimization: "ENABLE" })).status).toBe(status);
  expect(await api("PATCH catalogs/c", { options: { database: "e" } })).toEqual(invalid("database"));
});

describe("deleting", () => {
  test.each([
    [{}, refused("CATALOG_NOT_EMPTY", "Catalog 'main' is not empty")],
    [{ catalogErrorsReworded: true }, refused("FAILED_PRECONDITION")],
    [{ defaultSchemaIsNotContent: true }, OK],
  ])("a catalog that holds only `default`, with %j", async (switches, answer) => {
    expect(await (await unity({ switches })).api("DELETE catalogs/main")).toEqual(answer);
  });

  const TABLE = { kind: "table", name: "sales.raw.orders" };
  const FILE = { kind: "file", name: "sales.raw.inbox/2030/a.csv" };
  const VERSION = { kind: "modelVersion", name: "sales.raw.churn/1" };
  async function filled() {
    const setting = await lakehouse();
    const { tables, volumes, registeredModels, functions } = setting.emulator;
    tables.add({ ...IN_RAW, name: "orders" });
    tables.add({ ...IN_RAW, name: "outside", table_type: "EXTERNAL", storage_location: "s3://lake/t" });
    volumes.add({ ...IN_RAW, name: "inbox" }).addFile("2030/a.csv");
    volumes.add({ ...IN_RAW, name: "outside", volume_type: "EXTERNAL", storage_location: "s3://lake/v" }).addFile("b");
    registeredModels.add({ ...IN_RAW, name: "churn" }).addVersion();
    functions.add({ ...IN_RAW, name: "mask" });
    return setting;
  }

  test.each([
    ["catalogs/sales?force=true", [TABLE, FILE, VERSION]],
    ["schemas/sales.raw?force=true", [TABLE, FILE, VERSION]],
    ["tables/sales.raw.orders", [TABLE]],
    ["volumes/sales.raw.inbox", [FILE]],
    ["models/sales.raw.churn", [VERSION]],
    ["volumes/sales.raw.outside", []],
    ["functions/sales.raw.mask", []],
    ["external-locations/lake?force=true", []],
  ])("%s loses %j", async (path, lost) => {
    const { emulator, ok } = await filled();
    await ok(`DELETE ${path}`);
    expect(emulator.lostData()).toEqual(lost.map((data) => ({ ...data, by: emulator.writes().at(-1) })));
  });

  test("without force, or through a handle, counts as no loss", async () => {
    const { emulator, api } = await filled();
    const counts = "2 tables(s), 2 functions(s), 2 volumes(s)";
    expect(await api("DELETE schemas/sales.raw")).toEqual(refused("SCHEMA_NOT_EMPTY", counts));
    emulator.catalogs.get("Sales").delete();
    expect([emulator.lostData(), emulator.tables.list()]).toEqual([[], []]);
  });

  test("files and versions can be seen beforehand", async () => {
    const { emulator, api, ok } = await filled();
    const directory = "GET /api/2.0/fs/directories/Volumes/sales/raw/inbox";
    expect(await ok(directory)).toEqual({
      contents: [{ path: "/Volumes/sales/raw/inbox/2030/", name: "2030", is_directory: true }],
    });
    expect(names((await ok(`${directory}/2030/`)).contents)).toEqual(["a.csv"]);
    expect((await api(`${directory}/none`)).status).toBe(404);
    emulator.volumes.add({ catalog_name: "main", schema_name: "default", name: "empty" });
    expect(await api("GET /api/2.0/fs/directories/Volumes/main/default/empty")).toEqual(OK);

    expect((await ok("GET models/sales.raw.churn/versions")).model_versions).toMatchObject([{ version: 1 }]);
    await ok("PUT models/sales.raw.churn/aliases/best", { version_num: 1 });
    expect((await ok("GET models/sales.raw.churn")).aliases).toBeUndefined();
    expect((await ok("GET models/sales.raw.churn?include_aliases=true")).aliases).toEqual([
      { alias_name: "best", version_num: 1 },
    ]);
  });
});

test.each([
  [false, 11],
  [true, 12],
])("1,000 schemas are listed, with catalogPagesStartEmpty: %s, in %i pages", async (catalogPagesStartEmpty, count) => {
  const { emulator, ok } = await unity({ switches: { catalogPagesStartEmpty } });
  _.times(1_000, (index) => emulator.schemas.add({ catalog_name: "main", name: `s${index}` }));
  const pages = [];
  do {
    const page_token = pages.at(-1)?.next_page_token ?? "";
    pages.push(await ok(`GET schemas?${new URLSearchParams({ catalog_name: "main", max_results: "0", page_token })}`));
  } while (pages.at(-1).next_page_token);
  expect([pages.length, new Set(pages.flatMap(({ schemas }) => names(schemas))).size]).toEqual([count, 1_002]);
  expect((await ok("GET schemas?catalog_name=main")).schemas).toHaveLength(1_002);
});

test("switches take ids and listed fields away, and reword what is missing", async () => {
  const { emulator, api, ok } = await lakehouse();
  const seen = async () => [
    (await ok("GET catalogs/sales")).id,
    (await ok("GET external-locations/lake")).id,
    (await ok("GET schemas?catalog_name=main")).schemas[0].comment,
    (await api("GET catalogs/gone")).body.error_code,
  ];
  const ids = [emulator.catalogs.get("sales").id, emulator.externalLocations.get("lake").id];
  expect(await seen()).toEqual([...ids, expect.any(String), "CATALOG_DOES_NOT_EXIST"]);
  Object.assign(emulator.switches, {
    catalogIdsAbsent: true,
    catalogListsOmitFields: true,
    catalogErrorsReworded: true,
  });
  expect(await seen()).toEqual([undefined, undefined, undefined, "NOT_FOUND"]);
});

test("a connection hides secrets, adds keys, and has its options replaced", async () => {
  const { emulator, api, ok } = await unity();
  expect((await ok("POST connections", { name: "pg", ...POSTGRES })).options).toEqual({ host: "db" });
  expect(await api("PATCH connections/pg", { new_name: "other" })).toEqual(invalid("options"));
  const options = { host: "db", client_secret: "s" };
  const changed = await ok("PATCH connections/pg", { options, comment: "ignored" });
  expect([Object.keys(changed.options), changed.comment]).toEqual([["host", "access_token_expiration"], undefined]);
  expect(emulator.connections.get("pg").storedFields.options).toEqual(options);
  expect(await api("PATCH connections/pg", { options: changed.options })).toEqual(invalid("access_token_expiration"));
});
