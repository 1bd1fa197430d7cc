import _ from "lodash";
import { DirectStack, emulated, type Program, secret } from "../../direct/index.js";
import { addGroups, granting, patchOf, stackWith, to } from "./grants-setting.js";

const service = emulated({ metastore: true });
const sales = () => service.catalogs.get("sales");
const PERMISSIONS = /\/permissions\//;
const bodies = ({ requests }) => _.map(_.filter(requests, "write"), "body");

beforeEach(() => {
  addGroups(service);
  service.catalogs.add({ name: "sales" });
});

describe("pairs", () => {
  test("others' privileges stay, also those of the same principal", async () => {
    sales().grant("others", "BROWSE");
    sales().grant("data", "MODIFY");
    const stack = await stackWith(service, granting({ data: ["USE_CATALOG", "SELECT"] }));

    const result = await stack.up(granting({ data: ["USE_CATALOG", "BROWSE"] }));

    expect(bodies(result)).toEqual([{ changes: [{ principal: "data", add: ["BROWSE"], remove: ["SELECT"] }] }]);
    await stack.destroy();
    expect(sales().grants).toEqual({ others: ["BROWSE"], data: ["MODIFY"] });
  });

  test("a space, another case, a repeat and another order are quiet", async () => {
    const otherSpelling = granting({ OPS: ["SELECT", "SELECT"], Data: ["ALL PRIVILEGES"] }, { catalog: "Sales" });
    const stack = new DirectStack(service);
    expect((await stack.up(otherSpelling)).warnings).toEqual([]);
    await stack.expectQuiet(otherSpelling);
    await stack.expectQuiet(granting({ data: ["ALL_PRIVILEGES"], ops: ["SELECT"] }));
  });

  test("removing ALL_PRIVILEGES gives back, in the same call, what others granted", async () => {
    const stack = await stackWith(service, granting({ data: ["ALL_PRIVILEGES", "MODIFY", "BROWSE"] }));
    sales().grant("data", "SELECT", "MANAGE");

    const result = await stack.up(granting({ data: ["BROWSE"] }));

    expect(bodies(result)).toEqual([
      { changes: [{ principal: "data", add: ["BROWSE", "SELECT"], remove: ["ALL_PRIVILEGES", "MODIFY"] }] },
    ]);
    expect(sales().grants).toEqual({ data: ["BROWSE", "MANAGE", "SELECT"] });
  });

  test("a pair that someone revoked is drift, and is put back", async () => {
    const program = granting({ data: ["SELECT"] });
    const stack = await stackWith(service, program);
    sales().revoke("data");

    const { warnings } = await stack.up(program, { refresh: true });

    expect(warnings).toEqual([expect.stringContaining('has drifted: grants["data SELECT"]')]);
    expect(sales().grants).toEqual({ data: ["SELECT"] });
  });

  test("a deleted principal does not hold up the removal of the others", async () => {
    const stack = await stackWith(service, granting({ data: ["SELECT"], ops: ["SELECT"] }));
    service.accountIdentities.group("data").delete();

    await stack.destroy();

    expect(sales().grants).toEqual({});
  });

  test("exclusive removes and names what others added, but not what another resource declares", async () => {
    const program =
      (exclusive: boolean): Program =>
      (declare) => {
        const own = declare("Grants", "g", { catalog: "sales", grants: to({ data: ["SELECT"] }), exclusive });
        return declare("Grants", "late", { catalog: "sales", grants: own.then(() => to({ ops: ["SELECT"] })) });
      };
    const stack = await stackWith(service, program(false));
    sales().grant("others", "BROWSE");

    const { warnings } = await stack.up(program(true));

    expect(warnings).toEqual([
      expect.stringContaining("may remove"),
      expect.stringContaining('removed grants["others BROWSE"], which someone else'),
    ]);
    expect(sales().grants).toEqual({ data: ["SELECT"], ops: ["SELECT"] });
  });
});

