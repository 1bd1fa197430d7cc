import _ from "lodash";
import { DirectStack, emulated } from "../../direct/index.js";
import { API, deployed, lake } from "./setting.js";

const service = emulated({ metastore: true });
const only = (catalog: object) => lake({ catalog, schema: null });
const patches = ({ requests }) => requests.filter(({ method }) => method === "PATCH").map(({ body }) => body);

test("capitals, a comment by others and the service's late properties are not drift", async () => {
  const parts = { catalog: { name: "Sales", properties: { team: "a" } }, schema: { name: "RAW" } };
  const stack = await deployed(service, parts);
  service.clock.advance(600_000);
  service.schemas.get("sales.raw").edit({ comment: "theirs" });

  await stack.expectQuiet(lake(parts));
});

test("an update holds only what changed, and a removed comment is cleared", async () => {
  const stack = new DirectStack(service);
  await stack.up(only({ comment: "old", properties: { a: "1" }, enablePredictiveOptimization: "ENABLE" }));

  const result = await stack.up(only({ properties: { a: "1" }, enablePredictiveOptimization: "ENABLE" }));

  expect(patches(result)).toEqual([{ comment: "" }]);
});

test.each([false, true])("others' properties stay (merged by the service: %s)", async (isMerged) => {
  service.switches.catalogPropertiesMerged = isMerged;
  const stack = new DirectStack(service);
  await stack.up(only({ properties: { kept: "1", dropped: "1" } }));
  service.catalogs.get("sales").edit({ properties: { theirs: "1" } });

  const { warnings } = await stack.up(only({ properties: { kept: "2" } }));

  expect(service.catalogs.get("sales").fields.properties).toMatchObject({ kept: "2", theirs: "1" });
  expect(warnings).toEqual(isMerged ? [expect.stringContaining("still has properties.dropped")] : []);
});

test("an owner that is no longer declared stays, and no empty update is sent", async () => {
  service.accountIdentities.addGroup("stewards");
  const stack = new DirectStack(service);
  await stack.up(only({ owner: "stewards" }));

  const { writes, warnings } = await stack.up(only({}));

  expect({ writes, warnings }).toEqual({ writes: [], warnings: [expect.stringContaining("keeps owner")] });
});

test("a metastore admin takes a catalog over first, and then edits it", async () => {
  service.catalogs.add({ name: "sales" });

  const result = await new DirectStack(service).up(
    only({ ifExists: "adopt", owner: "deployer@example.com", comment: "ours" }),
  );

  expect(patches(result).slice(-2)).toEqual([{ owner: "deployer@example.com" }, { comment: "ours" }]);
});

test("someone who is not an admin edits before giving a catalog away, and is then told what took the rights", async () => {
  service.accountIdentities.addGroup("stewards");
  const stack = new DirectStack(service);
  await stack.up(only({}));
  service.metastores.get(service.metastoreId).edit({ owner: "stewards" });

  const result = await stack.up(only({ owner: "stewards", comment: "theirs" }));
  const { errors } = await stack.failing.refresh();

  expect(patches(result)).toEqual([{ comment: "theirs" }, { owner: "stewards" }]);
  expect(errors).toEqual([expect.stringMatching(/transfer to its owner, stewards, takes every right[^]*a group that/)]);
});

describe("an isolated catalog", () => {
  const bound = () => Object.keys(service.catalogs.get("sales").bindings).sort();

  test("is made, refreshed and destroyed, as the workspace that deploys is bound first", async () => {
    const parts = { catalog: { isolationMode: "ISOLATED" } };
    const stack = await deployed(service, parts);

    expect(bound()).toEqual([service.workspaceId]);
    await stack.expectQuiet(lake(parts));
    await stack.destroy();
    expect(_.map(service.catalogs.list(), "name")).toEqual(["main"]);
  });

  test("owns its bindings entry by entry, and never unbinds the workspace that deploys", async () => {
    const [ours, theirs] = _.times(2, () => service.addWorkspace().workspaceId);
    const isolated = (...workspaceBindings) => only({ isolationMode: "ISOLATED", workspaceBindings });
    const stack = new DirectStack(service);
    await stack.up(isolated({ workspaceId: ours, readOnly: true }, { workspaceId: service.workspaceId }));
    service.catalogs.get("sales").bind(theirs);
    await stack.expectQuiet(isolated({ workspaceId: ours, readOnly: true }, { workspaceId: service.workspaceId }));

    const { warnings } = await stack.up(isolated());

    expect(bound()).toEqual([theirs, service.workspaceId].sort());
    expect(warnings).toEqual([expect.stringContaining("stays bound to the workspace that deploys")]);
    await stack.expectQuiet(isolated());
  });
});

