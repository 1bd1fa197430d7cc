import { accountClient } from "../../../src/api/databricks";
import { diagnoseSignIn } from "../../../src/api/sign-in/diagnosis";
import { reply, serve } from "../server";
import { failureOf, fakeCommand, home, runtimeWith, saveProfiles } from "../setting";
import { callWorkspace, granted, LIST, signaturesAt } from "./calls";

const OAUTH = { DATABRICKS_CLIENT_ID: "client", DATABRICKS_CLIENT_SECRET: "SECRET-oauth" };
const ARM = { ARM_CLIENT_ID: "app", ARM_CLIENT_SECRET: "SECRET-arm", ARM_TENANT_ID: "tenant" };
const AZURE = "https://adb-1.2.azuredatabricks.net";

const chosen = (runtime, subject = undefined) =>
  diagnoseSignIn(runtime, subject).methods.map(({ type, from }) => (from ? `${type} from ${from}` : type));

test("the connection comes first, then Pulumi config, the environment and the profile", async () => {
  const server = await serve();
  saveProfiles(`[DEFAULT]\nhost = ${server.url}\ntoken = profile`);
  const [env, config] = [{ DATABRICKS_TOKEN: "environment" }, { "databricks:token": "config" }];
  const host = server.url;

  await callWorkspace(runtimeWith(env, config), { host, auth: { token: "connection" } });
  await callWorkspace(runtimeWith(env, config), { host });
  await callWorkspace(runtimeWith(env), { host });
  await callWorkspace(runtimeWith({ DATABRICKS_TOKEN: " " }), { host });

  expect(signaturesAt(server)).toEqual(["Bearer connection", "Bearer config", "Bearer environment", "Bearer profile"]);
});

test("the host comes from the same sources in the same order", () => {
  saveProfiles("[DEFAULT]\nhost = profile.test");
  const env = { DATABRICKS_HOST: "environment.test" };
  expect(diagnoseSignIn(runtimeWith(env, { "databricks:host": "config.test" })).host).toBe("https://config.test");
  expect(diagnoseSignIn(runtimeWith(env)).host).toBe("https://environment.test");
  expect(diagnoseSignIn(runtimeWith()).host).toBe("https://profile.test");
});

test.each([
  ["the connection", {}, {}, { token: "mine" }],
  ["Pulumi config", {}, { "databricks:token": "mine" }, undefined],
  ["the environment", { DATABRICKS_TOKEN: "mine" }, {}, undefined],
])("a token in %s wins over OAuth and ARM_* variables", async (_source, env, config, auth) => {
  const server = await serve();
  const others = { ...OAUTH, ...ARM, DATABRICKS_CLOUD: "azure", AZURE_AUTHORITY_HOST: server.url };
  await callWorkspace(runtimeWith({ ...others, ...env }, config), { host: server.url, auth });
  expect(signaturesAt(server)).toEqual(["Bearer mine"]);
});

test.each([
  [{ ...OAUTH, ...ARM }, "oauth-m2m from DATABRICKS_CLIENT_ID"],
  [ARM, "azure-client-secret from ARM_CLIENT_ID"],
  [
    { AZURE_CLIENT_ID: "a", AZURE_CLIENT_SECRET: "s", AZURE_TENANT_ID: "t" },
    "azure-client-secret from AZURE_CLIENT_ID",
  ],
  [{ ...OAUTH, DATABRICKS_TOKEN: "t", DATABRICKS_AUTH_TYPE: "oauth-m2m" }, "oauth-m2m from DATABRICKS_AUTH_TYPE"],
  [{ ...ARM, DATABRICKS_CONFIG_PROFILE: "me" }, expect.stringMatching(/^pat from token in profile \[me\]/)],
  [{ ...ARM, DATABRICKS_CONFIG_PROFILE: "cli" }, expect.stringMatching(/^databricks-cli from auth_type in profile/)],
])("%j means one method", (env, method) => {
  saveProfiles(`[me]\nhost = ${AZURE}\ntoken = t\n[cli]\nhost = ${AZURE}\nauth_type = databricks-cli`);
  expect(chosen(runtimeWith({ DATABRICKS_HOST: AZURE, ...env }))).toEqual([method]);
});

test("with no credentials, the tools that fit the host are tried in order", () => {
  expect(chosen(runtimeWith({ DATABRICKS_HOST: AZURE }))).toEqual(["databricks-cli", "azure-cli"]);
  expect(chosen(runtimeWith({ DATABRICKS_HOST: "dbc-1.cloud.databricks.com" }))).toEqual(["databricks-cli"]);
  expect(chosen(runtimeWith(), "arm")).toEqual(["azure-cli"]);
});

test.each([[{ type: "oauth-m2m" }], [{ clientId: "other" }], [{ profile: "half" }]])(
  "a connection that names %j gets that identity or none",
  (auth) => {
    saveProfiles(`[half]\nhost = ${AZURE}\nclient_id = half`);
    const env = { DATABRICKS_TOKEN: "t", ...(auth.type ? {} : OAUTH) };
    expect(chosen(runtimeWith(env), { kind: "workspace", host: AZURE, auth })).toEqual([]);
  },
);

