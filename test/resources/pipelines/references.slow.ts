import * as pulumi from "@pulumi/pulumi";
import * as plumbline from "../../../src/index.js";
import { settled } from "../../../src/sdk-internals/outputs.js";

const workspace = { host: "https://example.cloud.databricks.com", workspaceId: "42" };

beforeAll(() =>
  pulumi.runtime.setMocks({
    newResource: ({ name, inputs }) => ({ id: `${name}-id`, state: inputs }),
    call: () => ({}),
  }),
);

function inSales() {
  const catalog = new plumbline.Catalog("sales", { workspace });
  return { catalog, schema: new plumbline.Schema("clean", { catalog }) };
}

test("a schema brings its catalog and its workspace", async () => {
  const { catalog, schema, pipelineId, url } = new plumbline.Pipeline("orders", { schema: inSales().schema });

  expect(await settled(pulumi.output({ catalog, schema, pipelineId, url }))).toEqual({
    catalog: "sales",
    schema: "clean",
    pipelineId: "orders-id",
    url: `${workspace.host}/pipelines/orders-id?o=42`,
  });
});

test("code, policies and pools may be resources", async () => {
  const { libraries, clusters } = new plumbline.Pipeline("classic", {
    libraries: [
      { notebook: { path: new plumbline.Notebook("load", { path: "/etl/load", source: "load.py" }) } },
      { file: { path: new plumbline.WorkspaceFile("clean", { path: "/etl/clean.sql", content: "" }) } },
    ],
    clusters: [
      {
        policy: new plumbline.ClusterPolicy("small", { definition: "{}" }),
        instancePool: new plumbline.InstancePool("workers", { nodeTypeId: "m5d.large" }),
      },
    ],
  });

  expect(await settled(pulumi.output({ libraries, clusters }))).toEqual({
    libraries: [{ notebook: { path: "/etl/load" } }, { file: { path: "/etl/clean.sql" } }],
    clusters: [{ policyId: "small-id", instancePoolId: "workers-id" }],
  });
});

test("an ingestion pipeline takes its gateway, its connection and its destinations as resources", async () => {
  const { catalog, schema } = inSales();
  const connection = new plumbline.ExternalConnection("erp", { connectionType: "SQLSERVER", options: {} });
  const gateway = new plumbline.Pipeline("gateway", {
    gatewayDefinition: { connection, gatewayStorageCatalog: catalog, gatewayStorageSchema: schema },
  });
  const objects = [{ schema: { sourceSchema: "dbo", destinationCatalog: catalog, destinationSchema: schema } }];
  const copy = new plumbline.Pipeline("copy", { ingestionDefinition: { ingestionGateway: gateway, objects } });

  expect(await settled(pulumi.all([gateway.gatewayDefinition, copy.ingestionDefinition]))).toEqual([
    { connectionName: "erp", gatewayStorageCatalog: "sales", gatewayStorageSchema: "clean" },
    {
      ingestionGatewayId: "gateway-id",
      objects: [{ schema: { sourceSchema: "dbo", destinationCatalog: "sales", destinationSchema: "clean" } }],
    },
  ]);
});

test("a file in place of a notebook is refused", () => {
  const path = new plumbline.WorkspaceFile("script", { path: "/etl/script.py", content: "" });
  expect(() => new plumbline.Pipeline("wrong", { libraries: [{ notebook: { path } }] })).toThrow(
    "path takes Notebook, and is given WorkspaceFile",
  );
});
