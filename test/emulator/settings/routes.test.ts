import { emulated, invalid, refused } from "../client";

const json = (method, body) => ({
  method,
  headers: { "content-type": "application/json" },
  body: JSON.stringify(body),
});
const CONF = "/api/2.0/workspace-conf";
const at = (type) => `/api/2.0/settings/types/${type}/names/default`;
const etagIn = ({ body }) => body.etag ?? body.details.find(({ metadata }) => metadata).metadata.etag;
const update = (field_mask, setting) => json("PATCH", { allow_missing: true, field_mask, setting });

test("one bad key or value fails a whole call on the conf", async () => {
  const { emulator, call } = await emulated();
  const patch = (values) => call(CONF, json("PATCH", { enableExportNotebook: "false", ...values }));
  expect(await call(`${CONF}?keys=enableExportNotebook,a`)).toEqual(refused("BAD_REQUEST", 'Invalid keys: ["a"]'));
  expect(await patch({ a: "true" })).toEqual(refused("BAD_REQUEST", 'Invalid keys: ["a"]'));
  expect(await patch({ maxTokenLifetimeDays: "" })).toEqual(refused("BAD_REQUEST", '{"maxTokenLifetimeDays":""}'));
  expect(await patch({ maxTokenLifetimeDays: 90 })).toEqual(invalid("maxTokenLifetimeDays"));
  expect(emulator.conf.all()).toEqual({});
});

test("while tokens are off, a personal token is refused", async () => {
  const { emulator, get } = await emulated();
  emulator.conf.set({ enableTokensConfig: "false" });
  expect(await get("clusters/list")).toEqual(refused("PERMISSION_DENIED", "tokens are disabled", 403));
  emulator.conf.set({ enableTokensConfig: "true" });
  expect(await get("clusters/list")).toMatchObject({ status: 200 });
});

test("a typed setting takes only its current etag, which each refusal carries", async () => {
  const { emulator, call } = await emulated();
  const path = at("disable_legacy_dbfs");
  const write = (etag) =>
    call(path, update("disable_legacy_dbfs.value", { etag, disable_legacy_dbfs: { value: true } }));
  const unset = await write("");
  expect(unset.status).toBe(404);
  const written = await write(etagIn(unset));
  const stale = await write(etagIn(unset));
  expect([written.status, stale.status, etagIn(stale)]).toEqual([200, 409, etagIn(written)]);
  await call(`${path}?etag=${encodeURIComponent(etagIn(written))}`, { method: "DELETE" });
  expect(emulator.settings.get("disable_legacy_dbfs")).toBeUndefined();
});

test("the compliance security profile has no way back, and forces two other settings on", async () => {
  const { emulator, call } = await emulated();
  const path = at("shield_csp_enablement_ws_db");
  emulator.settings.set("shield_csp_enablement_ws_db", { is_enabled: true });
  const off = { etag: etagIn(await call(path)), compliance_security_profile_workspace: { is_enabled: false } };
  expect(await call(path, update("compliance_security_profile_workspace.is_enabled", off))).toEqual(
    invalid("cannot be"),
  );
  expect(await call(path, { method: "DELETE" })).toEqual(refused("ENDPOINT_NOT_FOUND", "", 404));
  expect(emulator.settings.get("shield_esm_enablement_ws_db")).toEqual({ is_enabled: true });
  expect(emulator.settings.get("automatic_cluster_update")).toEqual({ enabled: true });
});