test("auth.clientId picks the profile of that client", () => {
  const client = (id) => `[${id}]\nhost = ${AZURE}\nclient_id = ${id}\nclient_secret = s\n`;
  saveProfiles(client("one") + client("two"));
  const target = { kind: "workspace", host: AZURE };
  expect(chosen(runtimeWith(), { ...target, auth: { clientId: "two" } })).toEqual([
    "oauth-m2m from the connection's auth.clientId",
  ]);
  expect(diagnoseSignIn(runtimeWith(), target)).toMatchObject({
    methods: [],
    passedOver: expect.arrayContaining([expect.stringMatching(/^Several profiles of .* fit: one, two\. Name one/)]),
  });
});

describe("a message", () => {
  test("names each source that was tried, and why it was passed over", async () => {
    const server = await serve();
    saveProfiles("[other]\nhost = other.test\ntoken = SECRET-profile");
    fakeCommand("databricks", "echo 'Error: not logged in' >&2; exit 1");
    const config = { "databricks:host": "config.test", "databricks:token": "SECRET-config" };
    const env = {
      DATABRICKS_HOST: server.url,
      DATABRICKS_CLIENT_SECRET: "SECRET-oauth",
      DATABRICKS_USERNAME: "ada",
      ...ARM,
    };

    const { message } = await failureOf(callWorkspace(runtimeWith(env, config), { host: server.url }));

    expect(message.split("\n")).toEqual([
      `Found no credentials for ${server.url}:`,
      "  - the connection has no credentials",
      "  - databricks:token is for https://config.test, and goes nowhere else",
      "  - oauth-m2m, from DATABRICKS_CLIENT_SECRET: DATABRICKS_CLIENT_ID is not set",
      "  - azure-client-secret, from ARM_CLIENT_ID: the host is not known to be in Azure",
      "  - basic, from DATABRICKS_USERNAME: Databricks no longer takes a user name and password",
      `  - ${home(".databrickscfg")} has no profile for this host`,
      `  - databricks-cli: \`databricks\` failed (Error: not logged in). Run \`databricks auth login --host ${server.url}\`.`,
      "Set DATABRICKS_TOKEN, or DATABRICKS_CLIENT_ID and DATABRICKS_CLIENT_SECRET, or run `databricks auth login`.",
    ]);
    expect(server.connections).toBe(0);
  });

  test("names each place where a host was looked for", () => {
    saveProfiles("[dev]\nhost = dev.test");
    expect(diagnoseSignIn(runtimeWith({ DATABRICKS_HOST: "" })).fault.split("\n")).toEqual([
      "No Databricks workspace is given:",
      "  - databricks:host is not set",
      "  - DATABRICKS_HOST is not set",
      `  - ${home(".databrickscfg")} has no default profile, only dev`,
      "Pass `workspace`, set DATABRICKS_HOST, or name a profile in DATABRICKS_CONFIG_PROFILE.",
    ]);
  });

  test("says where a refused token came from", async () => {
    const server = await serve(reply(403, { error_code: 403, message: "Invalid access token: SECRET-token" }));
    await expect(
      callWorkspace(runtimeWith({ DATABRICKS_HOST: server.url, DATABRICKS_TOKEN: "SECRET-token" })),
    ).rejects.toThrow("Invalid access token: [secret]\nSigned in with pat, from DATABRICKS_TOKEN.");
    expect(server.requests).toHaveLength(1);
  });

  const secret = "SECRET +/~1";
  test.each([
    { DATABRICKS_TOKEN: secret },
    { ...OAUTH, DATABRICKS_CLIENT_SECRET: secret },
    { DATABRICKS_OIDC_TOKEN: secret },
    { ...ARM, ARM_CLIENT_SECRET: secret },
    { ARM_CLIENT_ID: "app", ARM_TENANT_ID: "tenant", ARM_OIDC_TOKEN: secret },
    { ACTIONS_ID_TOKEN_REQUEST_TOKEN: secret },
    { DATABRICKS_HOST: "dapiSECRET" },
    { DATABRICKS_HOST: "https://ada:SECRET@etl.test" },
    { DATABRICKS_AUTH_TYPE: secret },
    { DATABRICKS_OIDC_TOKEN_ENV: "eyJ.SECRET.1" },
    { DATABRICKS_OIDC_TOKEN_FILEPATH: "eyJ.SECRET.1" },
    { DATABRICKS_CLOUD: "gcp", GOOGLE_CREDENTIALS: '{"private_key": SECRET' },
  ])("holds no secret of %j, though the service echoes every request", async (env) => {
    const server = await serve((response, request) => reply(401, { message: JSON.stringify(request) })(response));
    const { url } = server;
    const places = { DATABRICKS_HOST: url, AZURE_AUTHORITY_HOST: url, ACTIONS_ID_TOKEN_REQUEST_URL: url };
    const runtime = runtimeWith({ ...places, DATABRICKS_CLOUD: "azure", ...env });

    const { message } = await failureOf((async () => callWorkspace(runtime))());

    const told = (message + JSON.stringify(diagnoseSignIn(runtime))).replaceAll("CLIENT_SECRET", "");
    expect(told).not.toContain("SECRET");
    expect(told).not.toMatch(/Basic \w/);
  });
});

