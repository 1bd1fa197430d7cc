import { DirectStack, emulated } from "../../direct/index.js";
import { addGroups, granting, stackWith } from "./grants-setting.js";

const service = emulated({ metastore: true });
const ADA = "ada@example.com";
const sales = () => service.catalogs.get("sales");
const LEAVES = (privilege: string) => expect.stringContaining(`leaves ${privilege} to the one who deploys (${ADA})`);

/** A stack that Ada deploys. She is not an admin of the metastore, and others own the catalog. */
const asAda = (options?: { mayReadSelf: boolean }) => new DirectStack(service, { env: service.signInAs(ADA, options) });

beforeEach(() => {
  addGroups(service);
  service.addUser(ADA);
  service.catalogs.add({ name: "sales", owner: "others" });
});

test("exclusive spares what the deployer manages the object by, and is then quiet", async () => {
  sales().grant(ADA, "MANAGE", "USE_CATALOG", "SELECT");
  sales().grant("ops", "MANAGE");
  const program = granting({ data: ["SELECT"] }, { exclusive: true });
  const stack = asAda();

  await stack.up(program);

  expect(sales().grants).toEqual({ [ADA]: ["MANAGE", "USE_CATALOG"], data: ["SELECT"] });
  await stack.expectQuiet(program);
});

test("the deployer's own pairs outlast a destroy, as far as it needs them", async () => {
  sales().grant(ADA, "MANAGE");
  const stack = asAda();
  await stack.up(granting({ [ADA]: ["MANAGE", "ALL_PRIVILEGES"] }));

  const { warnings } = await stack.destroy();

  expect(warnings).toEqual([LEAVES("MANAGE"), LEAVES("USE_CATALOG")]);
  expect(sales().grants).toEqual({ [ADA]: ["MANAGE", "USE_CATALOG"] });
});

test("a group through which it manages, unseen, loses MANAGE, and the deployer gets it in the same call", async () => {
  const people = service.accountIdentities;
  people.group("data").addMembers(people.user(ADA));
  people.group("ops").addMembers(people.group("data"));
  sales().grant("ops", "MANAGE");
  const stack = asAda();
  await stack.up(granting({ ops: ["MANAGE"] }));

  const { warnings, writes } = await stack.up(granting({}));

  expect({ warnings, writes: writes.length }).toEqual({ warnings: [LEAVES("MANAGE")], writes: 1 });
  expect(sales().grants).toEqual({ [ADA]: ["MANAGE"] });
  await stack.expectQuiet(granting({}));
});

test.each([
  ["owns the catalog", () => sales().edit({ owner: ADA })],
  ["manages the catalog", () => sales().grant(ADA, "MANAGE")],
])("a deployer that %s keeps nothing on a schema", async (_way, arrange) => {
  arrange();
  const stack = asAda();
  await stack.up(granting({ [ADA]: ["MANAGE"] }, { catalog: undefined, schema: "sales.default" }));

  expect((await stack.destroy()).warnings).toEqual([]);
  expect(service.schemas.get("sales.default").grants).toEqual({});
});

test("the metastore's admin keeps nothing", async () => {
  const stack = await stackWith(service, granting({ "deployer@example.com": ["MANAGE"], ops: ["MANAGE"] }));
  await stack.destroy();
  expect(sales().grants).toEqual({});
});

test("one that may not ask who it is revokes no MANAGE", async () => {
  sales().grant(ADA, "MANAGE");
  const stack = asAda({ mayReadSelf: false });
  await stack.up(granting({ [ADA]: ["MANAGE"] }));

  expect(await stack.failing.destroy()).toMatchObject({ errors: [expect.stringContaining("lock")], writes: [] });
});
