import { DirectStack, emulated, type Program } from "../../direct/index.js";

const service = emulated();
const newStack = () => new DirectStack(service, { env: service.accountEnv });

type Content = readonly [type: string, name: string, args: object];

/** A metastore, its assignment, and then each of the contents in turn. */
const estate =
  (storageRoot: string, contents: (metastoreId: string) => Content[]): Program =>
  async (declare) => {
    const { url: host, workspaceId } = service;
    const args = { region: "eu-west-1", storageRoot, allowReplace: true, forceDestroy: true };
    const metastoreId = (await declare("Metastore", "ireland", args)).id;
    await declare("MetastoreAssignment", "analytics", { workspaceId, metastoreId });
    for (const [type, name, more] of contents(metastoreId))
      await declare(type, name, { workspace: { host, workspaceId }, ...more });
  };

const DATA: Content[] = [
  ["Catalog", "sales", {}],
  ["Schema", "raw", { catalogName: "sales" }],
];

test("what is made after the workspace has changed metastores is stored as in the new one, also after a refresh", async () => {
  const stack = newStack();
  await stack.up(estate("s3://lake", () => DATA));
  const program = estate("s3://other", () => DATA);

  await stack.up(program, { refresh: true });

  expect(stack.resource("raw").outputs.metastoreId).toBe(stack.resource("ireland").id);
  await stack.expectQuiet(program);
});
