import { SqlWarehouse } from "../../../src/index.js";
import { emulated } from "../../direct/index.js";
import { newStack } from "../../engine/index.js";

const service = emulated({ clock: "real" });

test("a stopped warehouse is resized and ends stopped, and its addresses stay known in the preview", async () => {
  let known: Record<string, string> = {};
  const program = (clusterSize: string) => () => {
    known = {};
    const { warehouseId, httpPath, jdbcUrl, url } = new SqlWarehouse("reports", { clusterSize, stopAfterCreate: true });
    const outputs = { warehouseId, httpPath, jdbcUrl, url };
    for (const [name, output] of Object.entries(outputs)) output.apply((value) => (known[name] = value));
    return outputs;
  };
  const stack = await newStack(service);
  const { outputs } = await stack.up(program("small"));
  const reports = service.warehouses.get("reports");
  expect(outputs).toEqual({
    warehouseId: reports.id,
    httpPath: `/sql/1.0/warehouses/${reports.id}`,
    jdbcUrl: expect.stringMatching(`^jdbc:databricks://${new URL(service.url).host}/.*/${reports.id};$`),
    url: `${service.url}/sql/warehouses/${reports.id}`,
  });

  const { warnings } = await stack.preview(program("large"));
  expect(warnings).toEqual([expect.stringContaining("restarts if it is running: clusterSize changed")]);
  expect(known).toEqual(outputs);

  await stack.up(program("large"));
  expect(reports).toMatchObject({ state: "STOPPED", fields: { cluster_size: "Large" } });
});
