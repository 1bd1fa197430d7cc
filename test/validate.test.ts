import * as pulumi from "@pulumi/pulumi";
import {
  Cluster,
  ClusterPolicy,
  getSparkVersionOutput,
  Group,
  GroupMembers,
  Library,
  Secret,
  SecretScope,
  Token,
  User,
  validate,
} from "../src/index.js";

const workspace = { host: "https://example.cloud.databricks.com" };
const SMALL = {
  workspace,
  sparkVersion: "16.4.x-scala2.12",
  nodeTypeId: "m5d.large",
  numWorkers: 1,
  autoterminationMinutes: 20,
};

beforeEach(() =>
  pulumi.runtime.setMocks({
    newResource: ({ name, inputs }) => ({ id: `${name}-id`, state: inputs }),
    call: () => ({ id: "16.4.x-scala2.12" }),
  }),
);

test("a sound program passes, whatever ids the mocks make up, and its warnings are given", async () => {
  const cluster = new Cluster("etl", {
    ...SMALL,
    sparkVersion: getSparkVersionOutput().id,
    autoterminationMinutes: undefined,
  });
  new Library("polars", { cluster, pypi: { package: "polars" } });
  new GroupMembers("team", {
    group: new Group("team", { workspace }),
    members: [new User("ada@example.com", { workspace })],
  });

  expect(await validate()).toEqual([
    'Cluster "etl" never stops by itself. Set autoterminationMinutes, to 0 if you mean that.',
  ]);
});

test("an output that the mocks leave out is not taken for a missing argument", async () => {
  const { tokenValue } = new Token("ci", { workspace, lifetimeSeconds: 3600 });
  new Secret("ci", { secretScope: new SecretScope("ci", { workspace }), key: "token", stringValue: tokenValue });

  expect(await validate()).toEqual([]);
});

test("every fault is named, in the resources that are asked for", async () => {
  const sound = new Cluster("sound", SMALL);
  new Cluster("brief", { ...SMALL, autoterminationMinutes: pulumi.output(5) });
  new ClusterPolicy("broken", { workspace, definition: "{" });

  await expect(validate()).rejects.toThrow(
    /^Cluster "brief": autoterminationMinutes must be 0, for never, or at least 10.*\nClusterPolicy "broken": definition is not JSON/,
  );
  expect(await validate(sound)).toEqual([]);
});

test.each(["policy", "policyId"])("a cluster is held against a new policy that it is given as %s", async (field) => {
  const policy = new ClusterPolicy("small", { workspace, definition: { num_workers: { type: "fixed", value: 0 } } });

  expect(await validate(new Cluster("etl", { ...SMALL, [field]: field === "policy" ? policy : policy.id }))).toEqual([
    'Cluster "etl" breaks ClusterPolicy "small": numWorkers must be 0 (rule "num_workers"). Change one of the two.',
  ]);
});

test("a resource of another kind is refused", async () => {
  await expect(validate(new pulumi.ComponentResource("acme:index:Team", "data"))).rejects.toThrow(
    "takes resources of pulumi-plumbline",
  );
});
