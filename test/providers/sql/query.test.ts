import _ from "lodash";
import { Http } from "../../../src/api/http.js";
import { type Declare, DirectStack, emulated } from "../../direct/index.js";

const PATH = "/api/2.0/sql/queries";
const BASE = { queryText: "SELECT 1", warehouseId: "1234567890abcdef" };
const OWNER = "colleague@example.com";

const service = emulated();
const revenue =
  (args = {}) =>
  (declare: Declare) =>
    declare("Query", "revenue", { ...BASE, ...args });
const bodiesOf = ({ requests }) => _.map(_.filter(requests, "write"), "body");
const held = () => _.map(service.queries.list(), "fields");

async function deployed(args = {}): Promise<DirectStack> {
  const stack = new DirectStack(service);
  await stack.up(revenue(args));
  return stack;
}

test("an update names what changed in its mask, and sends nothing else", async () => {
  const stack = await deployed({ description: "old", catalog: "sales" });

  const result = await stack.up(revenue({ queryText: "SELECT 2", catalog: "sales" }));

  const query = { query_text: "SELECT 2", description: "" };
  expect(bodiesOf(result)).toEqual([
    { query, update_mask: "query_text,description", auto_resolve_display_name: false },
  ]);
});

test("the owner is set straight after the create, which does not take one", async () => {
  const result = await new DirectStack(service).up(revenue({ ownerUserName: OWNER }));

  expect(_.map(bodiesOf(result), "query")).toEqual([
    { display_name: "revenue", query_text: "SELECT 1", warehouse_id: BASE.warehouseId },
    { owner_user_name: OWNER },
  ]);
});

test.each([
  ["ownerUserName", OWNER, { owner_user_name: OWNER }],
  ["runAsMode", "OWNER", { run_as_mode: "OWNER" }],
])("%s stays when it is removed, and preview says so", async (field, value, live) => {
  const stack = await deployed({ [field]: value });

  const { warnings } = await stack.preview(revenue());
  const { writes } = await stack.up(revenue());

  expect({ warnings, writes }).toEqual({ warnings: [expect.stringContaining(`keeps ${field}`)], writes: [] });
  expect(held()).toMatchObject([live]);
  await stack.expectQuiet(revenue());
});

test("removing the last declared tag keeps those of others", async () => {
  const stack = await deployed({ tags: ["ours"] });
  service.queries.get("revenue").edit({ tags: ["theirs", "ours"] });

  await stack.up(revenue());

  expect(held()).toMatchObject([{ tags: ["theirs"] }]);
});

describe.each([false, true])("a query in the trash (which reads as 404: %s)", (trashedQueriesAreMissing) => {
  const trashed = async () => {
    Object.assign(service.switches, { trashedQueriesAreMissing });
    const stack = await deployed();
    service.queries.get("revenue").delete();
    return stack;
  };

  test("is gone, and a refresh makes it again", async () => {
    const { changes } = await (await trashed()).up(revenue(), { refresh: true });

    expect(changes).toEqual({ revenue: "create" });
    expect(held()).toMatchObject([{ display_name: "revenue", lifecycle_state: "ACTIVE" }]);
  });

  test("counts as deleted", async () => {
    const stack = await trashed();

    await stack.destroy();

    expect(stack.state).toEqual([]);
  });
});

test("a refused delete of a query that is still there fails", async () => {
  const stack = await deployed();
  service.inject({ path: /queries\//, write: true, fault: { status: 403 } });

  await stack.failing.destroy();

  expect([stack.state.length, held().length]).toEqual([1, 1]);
});

test("a name that is taken fails the deploy, and is never altered", async () => {
  const stack = await deployed({ parentPath: "/Shared" });
  service.queries.add({ display_name: "costs", query_text: "SELECT 0", parent_path: "/Shared" });

  const { errors } = await stack.failing.up(revenue({ parentPath: "/Shared", displayName: "costs" }));

  expect(errors).toEqual([expect.stringContaining("already exists")]);
  expect(_.map(held(), "display_name")).toEqual(["revenue", "costs"]);
});

test("a namesake in another folder is left alone with createAnother", async () => {
  service.queries.add({ display_name: "revenue", query_text: "SELECT 0", parent_path: "/Shared" });
  const stack = new DirectStack(service);

  const { errors } = await stack.failing.up(revenue());
  await stack.up(revenue({ ifExists: "createAnother" }));

  expect(errors).toEqual([expect.stringContaining('"createAnother"')]);
  expect(_.map(held(), "query_text")).toEqual(["SELECT 0", "SELECT 1"]);
});

test("a query moves to another folder under its name, also where a name is unique in the workspace", async () => {
  Object.assign(service.switches, { queryNamesSpanFolders: true });
  const stack = await deployed();

  const { writes } = await stack.up(revenue({ parentPath: "/Shared" }));

  expect(writes).toEqual([expect.stringMatching(/^DELETE/), `POST ${PATH}`]);
  expect(held()).toMatchObject([{ display_name: "revenue", parent_path: "/Workspace/Shared" }]);
});

test("a parent path is one path with and without its prefix", async () => {
  const stack = await deployed({ parentPath: "/Workspace/Shared" });
  await stack.expectQuiet(revenue({ parentPath: "/Workspace/Shared" }));

  expect(await stack.up(revenue({ parentPath: "/Shared/" }))).toMatchObject({ writes: [] });
});

test("many queries share one list to be made, and a refresh does not trust a list, which lacks the parent", async () => {
  const many = (declare: Declare) =>
    Promise.all(_.times(12, (index) => declare("Query", `q${index}`, { ...BASE, parentPath: "/Shared" })));
  const lists = ({ requests }) => _.filter(requests, { method: "GET", path: PATH }).length;
  const stack = new DirectStack(service);

  expect(lists(await stack.up(many))).toBe(1);
  expect(lists(await stack.expectQuiet(many))).toBe(0);
});

test("creates that all lose their answers list one at a time, as many lists at once risk a ban", async () => {
  const { send } = Http.prototype;
  let [open, most] = [0, 0];
  const spy = jest.spyOn(Http.prototype, "send").mockImplementation(async function (call) {
    const step = call.method === "GET" && call.path === PATH ? 1 : 0;
    most = Math.max(most, (open += step));
    return send.call(this, call).finally(() => (open -= step));
  });
  service.inject({ path: PATH, write: true, times: 12, fault: "lostAnswer" });

  await new DirectStack(service)
    .up((declare) => Promise.all(_.times(12, (index) => declare("Query", `q${index}`, BASE))))
    .finally(() => spy.mockRestore());

  expect([held().length, most]).toEqual([12, 1]);
});

test.each([
  [[{ name: "a" }], "parameters[0] needs one of textValue"],
  [[{ name: "a", textValue: { value: "" }, numericValue: { value: 0 } }], "exclude each other"],
  [[{ name: "a", dateValue: { dateValue: "2026-01-01", dynamicDateValue: "NOW" } }], "exclude each other"],
  [_.times(2, () => ({ name: "a", textValue: { value: "" } })), "parameters[1].name is that of an earlier parameter"],
])("the parameters %j are refused before any call", async (parameters, message) => {
  const { errors, requests } = await new DirectStack(service).failing.up(revenue({ parameters }));

  expect({ errors, requests }).toEqual({ errors: [expect.stringContaining(message)], requests: [] });
});
