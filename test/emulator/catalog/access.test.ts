import _ from "lodash";
import { invalid, OK, refused } from "../client.js";
import { COLLEAGUE, denied, DEPLOYER, IN_RAW, lakehouse, names, unity } from "./setting.js";

const RAW = "permissions/SCHEMA/sales.raw";
const UNKNOWN = refused("PRINCIPAL_DOES_NOT_EXIST", "Could not find principal", 404);

describe("grants", () => {
  test.each([
    [[], { add: ["USE SCHEMA", "SELECT", "SELECT"] }, ["SELECT", "USE_SCHEMA"]],
    [[], { add: ["USAGE"] }, ["USE_SCHEMA"]],
    [["SELECT"], { add: ["ALL PRIVILEGES"], remove: ["MODIFY"] }, ["ALL_PRIVILEGES", "SELECT"]],
    [["SELECT", "MANAGE"], { remove: ["ALL_PRIVILEGES"] }, ["MANAGE"]],
    [["SELECT", "ALL_PRIVILEGES"], { remove: ["ALL_PRIVILEGES"], add: ["SELECT"] }, ["SELECT"]],
    [["SELECT"], { remove: ["SELECT"] }, undefined],
  ])("%j with %j become %j", async (held, change, privileges) => {
    const { emulator, ok } = await lakehouse();
    emulator.accountIdentities.addGroup("Analysts");
    emulator.schemas.get("sales.raw").grant("analysts", ...held);
    const answer = { privilege_assignments: privileges && [{ principal: "Analysts", privileges }] };
    expect(await ok(`PATCH ${RAW}`, { changes: [{ principal: "ANALYSTS", ...change }] })).toEqual(answer);
    expect(await ok(`GET ${RAW}`)).toEqual(answer);
  });

  test.each([
    [{ principal: "nobody", add: ["SELECT"] }, UNKNOWN],
    [{ principal: "admins", add: ["SELECT"] }, UNKNOWN],
    [{ principal: "local", add: ["SELECT"] }, UNKNOWN],
    [{ principal: COLLEAGUE, add: ["READ_FILES"] }, invalid("Privilege READ_FILES is not applicable")],
    [{ principal: COLLEAGUE, add: ["select"] }, invalid("not applicable")],
    [{ principal: COLLEAGUE, add: ["SELECT"], remove: ["SELECT"] }, invalid("Duplicate privileges")],
  ])("%j is refused, with the whole call", async (change, answer) => {
    const { emulator, api } = await lakehouse();
    emulator.addGroup("local");
    expect(await api(`PATCH ${RAW}`, { changes: [{ principal: "account users", add: ["SELECT"] }, change] })).toEqual(
      answer,
    );
    expect(emulator.schemas.get("sales.raw").grants).toEqual({});
  });

  test("a model goes as a function, a metastore by id, and only effective grants are inherited", async () => {
    const { emulator, api, ok } = await lakehouse();
    const model = emulator.registeredModels.add({ ...IN_RAW, name: "m" });
    const changes = [{ principal: emulator.entra.clientId, add: ["EXECUTE"] }];
    expect(await ok("PATCH permissions/function/sales.raw.m", { changes, omit_permissions_in_response: true })).toEqual(
      {},
    );
    expect(model.grants).toEqual({ [emulator.entra.clientId]: ["EXECUTE"] });
    expect(await api("GET permissions/model/sales.raw.m")).toEqual(invalid("securable type"));
    expect((await ok(`GET permissions/metastore/${emulator.metastoreId}`)).privilege_assignments).toEqual([
      { principal: "account users", privileges: ["USE_MARKETPLACE_ASSETS"] },
    ]);
    emulator.catalogs.get("sales").grant(COLLEAGUE, "SELECT", "USE_CATALOG");
    expect(await ok(`GET ${RAW}`)).toEqual({});
    expect((await ok(`GET effective-${RAW}`)).privilege_assignments).toMatchObject([
      { privileges: [{ privilege: "SELECT", inherited_from_name: "sales" }] },
    ]);
  });

  test("a deleted principal leaves a nameless entry, which no namesake gets", async () => {
    const { emulator, ok } = await lakehouse();
    const { addGroup, addUser } = emulator.accountIdentities;
    for (const principal of [addGroup("old"), addUser("old@example.com")]) {
      emulator.schemas.get("sales.raw").grant(principal.name, "SELECT");
      principal.delete();
    }
    addGroup("old");
    const privileges = ["SELECT"];
    expect((await ok(`GET ${RAW}`)).privilege_assignments).toEqual([{ principal: "", privileges }, { privileges }]);
    expect(await ok(`GET ${RAW}?principal=old`)).toEqual({});
  });

  test("pages hold at least 150 privileges, and split no principal", async () => {
    const { emulator, api, ok } = await lakehouse();
    const raw = emulator.schemas.get("sales.raw");
    _.times(40, (index) =>
      raw.grant(emulator.accountIdentities.addGroup(`g${index}`).name, "SELECT", "MODIFY", "EXECUTE", "REFRESH"),
    );
    expect(await api(`GET ${RAW}?max_results=149`)).toEqual(invalid("at least 150"));
    const first = await ok(`GET ${RAW}?max_results=0`);
    const second = await ok(`GET ${RAW}?max_results=0&page_token=${encodeURIComponent(first.next_page_token)}`);
    const pages = [first, second, await ok(`GET ${RAW}`)];
    expect(pages.map((page) => [page.privilege_assignments.length, "next_page_token" in page])).toEqual([
      [37, true],
      [3, false],
      [40, false],
    ]);
  });

  test("with catalogGrantsLag, new principals and reads lag", async () => {
    const { account, api, ok, settle } = await lakehouse({ switches: { catalogGrantsLag: true } });
    const inAccount = await account();
    await inAccount("POST scim/v2/Groups", { displayName: "new" });
    const changes = [{ principal: "new", add: ["SELECT"] }];
    expect(await api(`PATCH ${RAW}`, { changes })).toEqual(UNKNOWN);
    settle();
    const answer = await ok(`PATCH ${RAW}`, { changes });
    expect(await ok(`GET ${RAW}`)).toEqual({});
    settle();
    expect(await ok(`GET ${RAW}`)).toEqual(answer);
  });
});

