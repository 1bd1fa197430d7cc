import _ from "lodash";
import { emulated, invalid, MINUTE, OK, refused } from "../client";

const [CALLER, OFFICE] = ["203.0.113.7", "198.51.100.0/24"];
const list = (label, list_type, ...ip_addresses) => ({ label, list_type, ip_addresses });
const json = (method, body) => ({
  method,
  headers: { "content-type": "application/json" },
  body: JSON.stringify(body),
});
const SHUT_OUT = refused("INVALID_STATE", `Your current IP ${CALLER} will not be allowed`);

test("a new list is enabled whatever is sent, and a patch changes only what it gives", async () => {
  const { call, get, post } = await emulated();
  const made = (await post("ip-access-lists", { ...list("ci", "ALLOW", CALLER), enabled: false })).body.ip_access_list;
  expect(made).toMatchObject({ enabled: true, address_count: 1 });
  const path = `/api/2.0/ip-access-lists/${made.list_id}`;
  expect(await call(path, json("PATCH", { label: "runners" }))).toEqual(OK);
  expect(await call(path, json("PUT", { label: "runners" }))).toEqual(invalid("list_type"));
  expect((await get("ip-access-lists")).body).toEqual({ ip_access_lists: [{ ...made, label: "runners" }] });
});

test("malformed addresses are refused, as is the 1,001st value over all lists", async () => {
  const { emulator, post } = await emulated();
  expect(await post("ip-access-lists", list("bad", "BLOCK", "192.0.2.0/33"))).toEqual(invalid("ip_addresses"));
  emulator.ipLists.add(list("full", "BLOCK", ..._.times(1000, (n) => `198.18.${n >> 8}.${n & 255}`)));
  expect(await post("ip-access-lists", list("ci", "ALLOW", CALLER))).toEqual(refused("QUOTA_EXCEEDED"));
});

test("the guard refuses a create that would shut out the caller, and may sleep only while lists are off", async () => {
  const { emulator, post } = await emulated({ switches: { ipGuardSleepsWhileOff: true } });
  expect((await post("ip-access-lists", list("us", "BLOCK", CALLER))).status).toBe(200);
  emulator.ipLists.get("us").delete();
  emulator.ipLists.setSwitch(true);
  expect(await post("ip-access-lists", list("office", "ALLOW", OFFICE))).toEqual(SHUT_OUT);
  expect(await post("ip-access-lists", list("us", "BLOCK", "203.0.113.0/24"))).toEqual(SHUT_OUT);
});

test("a delete is not guarded, and shuts out the caller beyond repair once it applies", async () => {
  const { emulator, call, get, post } = await emulated({ durations: { ipListsApply: 2 * MINUTE } });
  const { id } = emulator.ipLists.add(list("ci", "ALLOW", CALLER));
  emulator.ipLists.add(list("office", "ALLOW", OFFICE));
  emulator.ipLists.setSwitch(true);

  expect(await call(`/api/2.0/ip-access-lists/${id}`, { method: "DELETE" })).toEqual(OK);
  expect([(await get("token/list")).status, emulator.ipLists.admits()]).toEqual([200, false]);
  emulator.clock.advance(2 * MINUTE);
  const message = `Source IP address: ${CALLER} is blocked by Databricks IP ACL for workspace: ${emulator.workspaceId}`;
  expect(await post("ip-access-lists", list("ci", "ALLOW", CALLER))).toEqual(refused(403, message, 403));

  emulator.setCallerAddress("198.51.100.20");
  expect((await get("token/list")).status).toBe(200);
  expect(() => emulator.setCallerAddress("office")).toThrow("not an IPv4 address");
});

test("switching on is not guarded, and a block list wins over an allow list", async () => {
  const { emulator, get, send } = await emulated();
  emulator.ipLists.add(list("ci", "ALLOW", CALLER));
  emulator.ipLists.add(list("us", "BLOCK", "203.0.113.0/24"));
  const { ok } = await send("/api/2.0/workspace-conf", json("PATCH", { enableIpAccessLists: "true" }));
  expect([ok, (await get("token/list")).status]).toEqual([true, 403]);
  expect([emulator.accountIpLists.admits(), emulator.addWorkspace().ipLists.admits()]).toEqual([true, true]);
});
