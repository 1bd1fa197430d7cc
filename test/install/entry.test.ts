import execa from "execa";
import { CHECKOUT } from "../engine/folders.js";

const PRELUDE = `
  import { createRequire } from "node:module";
  import * as pulumi from "@pulumi/pulumi";
  const require = createRequire(import.meta.url);
  const before = new Set(Object.keys(require.cache));
  const all = await import("pulumi-plumbline");
  const loaded = () =>
    Object.keys(require.cache).filter((file) => !before.has(file)).map((file) => file.replaceAll("\\\\", "/"));
  const mock = () =>
    pulumi.runtime.setMocks({
      newResource: ({ name, inputs }) => ({ id: name + "-id", state: inputs }),
      call: ({ token }) => ({ id: token }),
    });
  const valueOf = (output) => new Promise((resolve) => output.apply(resolve));
  const print = (value) => console.log(JSON.stringify(value));`;

/** Runs an ES module against the built package in a fresh process, and gives what it prints. */
async function run(script: string) {
  const { stdout } = await execa(process.execPath, ["--input-type=module", "-e", PRELUDE + script], { cwd: CHECKOUT });
  return JSON.parse(stdout);
}

test("an ES module that imports every name loads no schema and no other package", async () => {
  const files: string[] = await run(`Object.values(all); print(loaded());`);

  expect(files.map((file) => file.slice(CHECKOUT.length))).toEqual(["/dist/index.js", "/dist/lazy-exports.js"]);
});

test("a program that makes a cluster loads no other area", async () => {
  const files: string[] = await run(`await mock(); new all.Cluster("etl", {}); print(loaded());`);

  expect(files.join()).toMatch(/resources.compute.cluster\.js/);
  expect(files.join()).not.toMatch(/resources.(access|account|jobs|spot)/);
});

test("every name loads its code when it is used, and none loads undici or a sign-in library", async () => {
  const { parents, faults, files } = await run(`
    await mock();
    const parents = {}, faults = [];
    for (const [name, each] of Object.entries(require("pulumi-plumbline"))) {
      const isClass = each.prototype instanceof pulumi.CustomResource;
      // With no arguments many are refused, which shows as well as success that the code was found.
      try {
        await (isClass ? new each(name, {}) : each());
      } catch (error) {
        if (!/dist.(resources|lookups|validate)/.test(error.stack) && !pulumi.ResourceError.isInstance(error)) faults.push(error.stack);
      }
      if (isClass) parents[name] = Object.getPrototypeOf(each).name;
    }
    print({ parents, faults, files: loaded() });
    // The SDK would report the registrations that are still pending.
    process.removeAllListeners("exit").exit();`);

  expect(faults).toEqual([]);
  expect(parents).toMatchObject({ Cluster: "Cluster", Job: "Job" });
  expect(Object.values(parents)).toEqual(Object.keys(parents));
  expect(files.join()).toMatch(/node_modules.zod/);
  expect(files.join()).not.toMatch(/node_modules.(undici|google-auth-library|execa)/);
});

test("classes and functions behave as the source's do, before and after they are loaded", async () => {
  const found = await run(`
    const { Cluster, Library, SecretScope, getSparkVersion, getSparkVersionOutput } = all;
    class Small extends Cluster {
      static size = 1;
      label = "small";
      constructor(name) { super(name, { numWorkers: new.target.size }); }
    }
    const early = { name: Cluster.name, isInstance: Cluster.isInstance({}), instanceOf: {} instanceof Cluster };
    await mock();
    const small = new Small("small"), plain = new Cluster("plain", {}), scope = new SecretScope("app");
    const library = new Library("polars", { cluster: small, pypi: { package: "polars" } });
    const kinds = (each) =>
      [Small, Cluster, SecretScope, pulumi.CustomResource].filter((kind) => each instanceof kind).map(({ name }) => name);
    print({
      early,
      late: { name: Cluster.name, isInstance: Cluster.isInstance(plain), isConstructor: plain.constructor === Cluster },
      kinds: [small, plain, scope].map(kinds),
      small: [small.label, await valueOf(small.numWorkers), await valueOf(small.clusterId), await valueOf(small.urn)],
      reference: await valueOf(library.clusterId),
      lookups: [getSparkVersion.name, (await getSparkVersion()).id, await valueOf(getSparkVersionOutput().id)],
      differing: Object.entries(require("pulumi-plumbline")).filter(([name, each]) => all[name] !== each),
    });`);

  expect(found).toEqual({
    early: { name: "Cluster", isInstance: false, instanceOf: false },
    late: { name: "Cluster", isInstance: true, isConstructor: true },
    kinds: [
      ["Small", "Cluster", "CustomResource"],
      ["Cluster", "CustomResource"],
      ["SecretScope", "CustomResource"],
    ],
    small: ["small", 1, "small-id", expect.stringContaining("pulumi-nodejs:dynamic/plumbline:Cluster::small")],
    reference: "small-id",
    lookups: ["getSparkVersion", "plumbline:index:getSparkVersion", "plumbline:index:getSparkVersion"],
    differing: [],
  });
});