describe("rights", () => {
  test("a metastore admin may change only the owner of another's catalog, and uses its storage only by grant", async () => {
    const { emulator, api, ok } = await lakehouse();
    emulator.catalogs.add({ name: "theirs" });
    const refusal = denied("User is not an owner of Catalog 'theirs'.");
    expect(await api("PATCH catalogs/theirs", { owner: DEPLOYER, comment: "c" })).toEqual(refusal);
    await ok("PATCH catalogs/theirs", { owner: DEPLOYER });
    await ok("PATCH catalogs/theirs", { comment: "c" });
    await ok("PATCH external-locations/lake", { owner: COLLEAGUE });
    expect(await api("POST catalogs", { name: "c", storage_root: "s3://lake" })).toEqual(
      denied("CREATE MANAGED STORAGE"),
    );
  });

  const inNestedGroup = ({ accountIdentities: people, schemas }) => {
    const [outer, inner] = [people.addGroup("outer"), people.addGroup("inner")];
    outer.addMembers(inner);
    inner.addMembers(people.user(COLLEAGUE));
    schemas.get("sales.raw").edit({ owner: "outer" });
  };
  test.each([
    ["a stranger", _.noop, [403, 403, 403, 403]],
    [
      "a reader",
      ({ catalogs }) => catalogs.get("sales").grant("account users", "ALL_PRIVILEGES"),
      [200, 403, 403, 403],
    ],
    ["a holder of MANAGE", ({ schemas }) => schemas.get("sales.raw").grant(COLLEAGUE, "MANAGE"), [200, 200, 200, 200]],
    ["the parent's owner", ({ catalogs }) => catalogs.get("sales").edit({ owner: COLLEAGUE }), [200, 200, 200, 200]],
    ["a member of the owning group", inNestedGroup, [200, 200, 200, 200]],
    ["a metastore admin", ({ metastores }) => metastores.list()[0].edit({ owner: COLLEAGUE }), [200, 403, 200, 200]],
  ])("%s reads, edits, grants and deletes", async (_who, prepare, statuses) => {
    const { emulator, colleague } = await lakehouse();
    prepare(emulator);
    const api = colleague();
    const answers = [
      await api("GET schemas/sales.raw"),
      await api("PATCH schemas/sales.raw", { comment: "c" }),
      await api(`PATCH ${RAW}`, { changes: [{ principal: DEPLOYER, add: ["SELECT"] }] }),
      await api("DELETE schemas/sales.raw"),
    ];
    expect(_.map(answers, "status")).toEqual(statuses);
  });

  test("the old owner keeps nothing, and lists omit what it cannot see", async () => {
    const { emulator, colleague } = await unity();
    const api = colleague();
    expect(await api("POST catalogs", { name: "c" })).toEqual(denied("CREATE CATALOG"));
    emulator.metastores.get(emulator.metastoreId).grant(COLLEAGUE, "CREATE_CATALOG");
    await api("POST catalogs", { name: "c" });
    expect((await api("GET catalogs?max_results=1")).body).toEqual({ next_page_token: expect.any(String) });
    expect(names((await api("GET catalogs")).body.catalogs)).toEqual(["c"]);

    expect((await api("PATCH catalogs/c", { owner: DEPLOYER })).status).toBe(200);
    expect(await api("GET catalogs/c")).toEqual(denied("User does not have USE CATALOG on Catalog 'c'."));
    emulator.catalogs.get("c").grant(COLLEAGUE, "BROWSE");
    expect(await api("GET catalogs")).toEqual(OK);
    expect((await api("GET catalogs?include_browse=true")).body.catalogs).toEqual([
      { name: "c", full_name: "c", browse_only: true },
    ]);
  });

  test("renaming a schema needs CREATE_SCHEMA too", async () => {
    const { emulator, colleague } = await lakehouse();
    emulator.schemas.get("sales.raw").edit({ owner: COLLEAGUE });
    expect(await colleague()("PATCH schemas/sales.raw", { new_name: "b" })).toEqual(denied("CREATE SCHEMA"));
  });
});

