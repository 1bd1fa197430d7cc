import * as pulumi from "@pulumi/pulumi";
import { Catalog, Grants, Group, Schema, ServicePrincipal, User } from "../../../src/index.js";
import { UNKNOWN } from "../../../src/diff/index.js";
import { grantsDefinition } from "../../../src/resources/catalog/grants.js";
import { resolveReferences } from "../../../src/resources/core/index.js";
import { literalValue } from "../../../src/resources/core/plain-values.js";
import { settled } from "../../../src/sdk-internals/outputs.js";
import { APPLICATION } from "../../providers/access/levels.js";

const workspace = { host: "https://example.cloud.databricks.com", workspaceId: "42" };
const account = { accountId: "acme" };
const privileges = ["SELECT"];

beforeAll(() =>
  pulumi.runtime.setMocks({
    newResource: ({ name, inputs }) => ({
      id: name === "robot" ? `7/${APPLICATION}` : `${name}-id`,
      state: { ...inputs, fullName: `sales.${name}` },
    }),
    call: () => ({}),
  }),
);

test("one argument takes a resource or a name, also inside an output, and the object brings its workspace", async () => {
  const raw = new Schema("raw", { workspace, catalogName: "sales" });
  const principals = [
    new Group("data", { account, displayName: "Data" }),
    pulumi.output(new User("ada", { account, userName: "ada@example.com" })),
    new ServicePrincipal("robot", { account }),
    "account users",
  ];
  const grants = principals.map((principal) => ({ principal, privileges }));

  for (const schema of [raw, pulumi.output(raw)]) {
    const made = new Grants("raw", { schema, grants });
    expect(await settled(pulumi.all([made.workspace, made.schema, made.grants]))).toEqual([
      workspace,
      "sales.raw",
      ["Data", "ada@example.com", APPLICATION, "account users"].map((principal) => ({ principal, privileges })),
    ]);
  }
});

test("beside a plain name, the first principal that has a workspace brings it", async () => {
  const principals = [new Group("data", { account }), new User("ada", { workspace })];
  const made = new Grants("g", {
    catalog: "sales",
    grants: principals.map((principal) => ({ principal, privileges })),
  });
  expect(await settled(made.workspace)).toEqual(workspace);
});

test("a principal whose name is declared plainly is known to other resources before the engine reaches it", () => {
  const principals = [new Group("data", { account }), new ServicePrincipal("robot", { account })];
  const args = { grants: principals.map((principal) => ({ principal })) };
  const inputs = resolveReferences("Grants", args, grantsDefinition.references ?? {}, ["workspace"]);
  expect(literalValue(inputs)).toEqual({ grants: [{ principal: "data" }, { principal: UNKNOWN }] });
});

test("a resource of the wrong type is refused", () => {
  expect(() => new Grants("g", { schema: new Catalog("sales") as never, grants: [] })).toThrow(
    'Grants "g": schema takes Schema, and is given Catalog.',
  );
});

test("a workspace-local group is refused", () => {
  const grants = [{ principal: new Group("local", { workspace }), privileges }];
  expect(() => new Grants("g", { catalog: "sales", grants })).toThrow(/a workspace's Group.* must be an account's/);
});