describe("two resources on one object", () => {
  /** The engine reaches `b` only when it is done with `a`. */
  const two =
    (a: string[] | null, b: string[] | null, ofB: object = {}): Program =>
    async (declare) => {
      const first = a ? declare("Grants", "a", { catalog: "sales", grants: to({ data: a }) }) : undefined;
      const args = { catalog: "sales", grants: to({ data: b ?? [] }), ...ofB };
      await Promise.all([first, b && declare("Grants", "b", args, { reachedAfter: first })]);
    };

  test("removing one revokes only its own", async () => {
    const stack = await stackWith(service, two(["SELECT", "BROWSE"], ["MODIFY", "BROWSE"]));
    await stack.expectQuiet(two(["SELECT", "BROWSE"], ["MODIFY", "BROWSE"]));

    await stack.up(two(null, ["MODIFY", "BROWSE"]));

    expect(sales().grants).toEqual({ data: ["BROWSE", "MODIFY"] });
  });

  test.each([
    ["to a later one", two(["SELECT"], []), two([], ["SELECT"])],
    ["to an earlier one", two([], ["SELECT"]), two(["SELECT"], [])],
    ["to a new one", two(["SELECT"], null), two([], ["SELECT"])],
    ["from one that is removed", two(["SELECT"], null), two(null, ["SELECT"])],
  ])("a pair that moves %s is never revoked", async (_way, before, after) => {
    const stack = await stackWith(service, before);

    expect((await stack.up(after)).writes).toEqual([]);
    await stack.expectQuiet(after);
  });

  test("nor is one that moves while the object is renamed", async () => {
    const stack = await stackWith(service, two(["SELECT"], null));
    sales().edit({ new_name: "revenue" });

    const { writes } = await stack.up(async (declare) => {
      const reachedAfter = declare("Grants", "a", { catalog: "revenue", grants: [] });
      await declare("Grants", "b", { catalog: "revenue", grants: to({ data: ["SELECT"] }) }, { reachedAfter });
    });

    expect(writes).toEqual([]);
  });

  test("a pair that both drop is revoked", async () => {
    const stack = await stackWith(service, two(["SELECT"], ["SELECT"]));
    await stack.up(two([], []));
    expect(sales().grants).toEqual({});
  });

  test.each([
    ["drops it", []],
    ["is removed", null],
  ])("a pair that is declared through another workspace stays when the first resource %s", async (_way, left) => {
    const other = service.addWorkspace();
    other.setMetastore(service.metastoreId ?? "");
    const elsewhere = { workspace: { host: service.url, workspaceId: other.workspaceId, auth: { type: "oauth-m2m" } } };
    const stack = new DirectStack(service, {
      env: { DATABRICKS_CLIENT_ID: service.clientId, DATABRICKS_CLIENT_SECRET: service.clientSecret },
    });
    await stack.up(two(["SELECT"], ["SELECT"], elsewhere));

    expect((await stack.up(two(left, ["SELECT"], elsewhere))).writes).toEqual([]);
  });

  test("a refresh reads the object and its grants once, however many name it", async () => {
    const program: Program = (declare) =>
      Promise.all(
        ["SELECT", "MODIFY", "BROWSE", "EXECUTE", "REFRESH", "APPLY_TAG"].map((privilege) =>
          declare("Grants", privilege, { catalog: "sales", grants: to({ data: [privilege] }) }),
        ),
      );
    const stack = await stackWith(service, program);

    const { requests } = await stack.expectQuiet(program);

    expect(_.map(requests, "path").filter((path) => /catalogs|permissions/.test(path))).toEqual([
      expect.stringMatching(/catalogs\/sales$/),
      expect.stringMatching(/permissions\/catalog\/sales$/),
    ]);
  });
});

