import { emulated, invalid, OK, refused } from "../../client.js";

const scope = "etl";

async function withScope(options = {}) {
  const client = await emulated(options);
  await client.post("secrets/scopes/create", { scope });
  return client;
}

test("a put overwrites in silence, and only its time shows", async () => {
  const { emulator, get, post } = await withScope();
  const put = async (string_value) => {
    expect(await post("secrets/put", { scope, key: "a", string_value })).toEqual(OK);
    return (await get("secrets/list", { scope })).body.secrets[0].last_updated_timestamp;
  };
  expect(await put("one")).toBeLessThan(await put("two"));
  expect(emulator.secretScope(scope).secrets).toEqual({ a: "two" });
  expect(await get("secrets/get", { scope, key: "a" })).toEqual(refused("BAD_REQUEST"));
});

test("what breaks a rule is refused", async () => {
  const { post } = await withScope({ cloud: "azure" });
  const vault = { scope_backend_type: "AZURE_KEYVAULT", backend_azure_keyvault: { resource_id: "r", dns_name: "d" } };
  expect(await post("secrets/scopes/create", { scope: "ETL" })).toEqual(refused("RESOURCE_ALREADY_EXISTS"));
  expect(await post("secrets/scopes/create", { scope: "vault", ...vault })).toEqual(invalid("userAADToken"));
  expect(await post("secrets/put", { scope, key: "a" })).toEqual(invalid("one of"));
  expect(await post("secrets/put", { scope, key: "a", string_value: "x".repeat(131_073) })).toEqual(invalid("128 KB"));
  expect(await post("secrets/delete", { scope, key: "a" })).toEqual(refused("RESOURCE_DOES_NOT_EXIST", "", 404));
});

test("with secretAclWritesLost, a write right after another succeeds and does nothing", async () => {
  const { emulator, get, post } = await withScope({ switches: { secretAclWritesLost: true } });
  const grant = (permission) => post("secrets/acls/put", { scope, principal: "users", permission });
  expect([await grant("READ"), await grant("WRITE")]).toEqual([OK, OK]);
  expect((await get("secrets/acls/list", { scope })).body.items).toEqual([
    { principal: "deployer@example.com", permission: "MANAGE" },
    { principal: "users", permission: "READ" },
  ]);
  emulator.clock.advance(emulator.durations.secretAclSettle);
  await grant("WRITE");
  expect(emulator.secretScope(scope).acls.users).toBe("WRITE");
});
