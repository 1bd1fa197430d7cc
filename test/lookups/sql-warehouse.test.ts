import { getSqlWarehouse, getSqlWarehouseOutput } from "../../src/index.js";
import { jdbcUrlOf } from "../../src/resources/warehouses/addresses.js";
import { settled } from "../../src/sdk-internals/outputs.js";
import { emulated } from "../direct/index.js";
import { REPORTS } from "../providers/warehouses/setting.js";

const service = emulated();
const here = () => ({ workspace: { host: service.url, auth: { token: service.token } } });

test("getSqlWarehouse finds a warehouse by its name or its id, on any page, and leaves it stopped", async () => {
  for (let index = 0; index < 100; index++) service.warehouses.add({ ...REPORTS, name: `other-${index}` });
  const { id, stop } = service.warehouses.add({ ...REPORTS, tags: { custom_tags: [{ key: "cost_centre" }] } });
  stop();

  const found = await getSqlWarehouse({ ...here(), name: "reports" });

  expect(found).toEqual({
    id,
    warehouseId: id,
    name: "reports",
    clusterSize: "Small",
    minNumClusters: 1,
    maxNumClusters: 1,
    autoStopMins: 120,
    enablePhoton: true,
    enableServerlessCompute: false,
    warehouseType: "CLASSIC",
    spotInstancePolicy: "COST_OPTIMIZED",
    channel: { name: "CHANNEL_NAME_CURRENT" },
    tags: { cost_centre: "" },
    httpPath: `/sql/1.0/warehouses/${id}`,
    jdbcUrl: expect.stringContaining(`jdbc:databricks://${new URL(service.url).host}/default;`),
    state: "STOPPED",
    numClusters: 0,
    creatorName: "colleague@example.com",
  });
  expect(await settled(getSqlWarehouseOutput({ ...here(), id: Promise.resolve(id) }))).toEqual(found);
  expect(service.writes()).toEqual([]);
});

test("getSqlWarehouse passes over a deleted warehouse that is still listed", async () => {
  const old = service.warehouses.add(REPORTS);
  old.delete();
  const { id } = service.warehouses.add(REPORTS);

  expect(await getSqlWarehouse({ ...here(), name: "reports" })).toMatchObject({ id });
  await expect(getSqlWarehouse({ ...here(), id: old.id })).rejects.toThrow("There is no SQL warehouse of that id");
});

test("getSqlWarehouse needs an id or a name", async () => {
  await expect(getSqlWarehouse(here())).rejects.toThrow("needs one of id or name");
});

test("a JDBC URL names the port", () => {
  expect(jdbcUrlOf("https://acme.cloud.databricks.com", "ab12")).toBe(
    "jdbc:databricks://acme.cloud.databricks.com:443/default;transportMode=http;ssl=1;AuthMech=3;httpPath=/sql/1.0/warehouses/ab12;",
  );
});
