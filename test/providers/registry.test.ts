import { readdirSync } from "node:fs";
import { join, relative, sep } from "node:path";
import _ from "lodash";
import { handlerOf, TYPE_NAMES } from "../../src/providers/registry.js";

const SOURCE = join(__dirname, "../../src");

/** The folders of resources, less the one that all share. Their providers are in folders of the same names. */
const AREAS = readdirSync(join(SOURCE, "resources"), { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && entry.name !== "core")
  .map(({ name }) => name);

/** The areas whose schemas include parts of another: a job holds clusters, an alert has a job's schedule, and so on. */
const BUILDS_ON: Record<string, string[]> = {
  networking: ["account"],
  pipelines: ["compute", "jobs"],
  jobs: ["compute"],
  sql: ["jobs"],
  "ip-access": ["access"],
  roles: ["access"],
  credentials: ["access"],
  "volume-files": ["catalog"],
  account: ["catalog"],
};

/** The forms of paths, ARNs and ARM ids, which other areas take too. These modules hold no resource type. */
const SHARED_FORMATS =
  /(files.(path|paths|path-claims|folder.manifest)|account.formats|azure.fields|warehouses.reference)\.ts$/;

// These are slow to load, so they are kept while the source is loaded anew.
for (const name of ["@pulumi/pulumi", "undici", "zod"]) {
  const loaded = jest.requireActual(name);
  jest.doMock(name, () => loaded);
}

/** The areas of which a process has loaded a resource or a provider, once it has found these types. */
async function areasLoadedFor(...types: string[]): Promise<string[]> {
  jest.resetModules();
  const registry = await import("../../src/providers/registry.js");
  types.forEach(registry.handlerOf);
  const folders = Object.keys(require.cache)
    .filter((file) => !SHARED_FORMATS.test(file))
    .map((file) => relative(SOURCE, file).split(sep))
    .flatMap(([layer, folder]) => (["resources", "providers"].includes(layer) ? [folder] : []));
  return _.intersection(AREAS, folders);
}

test("the registry itself loads no area", async () => {
  expect(await areasLoadedFor()).toEqual([]);
});

test.each(AREAS)("finding the types of %s loads no other area", async (area) => {
  const exported = await import(join(SOURCE, "resources", area));
  const types = _.intersection(TYPE_NAMES, Object.keys(exported));

  expect(_.difference(await areasLoadedFor(...types), BUILDS_ON[area] ?? [])).toEqual([area]);
});

test.each(["Nothing", "constructor"])("the unknown type %s is an error that says what to do", (type) => {
  expect(() => handlerOf(type)).toThrow(`has no resource ${type}. Upgrade it`);
});
