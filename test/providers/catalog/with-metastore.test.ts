import { DirectStack, emulated, type Program } from "../../direct/index.js";
import { to } from "./grants-setting.js";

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

describe.each([false, true])("a replaced metastore (the workspace is slow to show it: %s)", (lags) => {
  const everyone = (privilege: string) => to({ "account users": [privilege] });
  const withGrants = (metastore: string): Content[] => [
    ["Grants", "on-metastore", { metastore, grants: everyone("CREATE_CATALOG") }],
    ["Grants", "on-main", { catalog: "main", grants: everyone("BROWSE") }],
    ...DATA,
    ["Grants", "on-raw", { schema: "sales.raw", grants: everyone("SELECT") }],
  ];
  beforeEach(() => void (service.switches.metastoreAssignmentLags = lags));

  test("gets back the grants on itself and on what it held, and all is then destroyed", async () => {
    const stack = newStack();
    await stack.up(estate("s3://lake", withGrants));

    await stack.up(estate("s3://other", withGrants));

    expect(service.metastores.get("ireland").grants["account users"]).toContain("CREATE_CATALOG");
    expect(service.catalogs.get("main").grants["account users"]).toContain("BROWSE");
    expect(service.schemas.get("sales.raw").grants).toEqual({ "account users": ["SELECT"] });
    await stack.expectQuiet(estate("s3://other", withGrants));
    await stack.destroy();
    expect(service.metastores.list()).toEqual([]);
  });

  test("lets the resources go that the same deploy removes", async () => {
    const stack = newStack();
    await stack.up(estate("s3://lake", withGrants));

    await stack.up(estate("s3://other", () => []));

    expect(stack.state.map(({ name }) => name)).toEqual(["ireland", "analytics"]);
  });
});
