import { emulated } from "../../emulator/client";
import { ok, reply, serve } from "../server";
import { runtimeWith, saveProfiles } from "../setting";
import { callWorkspace, granted, LIST } from "./calls";

const OAUTH = { DATABRICKS_CLIENT_ID: "id", DATABRICKS_CLIENT_SECRET: "secret" };
const CONFIG = "/.well-known/databricks-config";
const SERVER = "/.well-known/oauth-authorization-server";

/** A host with these documents, each made from its own address, that grants a token to any POST. */
async function hostWith(documents) {
  const server = await serve((response, { method, url }) => {
    const document = documents[url]?.(server.url);
    (method === "POST" ? granted("access") : document || url === LIST.path ? ok(document) : reply(404))(response);
  });
  const posts = () => server.requests.filter(({ method }) => method === "POST").map(({ url }) => url);
  return { host: server.url, posts };
}

test.each([
  ["a secret", ({ clientSecret }) => ({ DATABRICKS_CLIENT_SECRET: clientSecret })],
  ["an OIDC token", (emulator) => ({ DATABRICKS_OIDC_TOKEN: emulator.idToken() })],
])("%s signs in to a unified host where discovery says, which is asked once", async (_what, envOf) => {
  const { emulator } = await emulated({ switches: { tokensOnlyAtDiscoveredEndpoint: true } });
  const runtime = runtimeWith({ DATABRICKS_CLIENT_ID: emulator.clientId, ...envOf(emulator) });

  await callWorkspace(runtime, { host: emulator.url });
  await callWorkspace(runtime, { host: emulator.url, workspaceId: emulator.addWorkspace().workspaceId });

  const oidc = `/oidc/accounts/${emulator.accountId}`;
  const signedCall = [`${oidc}/v1/token`, LIST.path];
  expect(emulator.requests.map(({ path }) => path)).toEqual([CONFIG, oidc + SERVER, ...signedCall, ...signedCall]);
  expect(emulator.requests.slice(0, 2).map(({ headers }) => headers.authorization)).toEqual([undefined, undefined]);
});

test.each([408, 500, 502, 504])("one %i on each call of a sign-in is retried", async (status) => {
  const { emulator } = await emulated({ switches: { tokensOnlyAtDiscoveredEndpoint: true } });
  for (const path of [CONFIG, /authorization-server$/, /token$/]) emulator.inject({ path, fault: { status } });
  expect((await callWorkspace(runtimeWith(emulator.accountEnv))).status).toBe(200);
});

test("GitHub is asked for the audience that a unified host names", async () => {
  const { emulator } = await emulated();
  const issuer = await serve(ok({ value: emulator.idToken() }));
  const env = { ACTIONS_ID_TOKEN_REQUEST_URL: `${issuer.url}/id`, ACTIONS_ID_TOKEN_REQUEST_TOKEN: "job" };
  await callWorkspace(runtimeWith(env), { host: emulator.url });
  expect(issuer.requests).toMatchObject([{ url: `/id?audience=${emulator.accountId}` }]);
});

test.each([
  ["has no discovery", () => ({})],
  ["names another host's discovery", (other) => ({ [CONFIG]: () => ({ oidc_endpoint: `${other}/oidc` }) })],
  [
    "names another host's token endpoint",
    (other) => ({
      [CONFIG]: (own) => ({ oidc_endpoint: `${own}/oidc` }),
      [`/oidc${SERVER}`]: () => ({ token_endpoint: `${other}/oidc/v1/token` }),
    }),
  ],
])("a host that %s gets the secret itself, at the usual endpoint", async (_what, documentsFor) => {
  const other = await serve();
  const { host, posts } = await hostWith(documentsFor(other.url));
  await callWorkspace(runtimeWith(OAUTH), { host });
  expect([posts(), other.connections]).toEqual([["/oidc/v1/token"], 0]);
});

test("a profile's `workspace_id = none` is unset", async () => {
  const server = await serve();
  saveProfiles(`[DEFAULT]\nhost = ${server.url}\ntoken = dapi-1\nworkspace_id = none\n`);
  await callWorkspace(runtimeWith());
  await callWorkspace(runtimeWith(), { host: server.url, workspaceId: "7" });
  const ids = server.requests.map(({ headers }) => headers["x-databricks-workspace-id"]);
  expect(ids).toEqual([undefined, "7"]);
});
