import { emulated, invalid, OK, refused } from "../client";

const PATH = "/api/2.0/sql/queries";
const QUERY = { display_name: "revenue", query_text: "SELECT 1" };
const DAY = 24 * 60 * 60_000;

async function queries(options = {}) {
  const { emulator, call } = await emulated(options);
  const send = (method, path = "", body = undefined) =>
    call(PATH + path, { method, headers: { "content-type": "application/json" }, body: JSON.stringify(body) });
  return { emulator, send };
}

test("a create needs a name and a text, and ignores an owner", async () => {
  const { send } = await queries();

  expect(await send("POST", "", { query: { display_name: "a" } })).toEqual(invalid("query_text"));
  expect((await send("POST", "", { query: { ...QUERY, owner_user_name: "ada" } })).body).toMatchObject({
    ...QUERY,
    owner_user_name: "deployer@example.com",
    lifecycle_state: "ACTIVE",
  });
});

test("a name that is taken is altered, unless the request says not to", async () => {
  const { send } = await queries();
  await send("POST", "", { query: QUERY });

  expect((await send("POST", "", { query: QUERY })).body.display_name).toBe("revenue (1)");
  expect(await send("POST", "", { query: QUERY, auto_resolve_display_name: false })).toEqual(
    refused("RESOURCE_ALREADY_EXISTS"),
  );
});

test("an update changes what its mask names, and nothing else", async () => {
  const { emulator, send } = await queries();
  const { id } = emulator.queries.add({ ...QUERY, description: "old", catalog: "sales" });
  const patch = (update_mask) => send("PATCH", `/${id}`, { query: { description: "new", schema: "raw" }, update_mask });

  expect(await patch(undefined)).toEqual(invalid("update_mask"));
  expect(await patch("parent_path")).toEqual(invalid("parent_path"));
  const { body } = await patch("description,catalog");

  expect([body.query_text, body.description, body.catalog, body.schema]).toEqual([
    "SELECT 1",
    "new",
    undefined,
    undefined,
  ]);
  expect(await send("PATCH", `/${id}`, { query: { run_as_mode: "OWNER" }, update_mask: "run_as_mode" })).toEqual(
    refused("PERMISSION_DENIED", "owner", 403),
  );
});

test("a list is paged, and lacks the parent path", async () => {
  const { emulator, send } = await queries();
  for (const display_name of ["a", "b"]) emulator.queries.add({ ...QUERY, display_name, parent_path: "/Shared" });

  const first = (await send("GET", "?page_size=1")).body;
  const second = (await send("GET", `?${new URLSearchParams({ page_token: first.next_page_token })}`)).body;

  const { parent_path, ...listed } = emulator.queries.get("b").fields;
  expect([first.results.length, second, parent_path]).toEqual([1, { results: [listed] }, "/Workspace/Shared"]);
});

test("a deleted query leaves lists at once, and reads as trashed for 30 days", async () => {
  const { emulator, send } = await queries();
  const { id } = emulator.queries.add(QUERY);

  expect(await send("DELETE", `/${id}`)).toEqual(OK);
  expect(await send("GET")).toEqual(OK);
  expect(await send("DELETE", `/${id}`)).toEqual(refused("PERMISSION_DENIED", "", 403));
  emulator.clock.advance(29 * DAY);
  expect(await send("GET", `/${id}`)).toMatchObject({ status: 200, body: { lifecycle_state: "TRASHED" } });
  emulator.clock.advance(DAY);
  expect(await send("GET", `/${id}`)).toEqual(refused("RESOURCE_DOES_NOT_EXIST", "", 404));
});

test("each workspace has queries of its own", async () => {
  const { emulator } = await queries();
  const other = emulator.addWorkspace();

  other.queries.add(QUERY);

  expect([other.queries.list().length, emulator.queries.list().length]).toEqual([1, 0]);
});
