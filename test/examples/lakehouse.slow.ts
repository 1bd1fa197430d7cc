import { join } from "node:path";
import { emulated } from "../direct/index.js";
import { CHECKOUT, newStack } from "../engine/index.js";

const service = emulated({ clock: "real", metastore: true });

test("the lakehouse deploys, is renamed with its data, and is destroyed only once it is empty", async () => {
  const config = {
    accountId: service.accountId,
    roleArn: "arn:aws:iam::123456789012:role/lake",
    bucketName: "acme-lake",
  };
  const env = { ...service.accountEnv, DATABRICKS_HOST: service.url };
  const stack = await newStack(service, { folder: join(CHECKOUT, "examples/lakehouse"), config, env });
  const { outputs, warnings } = await stack.up();
  expect(warnings).toEqual([]);
  expect(outputs).toMatchObject({
    dev: { catalog: "sales_dev", inbox: "/Volumes/sales_dev/bronze/inbox" },
    externalId: expect.any(String),
  });

  service.tables.add({ catalog_name: "sales_prod", schema_name: "gold", name: "revenue" });
  service.schemas.get("sales_prod.gold").grant("data-engineers", "MODIFY");
  await stack.expectQuiet();

  const moved = await stack.failing.preview(undefined, { config: { bucketName: "acme-other" } });
  expect(moved.output).toMatch(/storageRoot changed[^]*allowReplace/);

  const renamed = await stack.up(undefined, { config: { domain: "orders" } });
  expect(renamed.writes.toSorted()).toEqual(
    ["dev", "prod"].map((name) => `PATCH /api/2.1/unity-catalog/catalogs/sales_${name}`),
  );
  expect(renamed.outputs.prod).toEqual({ catalog: "orders_prod", inbox: "/Volumes/orders_prod/bronze/inbox" });
  expect(service.schemas.get("orders_prod.gold").grants).toEqual({
    "data-analysts": ["SELECT", "USE_SCHEMA"],
    "data-engineers": ["MODIFY"],
  });

  expect((await stack.failing.destroy()).output).toMatch(/holds table revenue[^]*forceDestroy/);
  service.tables.get("orders_prod.gold.revenue").delete();
  // A dropped table keeps its location in use until it is purged.
  service.clock.advance(10 * 24 * 3_600_000);
  await stack.destroy();
  expect(service.catalogs.list().map(({ name }) => name)).toEqual(["main"]);
  expect(service.lostData()).toEqual([]);
});