describe("isolation", () => {
  test.each([
    ["catalogs", "catalog", "sales", "ISOLATED"],
    ["storage-credentials", "storage_credential", "key", "ISOLATION_MODE_ISOLATED"],
    ["external-locations", "external_location", "lake", "ISOLATION_MODE_ISOLATED"],
  ])("of %s binds nobody", async (path, type, name, isolation_mode) => {
    const { emulator, api, ok } = await lakehouse();
    const listed = async (query) => names(Object.values(await ok(`GET ${path}${query}`))[0]).includes(name);
    await ok(`PATCH ${path}/${name}`, { isolation_mode });
    for (const method of ["GET", "DELETE"]) {
      expect(await api(`${method} ${path}/${name}`)).toEqual(
        denied(`'${name}' is not accessible in current workspace`),
      );
    }
    expect([await listed(""), await listed("?include_unbound=true")]).toEqual([false, true]);

    const workspace_id = Number(emulator.workspaceId);
    const bindings = [{ workspace_id, binding_type: "BINDING_TYPE_READ_WRITE" }];
    expect(await ok(`PATCH bindings/${type}/${name}`, { add: [{ workspace_id }] })).toEqual({ bindings });
    expect([await ok(`GET bindings/${type}/${name}`), await listed("")]).toEqual([{ bindings }, true]);
    const readOnly = await api(`PATCH bindings/${type}/${name}`, {
      add: [{ workspace_id, binding_type: "BINDING_TYPE_READ_ONLY" }],
    });
    expect(readOnly.status).toBe(type === "catalog" ? 200 : 400);
    expect(await ok(`PATCH bindings/${type}/${name}`, { remove: [{ workspace_id }] })).toEqual({});
  });

  test("of a catalog covers what it holds", async () => {
    const { emulator, api, ok } = await lakehouse();
    const sales = emulator.catalogs.get("sales");
    sales.edit({ isolation_mode: "ISOLATED" });
    expect(await api("GET schemas/sales.none")).toEqual(denied("not accessible"));
    sales.bind(emulator.workspaceId, "BINDING_TYPE_READ_ONLY");
    expect(sales.bindings).toEqual({ [emulator.workspaceId]: "BINDING_TYPE_READ_ONLY" });
    await ok("GET schemas/sales.raw");
    expect(await api("DELETE schemas/sales.raw")).toEqual(denied("read-only"));
  });
});