describe("a write", () => {
  test.each([
    ["grant", { data: ["SELECT", "MODIFY"] }, "data MODIFY"],
    ["revocation", {}, "data SELECT"],
  ])("of a %s that answers 200 and changes nothing fails, and the next deploy makes it", async (_kind, next, key) => {
    const stack = await stackWith(service, granting({ data: ["SELECT"] }));
    service.inject({ method: "PATCH", path: PERMISSIONS, fault: { status: 200 } });

    const { errors } = await stack.failing.up(granting(next));

    expect(errors).toEqual([expect.stringContaining(`accepted the change of grants["${key}"], and does not show it`)]);
    await stack.up(granting(next));
    expect(sales().grants).toEqual(_.mapValues(next, (privileges) => _.sortBy(privileges)));
  });

  test("that reads lag behind is not sent again, and the next deploy can take it back", async () => {
    service.switches.catalogGrantsLag = true;
    service.clock.advance(60_000);
    const stack = new DirectStack(service);

    expect((await stack.up(granting({ data: ["SELECT"] }))).writes).toEqual([patchOf("sales")]);
    await stack.up(granting({}));
    expect(sales().grants).toEqual({});
  });

  test("to a workspace-local group says that it must be an account's", async () => {
    service.addGroup("local");
    const { errors } = await new DirectStack(service).failing.up(granting({ local: ["SELECT"] }));
    expect(errors).toEqual([expect.stringMatching(/with name local.*\nA group must be an account's/)]);
  });

  test("keeps a secret principal out of state while a move is unfinished", async () => {
    service.accountIdentities.addGroup("Project-Falcon");
    const on = (catalog: string) => granting({}, { catalog, grants: secret(to({ "Project-Falcon": ["SELECT"] })) });
    const stack = await stackWith(service, on("sales"));
    service.inject({ method: "PATCH", path: PERMISSIONS, fault: { status: 400 } });

    await stack.failing.up(on("main"));

    expect(stack.stateText()).not.toMatch(/falcon/i);
  });
});

describe("preview", () => {
  test.each([
    [{ schema: "sales.raw" }, /has catalog and schema, which exclude each other. Keep one/],
    [{ catalog: undefined }, /needs one of metastore, catalog, schema, table, .* or foreignConnection/],
    [{ catalog: undefined, schema: "raw" }, /schema must be a full name of the form catalog.schema\./],
    [{ catalog: "my sales" }, /catalog cannot hold a space/],
    [
      { grants: to({ data: ["SELECT", "READ FILES"] }) },
      /grants\[0\].privileges\[1\] is a privilege of externalLocation and storageCredential, and not of catalog. Grant it there/,
    ],
    [{ grants: to({ data: ["SELCT"] }) }, /privileges\[0\] looks misspelt. Did you mean "SELECT"/],
    [{ grants: to({ data: ["USAGE"] }) }, /privileges\[0\] is an older name.* Write "USE_CATALOG"/],
    [{ grants: to({ users: ["SELECT"] }) }, /grants\[0\].principal is a built-in group .* must be an account's/],
  ])("refuses %j", async (args, error) => {
    const { errors, requests } = await new DirectStack(service).failing.preview(granting({}, args));
    expect({ errors, requests }).toEqual({ errors: [expect.stringMatching(error)], requests: [] });
  });

  test.each(["TIME_TRAVEL", "BROWSE"])("lets %s through on a table, with a warning", async (privilege) => {
    const program = granting({ data: [privilege] }, { catalog: undefined, table: "a.b.c" });
    const { warnings } = await new DirectStack(service).preview(program);
    expect(warnings).toEqual([expect.stringMatching(/does not know.*It is sent, and the service decides/)]);
  });
});

describe("a renamed principal", () => {
  const renamed = async () => {
    const stack = await stackWith(service, granting({ data: ["SELECT", "MODIFY"] }));
    service.accountIdentities.group("data").edit({ displayName: "analysts" });
    return stack;
  };

  test("is followed with no write", async () => {
    const stack = await renamed();
    expect(await stack.up(granting({ analysts: ["SELECT", "MODIFY"] }))).toMatchObject({ writes: [], warnings: [] });
  });

  test("keeps a privilege that the same deploy drops, which a warning names", async () => {
    const stack = await renamed();

    const { warnings } = await stack.up(granting({ analysts: ["SELECT"] }));

    expect(warnings).toEqual([expect.stringContaining('leaves grants["analysts MODIFY"], which it may have granted')]);
  });
});
