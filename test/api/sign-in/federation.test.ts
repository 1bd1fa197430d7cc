import { accountClient } from "../../../src/api/databricks";
import { emulated, MINUTE } from "../../emulator/client";
import { ok, serve } from "../server";
import { runtimeWith, save } from "../setting";
import { callWorkspace, formOf, granted, LIST, signaturesAt } from "./calls";

const github = ({ url }) => ({ ACTIONS_ID_TOKEN_REQUEST_URL: `${url}/id?v=2`, ACTIONS_ID_TOKEN_REQUEST_TOKEN: "job" });
const pipeline = ({ url }) => ({
  SYSTEM_TEAMFOUNDATIONCOLLECTIONURI: `${url}/acme/`,
  SYSTEM_TEAMPROJECTID: "project",
  SYSTEM_HOSTTYPE: "build",
  SYSTEM_PLANID: "plan",
  SYSTEM_JOBID: "job",
  SYSTEM_ACCESSTOKEN: "step",
});

describe.each([
  ["a variable", (token) => ({ DATABRICKS_OIDC_TOKEN: token })],
  ["a variable of another name", (token) => ({ DATABRICKS_OIDC_TOKEN_ENV: "MINE", MINE: token })],
  ["a file", (token) => ({ DATABRICKS_OIDC_TOKEN_FILEPATH: save("token", `\uFEFF${token}\r\n`) })],
  ["GitHub", async (value) => github(await serve(ok({ value })))],
  ["Azure DevOps", async (oidcToken) => pipeline(await serve(ok({ oidcToken })))],
])("an OIDC token from %s", (_source, envFor) => {
  test("is traded for a service principal's token", async () => {
    const { emulator } = await emulated();
    const env = { ...(await envFor(emulator.idToken())), DATABRICKS_CLIENT_ID: emulator.clientId };
    await callWorkspace(runtimeWith(env), { host: emulator.url });
    expect(emulator.requests.slice(-2)).toMatchObject([
      {
        path: `/oidc/accounts/${emulator.accountId}/v1/token`,
        body: { client_id: emulator.clientId, scope: "all-apis" },
      },
      { path: LIST.path, status: 200 },
    ]);
  });

  test("that no policy takes gives advice", async () => {
    const { emulator } = await emulated();
    const env = { ...(await envFor("foreign")), DATABRICKS_CLIENT_ID: emulator.clientId };
    await expect(callWorkspace(runtimeWith(env), { host: emulator.url })).rejects.toThrow(
      /invalid_grant.*\nCheck that a federation policy/,
    );
  });
});

test("a file is read again at each renewal, and no client id means the account's own policy", async () => {
  const server = await serve(granted("access"));
  const runtime = runtimeWith({ DATABRICKS_HOST: server.url, DATABRICKS_OIDC_TOKEN_FILEPATH: "~/token" });
  for (const token of ["first", "second"]) {
    save("token", token);
    await callWorkspace(runtime);
    runtime.clock.advance(60 * MINUTE);
  }
  expect(formOf(server.requests[4])).toEqual({
    grant_type: "urn:ietf:params:oauth:grant-type:token-exchange",
    subject_token: "second",
    subject_token_type: "urn:ietf:params:oauth:token-type:jwt",
    scope: "all-apis",
  });
  expect(signaturesAt(server)).toEqual([undefined, undefined, "Bearer access", undefined, undefined, "Bearer access"]);
});

test("GitHub is asked for the audience of the token endpoint, of the account, or of the setting", async () => {
  const [issuer, { url: host }] = [await serve(ok({ value: "id" })), await serve(granted("access"))];
  const runtime = runtimeWith(github(issuer));

  await callWorkspace(runtime, { host });
  await accountClient(runtime, { host, accountId: "a1" }).send(LIST);
  await callWorkspace(runtime, { host, auth: { audience: "a&b" } });

  expect(issuer.requests.map(({ url }) => url)).toEqual(
    [`${host}/oidc/v1/token`, "a1", "a&b"].map((audience) => `/id?v=2&audience=${encodeURIComponent(audience)}`),
  );
  expect(signaturesAt(issuer)).toEqual(["Bearer job", "Bearer job", "Bearer job"]);
});

test("Azure DevOps is asked for the token of this job", async () => {
  const [issuer, { url: host }] = [await serve(ok({ oidcToken: "id" })), await serve(granted("access"))];
  await callWorkspace(runtimeWith(pipeline(issuer)), { host, auth: { type: "azure-devops-oidc" } });
  expect(issuer.requests).toMatchObject([
    {
      method: "POST",
      url: "/acme/project/_apis/distributedtask/hubs/build/plans/plan/jobs/job/oidctoken?api-version=7.2-preview.1",
      headers: { authorization: "Bearer step" },
    },
  ]);
});

test.each([
  [{ GITHUB_ACTIONS: "true", DATABRICKS_CLIENT_ID: "c" }, "Give it the permission `id-token: write`"],
  [{ GITHUB_ACTIONS: "true" }, "Give it the permission `id-token: write`"],
  [{ SYSTEM_TEAMFOUNDATIONCOLLECTIONURI: "devops.test", DATABRICKS_CLIENT_ID: "c" }, "Add `SYSTEM_ACCESSTOKEN:"],
  [{ DATABRICKS_AUTH_TYPE: "github-oidc" }, "this is not a job of GitHub Actions"],
  [{ DATABRICKS_AUTH_TYPE: "env-oidc" }, "DATABRICKS_OIDC_TOKEN is not set"],
  [{ DATABRICKS_OIDC_TOKEN_ENV: "MINE" }, "MINE is not set"],
  [{ DATABRICKS_OIDC_TOKEN_FILEPATH: "~/none" }, "~/none does not exist"],
  [{ DATABRICKS_OIDC_TOKEN_FILEPATH: "~/" }, "is a folder"],
])("%j is told what is missing", async (env, message) => {
  const server = await serve();
  await expect(callWorkspace(runtimeWith(env), { host: server.url })).rejects.toThrow(message);
  expect(server.connections).toBe(0);
});