describe("credentials of one host", () => {
  test.each([
    ["the environment's token", (host) => [{ DATABRICKS_HOST: host, DATABRICKS_TOKEN: "t" }]],
    ["a token beside a host in config", (host) => [{ DATABRICKS_TOKEN: "t" }, { "databricks:host": host }]],
    ["the environment's OAuth client", (host) => [{ DATABRICKS_HOST: host, ...OAUTH }]],
    ["the environment's OIDC token", (host) => [{ DATABRICKS_HOST: host, DATABRICKS_OIDC_TOKEN: "t" }]],
    ["the default profile", () => [{}]],
    ["a named profile", () => [{ DATABRICKS_CONFIG_PROFILE: "DEFAULT" }]],
  ])("never go to another: %s", async (_what, settingsFor) => {
    const [own, other] = [await serve(granted("t")), await serve()];
    saveProfiles(`[DEFAULT]\nhost = ${own.url}\ntoken = t`);
    const runtime = runtimeWith(...settingsFor(own.url));

    await callWorkspace(runtime, { host: own.url });
    await expect(callWorkspace(runtime, { host: other.url })).rejects.toThrow("Found no credentials");

    expect(other.connections).toBe(0);
  });

  test("stay with it when a program uses two", async () => {
    const [one, two] = [await serve(), await serve()];
    saveProfiles(`[a]\nhost = ${one.url}\ntoken = first\n[b]\nhost = ${two.url}\ntoken = second`);
    const runtime = runtimeWith();
    await Promise.all([one, two].map(({ url }) => callWorkspace(runtime, { host: url })));
    expect([signaturesAt(one), signaturesAt(two)]).toEqual([["Bearer first"], ["Bearer second"]]);
  });

  test("do not go to another workspace of the same origin, nor to the account", async () => {
    const server = await serve();
    const runtime = runtimeWith({ DATABRICKS_HOST: `${server.url}/?o=1`, DATABRICKS_TOKEN: "dapi-1" });
    await expect(callWorkspace(runtime, { host: server.url, workspaceId: "2" })).rejects.toThrow(
      "DATABRICKS_TOKEN is for workspace 1, and goes nowhere else",
    );
    await expect(accountClient(runtime, { accountId: "a" }).send(LIST)).rejects.toThrow("no account takes it");
    expect(server.connections).toBe(0);
  });

  test("a token in the environment does not go to the default profile's host", () => {
    saveProfiles("[DEFAULT]\nhost = profile.test");
    expect(diagnoseSignIn(runtimeWith({ DATABRICKS_TOKEN: "t" })).fault).toMatch(
      "is not read, since a host or a token",
    );
  });

  test("an account's OAuth client opens its workspaces, and no others", () => {
    const runtime = runtimeWith({
      DATABRICKS_HOST: "accounts.cloud.databricks.com",
      DATABRICKS_ACCOUNT_ID: "a",
      ...OAUTH,
    });
    const at = (host, accountId) => chosen(runtime, { kind: "workspace", host, accountId })[0];
    expect(at("https://dbc-1.cloud.databricks.com", "a")).toBe("oauth-m2m from DATABRICKS_CLIENT_ID");
    expect(at("https://dbc-1.cloud.databricks.com", "b")).toBe("databricks-cli");
    expect(at("https://dbc-1.cloud.databricks.com.test", undefined)).toBe("databricks-cli");
  });

  test("a token that was issued for it is not used for another", async () => {
    const [one, two] = [await serve(granted("first")), await serve(granted("second"))];
    const runtime = runtimeWith(OAUTH);
    await callWorkspace(runtime, { host: one.url });
    await callWorkspace(runtime, { host: two.url });
    expect([signaturesAt(one).at(-1), signaturesAt(two).at(-1)]).toEqual(["Bearer first", "Bearer second"]);
  });
});

test("a diagnosis tells the host, the method and the reasons, and runs nothing", async () => {
  const server = await serve();
  const runs = fakeCommand("databricks", "");
  expect(diagnoseSignIn(runtimeWith({ DATABRICKS_HOST: `${server.url}?o=7` }))).toEqual({
    host: server.url,
    workspaceId: "7",
    methods: [{ type: "databricks-cli" }],
    passedOver: expect.arrayContaining(["Pulumi config has no credentials", "the environment has no credentials"]),
  });
  expect(diagnoseSignIn(runtimeWith(), "account").fault).toMatch("set DATABRICKS_ACCOUNT_ID");
  expect([runs(), server.connections]).toEqual([[], 0]);
});