test("after a lost answer, a namesake that someone else made in that moment is not taken for ours", async () => {
  service.inject({ method: "POST", path: `${API}/catalogs`, fault: "reset" });
  const before = () => service.catalogs.add({ name: "sales" });
  service.inject({ method: "GET", path: `${API}/catalogs/sales`, skip: 1, fault: { before } });
  const stack = new DirectStack(service);

  expect((await stack.failing.up(only({}))).errors).toEqual([
    expect.stringContaining("an object with its name exists"),
  ]);
  expect(stack.state).toEqual([]);
});

test.each([false, true])("a refresh of many schemas shares their list (it omits fields: %s)", async (omits) => {
  service.switches.catalogListsOmitFields = omits;
  const program = (declare) =>
    Promise.all(_.times(30, (n) => declare("Schema", `s${n}`, { catalogName: "main", comment: "ours" })));
  const stack = new DirectStack(service);
  await stack.up(program);

  const { requests } = await stack.expectQuiet(program);

  expect(requests.length).toBeLessThanOrEqual(omits ? 40 : 6);
});

test("a refresh of schemas in many catalogs makes a list for each, and few single reads", async () => {
  const catalogs = _.times(8, (n) => service.catalogs.add({ name: `c${n}`, owner: "deployer@example.com" }).name);
  const stack = new DirectStack(service);
  await stack.up((declare) =>
    Promise.all(_.times(24, (n) => declare("Schema", `s${n}`, { catalogName: catalogs[n % 8] }))),
  );

  const { requests } = await stack.refresh();

  expect(requests.filter(({ path }) => path.includes("/schemas")).length).toBeLessThanOrEqual(2 * 3 + 6 * 2);
});

test.each([
  ["Schema", { catalogName: "main", name: "a.b" }, /name cannot hold a dot/],
  ["Catalog", { name: "my sales" }, /name cannot hold a space/],
  ["Schema", { catalogName: "main", storageRoot: "s3://lake/raw data" }, /storageRoot cannot hold a space/],
  ["Catalog", { providerName: "acme" }, /providerName and shareName together/],
  ["Volume", { catalogName: "a", schemaName: "b", storageLocation: "s3://a" }, /not for a managed volume/],
  ["Volume", { catalogName: "a", schemaName: "b", volumeType: "EXTERNAL" }, /storageLocation is required/],
])("%s %j is refused at preview", async (type, args, message) => {
  const { errors } = await new DirectStack(service).failing.preview((declare) => declare(type, "it", args));

  expect(errors).toEqual([expect.stringMatching(message)]);
});

describe("someone who is not an admin, and lacks a privilege on the catalog", () => {
  const raw = (args: object) => (declare) => declare("Schema", "raw", { catalogName: "theirs", ...args });
  beforeEach(() => {
    service.accountIdentities.addGroup("stewards");
    service.catalogs.add({ name: "theirs" }).grant("deployer@example.com", "USE_CATALOG");
    service.metastores.get(service.metastoreId).edit({ owner: "stewards" });
  });

  test("is told which privilege to ask for", async () => {
    const { errors } = await new DirectStack(service).failing.up(raw({ owner: "stewards" }));

    expect(errors).toEqual([expect.stringContaining("grant CREATE_SCHEMA to the one who deploys")]);
  });

  test("does not give its schema away when the rename that goes with that is refused", async () => {
    service.schemas.add({ catalog_name: "theirs", name: "raw", owner: "deployer@example.com" });
    const stack = new DirectStack(service);
    await stack.up(raw({ ifExists: "adopt" }));

    await stack.failing.up(raw({ name: "bronze", owner: "stewards" }));

    expect(service.schemas.get("theirs.raw").fields.owner).toBe("deployer@example.com");
  });
});

test("a read-only binding of the workspace that deploys is warned of, and a refusal names the way out", async () => {
  const bound = (readOnly: boolean) =>
    only({ isolationMode: "ISOLATED", workspaceBindings: [{ workspaceId: service.workspaceId, readOnly }] });
  const stack = new DirectStack(service);

  expect((await stack.up(bound(true))).warnings).toEqual([expect.stringContaining("is read-only in the workspace")]);
  expect((await stack.failing.destroy()).errors).toEqual([expect.stringContaining("that binding without it first")]);
  await stack.up(bound(false));
  await stack.destroy();
});
