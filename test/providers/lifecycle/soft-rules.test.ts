import { z } from "zod";
import { evidentlyMeant, probablyMeant, softFindings, softLimit, toWire } from "../../../src/resources/core/index.js";
import { SMALL_CLUSTER } from "../../contract/subjects/compute.js";
import { DirectStack, emulated } from "../../direct/index.js";

const service = emulated();
const etl = (args: object) => (declare) => declare("Cluster", "etl", { ...SMALL_CLUSTER, ...args });

describe("a word that this version does not know", () => {
  test("passes preview with a warning that names the field", async () => {
    const { changes, warnings } = await new DirectStack(service).preview(etl({ runtimeEngine: "VECTOR" }));

    expect(changes).toEqual({ etl: "create" });
    expect(warnings).toEqual([expect.stringMatching(/has runtimeEngine, which is a word that .* It is sent/)]);
  });

  test.each(["photon", "PHOTN", "PHOTNO", "PHOTON "])(
    "is refused if it is %j, an evident misspelling",
    async (word) => {
      const { errors } = await new DirectStack(service).failing.preview(etl({ runtimeEngine: word }));

      expect(errors).toEqual([
        expect.stringMatching(/runtimeEngine looks misspelt. Did you mean "PHOTON"\? .*allowedW/),
      ]);
    },
  );

  test.each(["PHOTONS", "OTHER, PHOTONS", '["PHOTONS"]'])("is let through by the config %s", async (words) => {
    const stack = new DirectStack(service, { config: { "plumbline:allowedWords": words } });

    expect(await stack.preview(etl({ runtimeEngine: "PHOTONS" }))).toMatchObject({ warnings: [] });
  });

  test("is taken as it is in extra", async () => {
    const { warnings } = await new DirectStack(service).preview(etl({ extra: { runtime_engine: "PHOTONS" } }));

    expect(warnings).toEqual([]);
  });
});

test.each([
  ["gp4", ["gp2", "gp3"]],
  ["ge", ["gt", "gte"]],
  ["CAN_CREATE", ["CAN_READ", "CAN_MANAGE"]],
  ["NoAzureServiceRules", ["AllRules", "NoAzureDatabricksRules"]],
])("%s is not an evident misspelling of %j", (word, known) => {
  expect(evidentlyMeant(word, known)).toBeUndefined();
});

test.each([
  ["num_workers", "numWorkers"],
  ["numWorker", "numWorkers"],
  ["throughput", undefined],
  ["id", undefined],
])("for %s, the suggestion is %s", (given, meant) => {
  expect(probablyMeant(given, ["numWorkers", "sparkConf", "kind"])).toBe(meant);
});

test("a value past a soft limit is a finding, at any depth, and no fault", () => {
  const schema = z.object({ disks: z.array(z.object({ size: softLimit(z.int(), { min: 1, max: 10 }).optional() })) });
  const value = { disks: [{ size: 10 }, { size: 11 }, { size: 0 }] };

  expect(schema.safeParse(value).success).toBe(true);
  expect(softFindings(schema, value)).toEqual([
    { path: ["disks", 1, "size"], value: 11, message: expect.stringContaining("above the documented limit of 10") },
    { path: ["disks", 2, "size"], value: 0, message: expect.stringContaining("below the documented minimum of 1") },
  ]);
});

test.each([
  ["a default", (block) => block.default({})],
  ["a nullable", (block) => block.nullable()],
  ["a union", (block) => z.union([z.string(), z.object({ otherField: z.int() }), block])],
  ["a lazy schema", (block) => z.lazy(() => block)],
])("an object under %s reaches the wire in its spelling", (_name, wrap) => {
  const schema = z.object({ outerField: wrap(z.object({ innerField: z.int().optional() })) });

  expect(toWire(schema, { outerField: { innerField: 0 } })).toEqual({ outer_field: { inner_field: 0 } });
});
