import { emulated, invalid, MINUTE, OK, refused } from "../client";

const REPORTS = { name: "reports", cluster_size: "Small", max_num_clusters: 1 };

async function withWarehouse(fields = {}) {
  const client = await emulated();
  const path = `sql/warehouses/${(await client.post("sql/warehouses", { ...REPORTS, ...fields })).body.id}`;
  client.settle();
  return { ...client, path, read: async () => (await client.get(path)).body };
}

test("a create is refused for what the service refuses", async () => {
  const { post } = await withWarehouse();
  const create = (fields) => post("sql/warehouses", { ...REPORTS, name: "new", ...fields });

  expect(await create({ max_num_clusters: undefined })).toEqual(invalid("0 is not a valid value for max_num_clusters"));
  expect(await create({ cluster_size: "small" })).toEqual(invalid("cluster_size"));
  expect(await create({ auto_stop_mins: 5 })).toEqual(invalid("auto_stop_mins"));
  expect(await create({ enable_serverless_compute: true, warehouse_type: "CLASSIC" })).toEqual(
    invalid("only available"),
  );
  expect(await create({ name: "reports" })).toEqual(refused("RESOURCE_ALREADY_EXISTS", "`reports` already exists"));
});

test("an idle warehouse stops, and an edit of its idle time starts it", async () => {
  const { emulator, post, path, read } = await withWarehouse({ auto_stop_mins: 10 });
  expect(await read()).toMatchObject({ state: "RUNNING", num_clusters: 1 });
  emulator.clock.advance(10 * MINUTE);
  expect(await read()).toMatchObject({ state: "STOPPED", num_clusters: 0 });

  expect(await post(`${path}/edit`, { auto_stop_mins: 0 })).toEqual(OK);
  expect(await read()).toMatchObject({ state: "STARTING" });
  emulator.clock.advance(1_000 * MINUTE);
  expect(emulator.warehouses.get("reports")).toMatchObject({ state: "RUNNING", starts: 1, restarts: 0 });
});

test("an edit is validated together with the fields that it leaves out", async () => {
  const { post, path } = await withWarehouse();
  expect(await post(`${path}/edit`, { enable_serverless_compute: true })).toEqual(invalid("only available for PRO"));
});

test("a deleted warehouse still reads and lists, and takes no write", async () => {
  const { call, get, post, settle, path, read } = await withWarehouse();
  expect(await call(`/api/2.0/${path}`, { method: "DELETE" })).toEqual(OK);
  expect(await read()).toMatchObject({ state: "DELETING" });
  settle();
  expect((await get("sql/warehouses")).body.warehouses).toMatchObject([{ state: "DELETED" }]);
  expect(await post(`${path}/start`, {})).toEqual(refused("INVALID_STATE"));
});
