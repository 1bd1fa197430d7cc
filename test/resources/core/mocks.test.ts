import * as pulumi from "@pulumi/pulumi";
import {
  AccessConnector,
  AzureWorkspace,
  Cluster,
  ClusterPolicy,
  Elastigroup,
  getSparkVersionOutput,
  Library,
} from "../../../src/index.js";
import { loaderOf } from "../../../src/resources/core/index.js";
import { settled } from "../../../src/sdk-internals/outputs.js";
import { GROUP } from "../../providers/spot/groups.js";

const IN_AZURE = { resourceGroupName: "data", location: "westeurope" };
const workspace = { host: "https://example.cloud.databricks.com", workspaceId: "42" };
const registered = new Map<string, pulumi.runtime.MockResourceArgs>();

beforeAll(() =>
  pulumi.runtime.setMocks({
    newResource: (resource) => {
      registered.set(resource.name, resource);
      return { id: `${resource.name}-id`, state: resource.inputs };
    },
    call: ({ token }) => ({ id: `answer to ${token}` }),
  }),
);

test("a program is unit-tested with setMocks, lookups included", async () => {
  const etl = new Cluster("etl", { workspace, sparkVersion: getSparkVersionOutput().id, numWorkers: 0 });
  const library = new Library("polars", { cluster: etl, pypi: { package: "polars" } });

  expect(await settled(pulumi.all([etl.sparkVersion, etl.url, library.clusterId, library.workspace]))).toEqual([
    "answer to plumbline:index:getSparkVersion",
    "https://example.cloud.databricks.com/compute/clusters/etl-id?o=42",
    "etl-id",
    workspace,
  ]);
  expect(registered.get("etl")).toMatchObject({
    type: "pulumi-nodejs:dynamic/plumbline:Cluster",
    inputs: { numWorkers: 0 },
  });
});

test("the line that state keeps names no version and no code of the library", () => {
  expect(loaderOf("Cluster")).toBe(
    'exports.handler=()=>require("module").createRequire(process.cwd()+"/")("pulumi-plumbline/providers").provider("Cluster")',
  );
});

test("a resource that would get an official provider's host by mistake is refused", () => {
  class Official extends pulumi.ProviderResource {}
  const provider = new Official("databricks", "official");
  const parent = new pulumi.ComponentResource("test:index:Team", "team", {}, { providers: [provider] });
  for (const options of [{ provider }, { parent }])
    expect(() => new Cluster("astray", {}, options)).toThrow(/would go to the wrong one. Pass workspace/);
  expect(() => new Cluster("placed", { workspace }, { parent })).not.toThrow();
});

test.each([
  ["spotinst", "accountId", (args, options) => new Elastigroup("workers", { ...GROUP, ...args }, options)],
  ["azure", "subscriptionId", (args, options) => new AccessConnector("access", { ...IN_AZURE, ...args }, options)],
  ["azure-native", "subscriptionId", (args, options) => new AzureWorkspace("main", { ...IN_AZURE, ...args }, options)],
])("a resource that would get the account of a provider of %s by mistake is refused", (name, field, make) => {
  class Foreign extends pulumi.ProviderResource {}
  const provider = new Foreign(name, name);
  const parent = new pulumi.ComponentResource("test:index:Team", name, {}, { providers: [provider] });

  for (const options of [{ provider }, { parent }])
    expect(() => make({}, options)).toThrow(new RegExp(`@pulumi/${name}, .* Pass ${field} instead`));
  // With its place given, the resource goes to the dynamic provider, and not to that plugin.
  expect(make({ [field]: "1" }, { provider }).getProvider(`${name}:index:Resource`)).toBeUndefined();
});

test("a resource of the wrong type is refused in place of an id", () => {
  const policy = new ClusterPolicy("small", { workspace, definition: {} });

  expect(() => new Cluster("pooled", { instancePool: policy as never })).toThrow(
    'Cluster "pooled": instancePool takes InstancePool, and is given ClusterPolicy.',
  );
});

test("a resource and its id cannot both be given", () => {
  const cluster = new Cluster("host", { workspace });
  expect(() => new Library("both", { cluster, clusterId: "other", jar: "a.jar" })).toThrow(
    'Library "both" has both cluster and clusterId. Keep one.',
  );
});

test("making a resource leaves stack traces on, and an error from a transformation tells where it was made", () => {
  const { stackTraceLimit } = Error;
  const failing = () => {
    throw new Error("no tags");
  };

  new Cluster("traced", { workspace });
  expect(Error.stackTraceLimit).toBe(stackTraceLimit);
  expect(() => new Cluster("untagged", { workspace }, { transformations: [failing] })).toThrow(
    expect.objectContaining({ message: "no tags", stack: expect.stringContaining(__filename) }),
  );
  expect(Error.stackTraceLimit).toBe(stackTraceLimit);
});
