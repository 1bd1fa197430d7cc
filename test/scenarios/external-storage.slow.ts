import * as pulumi from "@pulumi/pulumi";
import { Catalog, Directory, ExternalConnection, ExternalLocation, StorageCredential } from "../../src/index.js";
import { emulated } from "../direct/index.js";
import { newStack } from "../engine/index.js";

const service = emulated({ clock: "real", metastore: true });

test("a renamed credential and connection are followed, and what uses the external id is left alone", async () => {
  const program =
    (name: string, role = "lake") =>
    () => {
      const credential = new StorageCredential("access", {
        name,
        awsIamRole: { roleArn: `arn:aws:iam::123456789012:role/${role}` },
      });
      // It stands in for the role, whose trust policy holds the external id.
      new Directory("trust", { path: pulumi.interpolate`/Shared/${credential.externalId}` });
      new ExternalLocation("lake", { url: "s3://lake", credential });
      const options = pulumi.output({ host: "db", password: "hunter2", api_key: "hunter2-key" });
      const connection = new ExternalConnection("shop", { name, connectionType: "POSTGRESQL", options });
      new Catalog("orders", { connection, options: { database: "shop" } });
    };
  const stack = await newStack(service);
  await stack.up(program("first"));

  expect((await stack.preview(program("second"))).steps).toMatchObject({ access: "update", trust: "same" });
  expect((await stack.preview(program("first", "other"))).steps).toMatchObject({ trust: "update" });
  const { writes } = await stack.up(program("second"));

  expect(writes.sort()).toEqual([
    "PATCH /api/2.1/unity-catalog/connections/first",
    "PATCH /api/2.1/unity-catalog/storage-credentials/first",
  ]);
  expect(stack.stateText()).not.toContain("hunter2");
});
