import { armClient } from "../../../src/api/azure/client";
import { emulated } from "../../emulator/client";
import { ok, reply, serve } from "../server";
import { fakeCommand, runtimeWith, save } from "../setting";
import { callWorkspace, formOf, granted, LIST, signaturesAt } from "./calls";
import { standIn } from "./stand-in";

const DATABRICKS = "2ff814a6-3304-4ab8-85cb-cd0e6f879c1d";
const MANAGEMENT = "https://management.core.windows.net/";
const azureResourceId = "/subscriptions/sub-1/resourceGroups/data/providers/Microsoft.Databricks/workspaces/etl";
const APPLICATION = { ARM_CLIENT_ID: "app", ARM_CLIENT_SECRET: "hush", ARM_TENANT_ID: "tenant" };

describe("a client secret", () => {
  test.each([
    ["public", "azuredatabricks.net", "login.microsoftonline.com", "azure.com", "core.windows.net"],
    ["usgovernment", "databricks.azure.us", "login.microsoftonline.us", "usgovcloudapi.net", "core.usgovcloudapi.net"],
    ["china", "databricks.azure.cn", "login.chinacloudapi.cn", "chinacloudapi.cn", "core.chinacloudapi.cn"],
  ])("in the %s cloud goes to that cloud's Entra", async (ARM_ENVIRONMENT, domain, login, armDomain, core) => {
    const entra = standIn(`https://${login}`, (request) => [200, { access_token: `for ${formOf(request).resource}` }]);
    const [workspace, arm] = [standIn(`https://adb-1.2.${domain}`), standIn(`https://management.${armDomain}`)];

    await callWorkspace(runtimeWith(APPLICATION), { host: workspace.url, azureResourceId });
    await armClient(runtimeWith({ ...APPLICATION, ARM_ENVIRONMENT })).send(LIST);

    expect(entra.requests[0].url).toBe("/tenant/oauth2/token");
    expect(formOf(entra.requests[0])).toMatchObject({ client_id: "app", client_secret: "hush" });
    expect(workspace.requests[0].headers).toMatchObject({
      authorization: `Bearer for ${DATABRICKS}`,
      "x-databricks-azure-sp-management-token": `for https://management.${core}/`,
      "x-databricks-azure-workspace-resource-id": azureResourceId,
    });
    expect(signaturesAt(arm)).toEqual([`Bearer for ${arm.url}/`]);
  });

  test("that is wrong gives Entra's reason and advice", async () => {
    const { emulator } = await emulated();
    await expect(callWorkspace(runtimeWith({ ...emulator.azureEnv, ARM_CLIENT_SECRET: "wrong" }))).rejects.toThrow(
      /AADSTS7000215.*its value, not its id/s,
    );
  });

  test("gets no token for a host outside Azure", async () => {
    const server = await serve();
    const runtime = runtimeWith({ ...APPLICATION, AZURE_AUTHORITY_HOST: server.url });
    await expect(callWorkspace(runtime, { host: server.url })).rejects.toThrow("not known to be in Azure");
    expect(server.connections).toBe(0);
  });

  test("with no tenant names the variable", async () => {
    await expect(armClient(runtimeWith({ ...APPLICATION, ARM_TENANT_ID: "" })).send(LIST)).rejects.toThrow(
      "azure-client-secret, from ARM_CLIENT_ID: ARM_TENANT_ID is not set",
    );
  });
});

describe("an OIDC token signs an application in", () => {
  test.each([
    ["ARM_OIDC_TOKEN", (token) => token],
    ["ARM_OIDC_TOKEN_FILE_PATH", (token) => save("token", token)],
    ["AZURE_FEDERATED_TOKEN_FILE", (token) => save("token", token)],
  ])("from %s", async (name, valueFor) => {
    const { emulator } = await emulated();
    const env = { ...emulator.azureEnv, ARM_CLIENT_SECRET: "", [name]: valueFor(emulator.idToken()) };
    expect((await callWorkspace(runtimeWith(env))).status).toBe(200);
  });

  test("from GitHub, for Entra's audience", async () => {
    const { emulator } = await emulated();
    const issuer = await serve(ok({ value: emulator.idToken() }));
    const job = { ACTIONS_ID_TOKEN_REQUEST_URL: issuer.url, ACTIONS_ID_TOKEN_REQUEST_TOKEN: "job" };
    expect((await callWorkspace(runtimeWith({ ...emulator.azureEnv, ARM_CLIENT_SECRET: "", ...job }))).status).toBe(
      200,
    );
    expect(issuer.requests[0].url).toBe("/?audience=api%3A%2F%2FAzureADTokenExchange");
  });
});

