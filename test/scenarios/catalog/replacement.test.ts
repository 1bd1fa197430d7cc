import * as pulumi from "@pulumi/pulumi";
import { Catalog, ExternalLocation, Schema, StorageCredential } from "../../../src/index.js";
import { emulated } from "../../direct/index.js";
import { newStack } from "../../engine/index.js";

const service = emulated({ clock: "real", metastore: true });
const replaceable = { allowReplace: true, forceDestroy: true };

// Before it deletes the location, the engine asks whether an unknown root would replace the catalog, and deletes it if so.
test("replacing a location leaves the catalog whose root is built from its url", async () => {
  const program = () => {
    const credential = new StorageCredential("key", { awsIamRole: { roleArn: "arn:aws:iam::123456789012:role/lake" } });
    const lake = new ExternalLocation("lake", { url: "s3://lake", credential, ...replaceable });
    new Catalog("sales", { storageRoot: pulumi.interpolate`${lake.url}/sales`, ...replaceable });
  };
  const stack = await newStack(service);
  await stack.up(program);
  service.tables.add({ catalog_name: "sales", schema_name: "default", name: "orders" });

  const { changes } = await stack.up(program, { replace: "lake" });

  expect(changes).toEqual({ lake: "replace" });
  expect(service.lostData()).toEqual([]);
});

// The engine marks the schema as deleted before it learns that the catalog stays.
test("after a catalog's replacement is refused, a schema with deletedWith keeps its tables and its id", async () => {
  const program = () => {
    const catalog = new Catalog("sales", { allowReplace: true });
    new Schema("raw", { catalog, ...replaceable }, { deletedWith: catalog });
  };
  const stack = await newStack(service);
  await stack.up(program);
  service.tables.add({ catalog_name: "sales", schema_name: "raw", name: "orders" });
  const { id } = stack.resource("raw");

  await stack.failing.up(program, { replace: "sales" });
  const { writes } = await stack.up(program);

  expect({ writes, id: stack.resource("raw").id, lost: service.lostData() }).toEqual({ writes: [], id, lost: [] });
});
