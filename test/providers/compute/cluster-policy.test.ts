import { DirectStack, emulated, type Program } from "../../direct/index.js";

const service = emulated();
const policy =
  (args: object): Program =>
  (declare) =>
    declare("ClusterPolicy", "policy", args);
const overrides = { autotermination_minutes: { type: "fixed", value: 30 } };

test("a policy of a family is quiet, and is edited without the family's definition", async () => {
  const stack = new DirectStack(service);
  const args = { policyFamilyId: "personal-vm", policyFamilyDefinitionOverrides: overrides };
  await stack.up(policy(args));
  await stack.expectQuiet(policy(args));
  const { requests } = await stack.up(policy({ ...args, description: "For one" }));
  expect(requests.filter(({ write }) => write).map(({ body }) => body)).toEqual([
    expect.not.objectContaining({ definition: expect.anything() }),
  ]);
});

test("a built-in policy is tuned by adoption, and is left as it was by a destroy", async () => {
  const stack = new DirectStack(service);
  const builtIn = service.policy("Personal Compute");
  const { definition } = builtIn.details;
  const program = policy({
    name: builtIn.name,
    policyFamilyId: "personal-vm",
    policyFamilyDefinitionOverrides: overrides,
    ifExists: "adopt",
  });
  await stack.up(program);
  expect(JSON.parse(String(builtIn.details.definition))).toMatchObject(overrides);
  await stack.expectQuiet(program);

  expect((await stack.destroy()).writes).toEqual(["POST /api/2.0/policies/clusters/edit"]);
  expect(builtIn.details.definition).toBe(definition);
});

test.each([
  ["a byte-order mark and CRLF", `\uFEFF${JSON.stringify(overrides, undefined, 2).replaceAll("\n", "\r\n")}\r\n`],
  ["tabs", JSON.stringify(overrides, undefined, "\t")],
])("a definition from a file with %s is the same as the object", async (_how, definition) => {
  const stack = new DirectStack(service);
  await stack.up(policy({ definition }));
  await stack.expectQuiet(policy({ definition: overrides }));
});

test.each([
  [{ definition: "{ nope" }, /definition .*JSON/],
  [{ definition: {}, policyFamilyId: "personal-vm" }, /definition and policyFamilyId, which exclude each other/],
  [{ definition: { num_workers: { type: "fixd", value: 1 } } }, /definition.num_workers.*type.*"fixed"/],
])("%j is refused at preview", async (args, message) => {
  expect((await new DirectStack(service).failing.preview(policy(args))).errors).toEqual([
    expect.stringMatching(message),
  ]);
});
