import * as pulumi from "@pulumi/pulumi";
import { Catalog, Grants, Schema, Volume } from "../../../src/index.js";
import { settled } from "../../../src/sdk-internals/outputs.js";

beforeAll(() =>
  pulumi.runtime.setMocks({ newResource: ({ name, inputs }) => ({ id: name, state: inputs }), call: () => ({}) }),
);

test("under setMocks, default names, full names and a volume's path are those of a deploy", async () => {
  const catalog = new Catalog("sales");
  const schema = new Schema("first", { catalog, name: pulumi.output("Raw") });
  const volume = new Volume("inbox", { schema });
  const grants = new Grants("raw", { schema, grants: [] });

  expect(await settled(pulumi.all([catalog.name, volume.fullName, volume.volumePath, grants.schema]))).toEqual([
    "sales",
    "sales.raw.inbox",
    "/Volumes/sales/raw/inbox",
    "sales.raw",
  ]);
});
