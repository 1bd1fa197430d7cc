import _ from "lodash";
import { z } from "zod";
import { inPlace, type JsonObject, replace } from "../../src/diff/index.js";
import type { AnyHandler } from "../../src/providers/handler.js";
import { handlerOf, TYPE_NAMES } from "../../src/providers/registry.js";
import { faultsOf, misspeltIn } from "./definition-faults.js";
import { playsOf } from "./field-changes.js";
import { allSubjects } from "./subjects.js";

test.each(TYPE_NAMES)("the definition of %s agrees with its schema and its handler", async (type) => {
  const samples = _.filter(await allSubjects(), { type }).flatMap((subject) => [
    subject.args,
    ...playsOf(subject).map((play) => ({ ...subject.args, ...play.from, ...play.with, [play.field]: play.to })),
  ]);
  const known = samples.map((args) => _.mapValues(args, (value) => (_.isFunction(value) ? "1" : value)) as JsonObject);
  expect(faultsOf(handlerOf(type), known)).toEqual([]);
});

describe("a fault in a definition is found", () => {
  const job = handlerOf("Job");
  const { rules, schema } = job.definition;
  const broken = (parts: object): AnyHandler => ({ ...job, definition: { ...job.definition, ...parts } });
  const ambiguous = z.union([z.object({ innerField: z.string() }), z.record(z.string(), z.string())]);

  // prettier-ignore
  test.each([
    ['rules has "tasks.retries"', { rules: { ...rules, "tasks.retries": inPlace() } }],
    ['rules has "name.*"', { rulesFor: () => ({ "name.*": inPlace() }) }],
    ["name has no rule", { rules: _.omit(rules, "name") }],
    ['secrets has "tasks.newCluster.dockerImage"', { secrets: ["tasks.newCluster.dockerImage"] }],
    ['references has "tasks.*.clusterId"', { references: { "tasks.*.clusterId": { to: { Cluster: "id" } } } }],
    ["names Clutter", { references: { name: { to: { Clutter: "id" } } } }],
    ["takes name from Cluster", { references: { name: { to: { Cluster: "name" } } } }],
    ['identity has "title"', { identity: ["title"] }],
    ["name is both an output and an argument", { outputs: ["name"] }],
    ["tags.innerField does not reach the wire", { schema: (schema as z.ZodObject).extend({ tags: ambiguous }) }],
  ])("%s", (fault, parts) => {
    expect(faultsOf(broken(parts))).toEqual([expect.stringContaining(fault)]);
  });

  test("a field that changes in place with no update", () => {
    const fixed = broken({ rules: { ..._.mapValues(rules, () => replace("fixed")), name: inPlace() } });
    expect(faultsOf({ ...fixed, update: undefined })).toEqual([expect.stringMatching(/^name changes in place/)]);
  });
});

describe("an object reaches the wire in the API's spelling, and comes back", () => {
  const block = z.object({
    innerField: z.object({ deepField: z.string() }),
    ownTags: z.record(z.string(), z.string()),
  });
  const other = z.object({ otherField: z.string(), innerField: z.object({ rivalField: z.string() }) });

  test.each(
    Object.entries({
      "a default": block.default({ innerField: { deepField: "" }, ownTags: {} }),
      "a nullable": block.nullable().optional(),
      "a lazy schema": z.lazy(() => block),
      "a transform": block.transform(_.identity),
      "a preprocess": z.preprocess(_.identity, block),
      "a union with text": z.union([z.string(), block]),
      "a union of objects": z.union([block, other.nullable()]),
      "a union with a list": z.union([block, z.array(other)]),
      "a union of lists": z.union([z.array(z.string()), z.array(block), z.array(other)]),
      "a union of maps": z.union([z.record(z.string(), block), z.record(z.string(), other)]),
    }),
  )("under %s", (_kind, outerField) => {
    expect(misspeltIn(z.object({ outerField }))).toEqual([]);
  });
});
