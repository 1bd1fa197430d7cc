import * as pulumi from "@pulumi/pulumi";
import _ from "lodash";
import { Cluster, Library } from "../../src/index.js";
import { lazyOutput } from "../../src/sdk-internals/lazy-outputs.js";
import { eventualValue, settled, sourcesOf } from "../../src/sdk-internals/outputs.js";
import { urnOf } from "../../src/sdk-internals/wire-values.js";

const sdk = jest.requireActual<{ transferProperties: (...args: unknown[]) => unknown }>("@pulumi/pulumi/runtime/rpc");

const ANSWERED = { policyId: "chosen", singleUserName: pulumi.secret("ada") };

const mock = (isPreview) =>
  pulumi.runtime.setMocks(
    { newResource: ({ name, inputs }) => ({ id: name, state: { ...inputs, ...ANSWERED } }), call: () => ({}) },
    "project",
    "stack",
    isPreview,
  );

const factsOf = async (output, resource) => ({
  value: await eventualValue(output, "unknown"),
  isSecret: await pulumi.isSecret(output),
  sources: (await sourcesOf(output)).map((source) => source === resource),
});

afterEach(() => jest.restoreAllMocks());

describe.each([
  ["a deploy", false, undefined],
  ["a preview", true, "unknown"],
])("in %s, the output of an argument that is not declared", (_run, isPreview, absent) => {
  test.each(["before", "after"])("is what the engine answers, when first used %s the answer", async (when) => {
    await mock(isPreview);
    const cluster = new Cluster("etl", { numWorkers: 2 });
    if (when === "after") await settled(cluster.numWorkers);

    const outputs = [cluster.policyId, cluster.singleUserName, cluster.nodeTypeId];
    expect(await Promise.all(outputs.map((output) => factsOf(output, cluster)))).toEqual([
      { value: "chosen", isSecret: false, sources: [true] },
      { value: "ada", isSecret: true, sources: [true] },
      { value: absent, isSecret: false, sources: [true] },
    ]);
  });
});

test("only the declared arguments get their outputs at once, also in a resource that another refers to", async () => {
  await mock(false);
  const transfer = jest.spyOn(sdk, "transferProperties");
  const made = () =>
    transfer.mock.calls.flatMap(([, label, props]) => (label.includes("etl") ? Object.keys(props) : []));
  const cluster = new Cluster("etl", { numWorkers: 2 });
  expect(made()).toEqual(["numWorkers"]);

  await settled(new Library("polars", { cluster, pypi: { package: "polars" } }).urn);
  expect(made()).toEqual(["numWorkers", "workspace"]);
});

test("a transformation may add, change and drop arguments, and make resources of its own", async () => {
  await mock(false);
  let inner;
  const transformation = ({ props, opts }) => {
    inner = new Cluster("inner", { numWorkers: 1 });
    return { props: { nodeTypeId: "i3.xlarge", numWorkers: props.numWorkers + 1, added: undefined }, opts };
  };
  const cluster = new Cluster("etl", { numWorkers: 2, isPinned: true }, { transformations: [transformation] });

  const outputs = [cluster.nodeTypeId, cluster.numWorkers, cluster.isPinned, inner.policyId];
  expect(await settled(pulumi.all(outputs))).toEqual(["i3.xlarge", 3, undefined, "chosen"]);
  expect(pulumi.Output.isInstance(Reflect.get(cluster, "added"))).toBe(true);
});

test("the SDK is left as it was, also when a transformation throws", async () => {
  await mock(false);
  const before = sdk.transferProperties;
  const refuse = () => {
    throw new Error("refused");
  };
  new Cluster("etl", {});
  expect(() => new Cluster("other", {}, { transformations: [refuse] })).toThrow("refused");
  expect(sdk.transferProperties).toBe(before);
});

test("a lazy output is made once, and serves wherever an output does", async () => {
  const make = jest.fn(() => pulumi.output({ name: "etl" }));
  const lazy = lazyOutput(make);
  expect([pulumi.Output.isInstance(lazy), lazy instanceof (pulumi.Output as unknown as typeof Object)]).toEqual([
    true,
    true,
  ]);
  expect(make).not.toHaveBeenCalled();

  const uses = [lazy.name, lazy.apply(({ name }) => name), pulumi.interpolate`${(await lazy).name}`];
  expect(await settled(pulumi.all(uses))).toEqual(["etl", "etl", "etl"]);
  expect(make).toHaveBeenCalledTimes(1);
});

test("arguments that hold an output can be copied deeply, whether or not its argument was declared", async () => {
  await mock(false);
  const cluster = new Cluster("etl", { numWorkers: 2 });
  const copies = _.cloneDeep([cluster.numWorkers, cluster.singleUserName]);

  expect(await Promise.all(copies.map((output) => factsOf(output, cluster)))).toEqual([
    { value: 2, isSecret: false, sources: [true] },
    { value: "ada", isSecret: true, sources: [true] },
  ]);
});

test("a URN is the one that the SDK works out, under any parent", async () => {
  await mock(false);
  const team = new pulumi.ComponentResource("test:index:Team", "team");
  const inner = new pulumi.ComponentResource("test:index:Inner", "inner", {}, { parent: team });
  for (const parent of [undefined, team, team, inner])
    expect(await urnOf("a::b", "x:y:Z", parent)).toBe(await settled(pulumi.createUrn("a::b", "x:y:Z", parent)));
});

// The stack that this makes would be the parent of any later test's resources.
test("a resource that is exported as a stack output shows what was not declared", async () => {
  await mock(false);
  const exported = await pulumi.runtime.runInPulumiStack(async () => ({
    cluster: new Cluster("etl", { numWorkers: 2 }),
  }));
  expect(await settled(pulumi.output(exported))).toMatchObject({ cluster: { numWorkers: 2, policyId: "chosen" } });
  await pulumi.runtime.waitForRPCs();
});
