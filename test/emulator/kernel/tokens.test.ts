import { emulated, MINUTE } from "../client";

const ZONES = "/api/2.1/clusters/list-zones";
const within = (workspaceId) => (workspaceId ? { "x-databricks-workspace-id": workspaceId } : {});

async function signingIn() {
  const { emulator, call, send } = await emulated();
  const signIn = (workspaceId = undefined, client_secret = emulator.clientSecret) =>
    call("/oidc/v1/token", {
      method: "POST",
      headers: within(workspaceId),
      body: new URLSearchParams({ grant_type: "client_credentials", client_id: emulator.clientId, client_secret }),
    });
  const statusWith = async (token, workspaceId = undefined) =>
    (await send(ZONES, { headers: { authorization: token && `Bearer ${token}`, ...within(workspaceId) } })).status;
  return { emulator, signIn, statusWith, accessToken: async (id = undefined) => (await signIn(id)).body.access_token };
}

test("no token gives 401, and that of another emulator 403", async () => {
  const [{ statusWith }, other] = [await signingIn(), await emulated()];
  expect([await statusWith(""), await statusWith(other.emulator.token)]).toEqual([401, 403]);
});

test("an access token needs the right secret and lasts an hour, and asking for one is not a write", async () => {
  const { emulator, signIn, accessToken, statusWith } = await signingIn();
  expect(await signIn(undefined, "wrong")).toMatchObject({ status: 401, body: { error: "invalid_client" } });
  const token = await accessToken();
  emulator.clock.advance(60 * MINUTE - 1);
  expect(await statusWith(token)).toBe(200);
  emulator.clock.advance(1);
  expect([await statusWith(token), await statusWith(emulator.token), emulator.writes()]).toEqual([401, 200, []]);
});

test("the fault expiredToken ends access tokens early, but not the personal one", async () => {
  const { emulator, accessToken, statusWith } = await signingIn();
  const token = await accessToken();
  emulator.inject({ path: ZONES, fault: "expiredToken" });
  expect([await statusWith(token), await statusWith(token)]).toEqual([401, 401]);
  expect([await statusWith(await accessToken()), await statusWith(emulator.token)]).toEqual([200, 200]);
});

test("a workspace's token opens no other, and none opens a workspace that is gone", async () => {
  const { emulator, accessToken, statusWith } = await signingIn();
  const { workspaceId } = emulator.addWorkspace();
  const token = await accessToken(workspaceId);
  expect([
    await statusWith(token, workspaceId),
    await statusWith(token),
    await statusWith(emulator.token, workspaceId),
  ]).toEqual([200, 403, 403]);
  emulator.removeWorkspace(workspaceId);
  expect(await statusWith(token, workspaceId)).toBe(403);
});
