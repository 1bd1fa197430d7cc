import { DirectStack, emulated, type Program, UNKNOWN } from "../../direct/index.js";
import { API, bodiesOf, stackWith } from "./setting.js";

const service = emulated({ metastore: true });
const MANAGED = { storageType: "STORAGE_TYPE_MANAGED" };
const EXTERNAL = { storageType: "STORAGE_TYPE_EXTERNAL", connectionName: "Vault" };
const live = () => service.schemas.get("main.raw").fields.secret_storage;

const raw =
  (secretStorage?: unknown, name = "vault"): Program =>
  async (declare) => {
    const options = { aws_region: "eu-west-1" };
    await declare("ExternalConnection", "vault", { name, connectionType: "AWS_SECRETS_MANAGER", options });
    await declare("Schema", "raw", { catalogName: "main", secretStorage });
  };

test("external storage follows a renamed connection with no write", async () => {
  const stack = await stackWith(service, raw(EXTERNAL));
  await stack.expectQuiet(raw(EXTERNAL));
  const renamed = raw({ ...EXTERNAL, connectionName: "keys" }, "keys");

  expect((await stack.up(renamed)).writes).toEqual([`PATCH ${API}/connections/vault`]);
  expect(live()).toEqual({ storage_type: "STORAGE_TYPE_EXTERNAL", connection_name: "keys" });
  await stack.expectQuiet(renamed);
});

test.each([
  ["no longer declared", undefined, {}, undefined],
  ["declared as managed", MANAGED, { storage_type: "STORAGE_TYPE_MANAGED" }, { storage_type: "STORAGE_TYPE_MANAGED" }],
])("preview says that imported secrets go when the storage is %s", async (_how, storage, sent, shown) => {
  const stack = await stackWith(service, raw(EXTERNAL));
  expect((await stack.preview(raw(storage))).warnings).toEqual([
    expect.stringContaining("no longer shows the secrets"),
  ]);

  expect(bodiesOf(await stack.up(raw(storage)))).toEqual([{ secret_storage: sent }]);
  expect(live()).toEqual(shown);
  await stack.expectQuiet(raw(storage));
});

test("preview tells of no loss while the storage is unknown", async () => {
  const stack = await stackWith(service, raw(EXTERNAL));
  for (const storage of [UNKNOWN, { storageType: UNKNOWN }, { ...EXTERNAL, connectionName: UNKNOWN }])
    expect((await stack.preview(raw(storage))).warnings).toEqual([]);
});

test.each([
  [{ storageType: "STORAGE_TYPE_EXTERNAL" }, "Add connection or connectionName"],
  [{ ...MANAGED, connectionName: "vault" }, "is for external storage"],
])("%j is refused", async (storage, advice) => {
  expect((await new DirectStack(service).failing.preview(raw(storage))).errors).toEqual([
    expect.stringContaining(advice),
  ]);
});
