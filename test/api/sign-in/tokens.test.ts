import { accountClient } from "../../../src/api/databricks";
import { emulated, MINUTE } from "../../emulator/client";
import { ok, reply, serve } from "../server";
import { runtimeWith } from "../setting";
import { callWorkspace, formOf, granted, LIST, noDiscovery, signaturesAt } from "./calls";

const OAUTH = { DATABRICKS_CLIENT_ID: "id:1", DATABRICKS_CLIENT_SECRET: "s/é" };

/** An OAuth client in the emulator, with one clock for both. */
async function signedIn(options = {}) {
  const { emulator } = await emulated(options);
  const clock = { now: () => emulator.clock.now(), sleep: async (time) => emulator.clock.advance(time) };
  const runtime = runtimeWith(emulator.accountEnv, { "plumbline:rateLimit": "1000" }, clock);
  const crowd = (size) => Promise.all(Array.from({ length: size }, () => callWorkspace(runtime)));
  const signIns = () => emulator.requests.filter(({ path }) => path.endsWith("/token")).length;
  const refusals = () => emulator.requests.filter(({ status }) => status !== 200).length;
  return { emulator, crowd, signIns, refusals };
}

test.each([false, true])(
  "200 callers share one token, which a long wait renews once and in time (expires_in as text: %s)",
  async (expiresInIsText) => {
    const { emulator, crowd, signIns, refusals } = await signedIn({ switches: { expiresInIsText } });
    await crowd(200);
    emulator.clock.advance(39 * MINUTE);
    await crowd(1);
    expect(signIns()).toBe(1);

    emulator.clock.advance(2 * MINUTE);
    await crowd(200);
    emulator.clock.advance(30 * MINUTE);
    await crowd(1);

    expect([signIns(), refusals()]).toEqual([2, 0]);
  },
);

test("a token that is refused before its time is renewed once for 200 callers", async () => {
  const { emulator, crowd, signIns, refusals } = await signedIn();
  await crowd(1);
  emulator.inject({ path: LIST.path, fault: "expiredToken" });
  await crowd(200);
  expect([signIns(), refusals()]).toEqual([2, 200]);
});

test("a renewal that fails is borne while the old token is good, and no longer", async () => {
  const { emulator, crowd } = await signedIn();
  await crowd(1);
  emulator.inject({ path: /token$/, times: Infinity, fault: { status: 500 } });
  emulator.clock.advance(50 * MINUTE);
  await crowd(1);
  emulator.clock.advance(9.5 * MINUTE);
  await expect(crowd(1)).rejects.toThrow(/Cannot sign in to .* with oauth-m2m, from DATABRICKS_CLIENT_ID: .* 500/);
});

test("a new token that is refused too ends the call", async () => {
  const server = await serve(noDiscovery, granted("one"), reply(401), noDiscovery, granted("two"), reply(401));
  await expect(callWorkspace(runtimeWith(OAUTH), { host: server.url })).rejects.toThrow("Signed in with oauth-m2m");
  expect(server.requests).toHaveLength(6);
});

test("an OAuth client signs in to an account at the account's own endpoint", async () => {
  const server = await serve(reply(502), granted("one"), ok());
  await accountClient(runtimeWith(OAUTH), { host: server.url, accountId: "a1" }).send(LIST);
  expect(server.requests[1].url).toBe("/oidc/accounts/a1/v1/token");
  expect(formOf(server.requests[1])).toEqual({ grant_type: "client_credentials", scope: "all-apis" });
  expect(signaturesAt(server).slice(1)).toEqual([`Basic ${btoa("id%3A1:s%2F%C3%A9")}`, "Bearer one"]);
});

test("a wrong secret is not retried, and the message names the other cause of that answer", async () => {
  const { emulator } = await emulated();
  await expect(
    callWorkspace(runtimeWith({ ...emulator.accountEnv, DATABRICKS_CLIENT_SECRET: "wrong" })),
  ).rejects.toThrow(/401 invalid_client.*\n.*is a member of this workspace/);
  expect(emulator.requests.filter(({ method }) => method === "POST")).toHaveLength(1);
});

test("a token service's redirect takes the secret nowhere", async () => {
  const other = await serve();
  const server = await serve(reply(307, "", { location: other.url }));
  await expect(callWorkspace(runtimeWith(OAUTH), { host: server.url })).rejects.toThrow("is not followed");
  expect(other.connections).toBe(0);
});