describe("a managed identity", () => {
  async function machine(...answers) {
    const [identity, workspace] = [await serve(...answers), await serve()];
    const env = {
      DATABRICKS_HOST: workspace.url,
      DATABRICKS_CLOUD: "azure",
      ARM_MSI_ENDPOINT: `${identity.url}/token`,
    };
    return { identity, workspace, env };
  }

  test.each([{ ARM_USE_MSI: "true" }, { DATABRICKS_AUTH_TYPE: "azure-msi" }])("is used with %j", async (asked) => {
    const tenMinutesOn = String(Date.parse("2030-01-01T00:10:00Z") / 1000);
    const { identity, workspace, env } = await machine(granted("one", { expires_on: tenMinutesOn }), granted("two"));
    const runtime = runtimeWith({ ...env, ...asked, ARM_CLIENT_ID: "mine" });

    await callWorkspace(runtime);
    runtime.clock.advance(6 * 60_000);
    await callWorkspace(runtime);

    expect(identity.requests[0]).toMatchObject({
      url: `/token?api-version=2018-02-01&resource=${DATABRICKS}&client_id=mine`,
      headers: { metadata: "true" },
    });
    expect(signaturesAt(workspace)).toEqual(["Bearer one", "Bearer two"]);
  });

  test.each([{}, { ARM_USE_MSI: "false" }, { ARM_CLIENT_ID: "mine" }])("is not looked for with %j", async (more) => {
    const { identity, env } = await machine(granted("one"));
    await expect(callWorkspace(runtimeWith({ ...env, ...more }))).rejects.toThrow("Found no credentials");
    expect(identity.connections).toBe(0);
  });

  test("that the machine lacks gives advice", async () => {
    const { env } = await machine(reply(400, { error: "invalid_request", error_description: "Identity not found" }));
    await expect(callWorkspace(runtimeWith({ ...env, ARM_USE_MSI: "1" }))).rejects.toThrow(
      "Identity not found\nCheck that the machine has a managed identity.",
    );
  });

  test("of App Service is asked for at its own endpoint", async () => {
    const { identity, env } = await machine(granted("one"));
    const app = {
      ARM_MSI_ENDPOINT: "",
      IDENTITY_ENDPOINT: identity.url,
      IDENTITY_HEADER: "proof",
      ARM_USE_MSI: "true",
    };
    await callWorkspace(runtimeWith({ ...env, ...app }));
    expect(identity.requests).toMatchObject([
      { url: `/?api-version=2019-08-01&resource=${DATABRICKS}`, headers: { "x-identity-header": "proof" } },
    ]);
  });
});

describe("the Azure CLI", () => {
  const PRINT = `echo '{"accessToken": "for '"$4"'", "expiresOn": "2030-01-03 12:00:00.000000", "tenant": "home"}'`;
  const asked = (resource, ...more) =>
    ["account get-access-token --resource", resource, "--output json", ...more].join(" ");

  test("is asked for both tokens of a workspace, in its subscription", async () => {
    const server = await serve();
    const runs = fakeCommand("az", PRINT);
    const runtime = runtimeWith();

    await callWorkspace(runtime, { host: server.url, azureResourceId });
    await callWorkspace(runtime, { host: server.url, azureResourceId });

    expect(runs()).toEqual([asked(DATABRICKS, "--subscription sub-1"), asked(MANAGEMENT, "--subscription sub-1")]);
    expect(server.requests[1].headers).toMatchObject({
      authorization: `Bearer for ${DATABRICKS}`,
      "x-databricks-azure-sp-management-token": `for ${MANAGEMENT}`,
    });
  });

  test("may lack the management token", async () => {
    const server = await serve();
    fakeCommand("az", `[ "$4" = ${DATABRICKS} ] && ${PRINT}`);
    await callWorkspace(runtimeWith(), { host: server.url, azureResourceId });
    expect(server.requests[0].headers).not.toHaveProperty("x-databricks-azure-sp-management-token");
  });

  test("that refuses --tenant is asked again without, and its token is used only in that tenant", async () => {
    const server = await serve();
    const runs = fakeCommand("az", `[ -z "$7" ] && ${PRINT}`);
    const call = (tenantId) =>
      armClient(runtimeWith({ PLUMBLINE_ARM_URL: server.url, ARM_TENANT_ID: tenantId })).send(LIST);

    await call("HOME");
    await expect(call("other")).rejects.toThrow("Run `az login`.");

    const arm = "https://management.azure.com/";
    expect(runs().slice(0, 2)).toEqual([asked(arm, "--tenant HOME"), asked(arm)]);
    expect(server.requests).toHaveLength(1);
  });

  test("is used for the tenant that a connection names", async () => {
    const server = await serve();
    const runs = fakeCommand("az", PRINT);
    await callWorkspace(runtimeWith({ DATABRICKS_CLOUD: "azure" }), { host: server.url, auth: { tenantId: "guest" } });
    expect(runs()).toEqual([asked(DATABRICKS, "--tenant guest")]);
  });
});
