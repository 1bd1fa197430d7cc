import * as pulumi from "@pulumi/pulumi";
import { Volume, VolumeFile } from "../../../src/index.js";
import { settled } from "../../../src/sdk-internals/outputs.js";

beforeAll(() =>
  pulumi.runtime.setMocks({ newResource: ({ name, inputs }) => ({ id: name, state: inputs }), call: () => ({}) }),
);

test("a volume gives a file its name and its id, and both forms of address give the full path", async () => {
  const volume = new Volume("libs", { catalogName: "sales", schemaName: "raw" });
  const inside = new VolumeFile("inside", { volume, path: "wheels/Etl.whl", content: "" });
  const full = new VolumeFile("full", { path: "dbfs:/Volumes/Sales/raw/libs//Etl.whl", content: "" });

  expect(await settled(pulumi.all([inside.volumeId, inside.volumePath, full.volumePath]))).toEqual([
    "libs",
    "/Volumes/sales/raw/libs/wheels/Etl.whl",
    "/Volumes/sales/raw/libs/Etl.whl",
  ]);
});
