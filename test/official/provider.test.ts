import * as databricks from "@pulumi/databricks";
import * as pulumi from "@pulumi/pulumi";
import { Cluster } from "../../src/index.js";
import { settled } from "../../src/sdk-internals/outputs.js";

const workspace = { host: "https://example.cloud.databricks.com", workspaceId: "42", auth: { profile: "prod" } };
const registered = new Map<string, pulumi.runtime.MockResourceArgs>();

beforeAll(() =>
  pulumi.runtime.setMocks({
    newResource: (resource) => {
      registered.set(resource.name, resource);
      return { id: `${resource.name}-id`, state: resource.inputs };
    },
    call: () => ({}),
  }),
);

test("a connection configures the official provider, and the two libraries share a component", async () => {
  const { connection } = new Cluster("first", { workspace });
  const provider = new databricks.Provider("official", {
    host: connection.host,
    workspaceId: connection.workspaceId,
    profile: connection.apply(({ auth }) => auth?.profile),
  });
  const parent = new pulumi.ComponentResource("test:index:Team", "team", {}, { providers: [provider] });

  const theirs = new databricks.Catalog("sales", {}, { parent });
  const ours = new Cluster("etl", { workspace: connection }, { parent });
  await settled(pulumi.all([theirs.id, ours.id]));

  expect(registered.get("official")?.inputs).toMatchObject({
    host: workspace.host,
    workspaceId: "42",
    profile: "prod",
  });
  expect(registered.get("sales")?.provider).toContain("pulumi:providers:databricks::official");
  expect(registered.get("etl")).toMatchObject({ provider: "", inputs: { workspace } });
});
