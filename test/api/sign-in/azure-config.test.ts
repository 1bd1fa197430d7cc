import { armClient } from "../../../src/api/azure/client";
import { Runtime } from "../../../src/api/runtime";
import { diagnoseSignIn } from "../../../src/api/sign-in/diagnosis";
import { serve } from "../server";
import { failureOf, fakeCommand, home, instantClock, save } from "../setting";
import { callWorkspace, formOf, granted, LIST, signaturesAt } from "./calls";

const prefixed = (prefix, values) =>
  Object.fromEntries(Object.entries(values).map(([key, value]) => [`${prefix}:${key}`, value]));
const native = (values) => prefixed("azure-native", values);
const classic = (values) => prefixed("azure", values);

const A = { clientId: "a", clientSecret: "secret of a", tenantId: "tenant-a" };
const B = { ARM_CLIENT_ID: "b", ARM_CLIENT_SECRET: "secret of b", ARM_TENANT_ID: "tenant-b" };
const [AS_A, AS_B] = ["tenant-a a secret of a", "tenant-b b secret of b"];

async function setting(env, config) {
  const [entra, service] = [await serve(granted("entra")), await serve()];
  const warnings = [];
  const addresses = { AZURE_AUTHORITY_HOST: entra.url, PLUMBLINE_ARM_URL: service.url, DATABRICKS_HOST: service.url };
  const runtime = new Runtime({
    env: { HOME: home(), PATH: home("bin"), DATABRICKS_CLOUD: "azure", ...addresses, ...env },
    config: (key) => config[key],
    clock: instantClock(),
    warn: (text) => warnings.push(text),
  });
  /** The tenant, client and proof that Entra was shown, or else the token that the service was. */
  const identity = () => {
    const [request] = entra.requests;
    if (!request) return signaturesAt(service)[0];
    const { client_id, client_secret, client_assertion } = formOf(request);
    return `${request.url.split("/")[1]} ${client_id} ${client_secret ?? client_assertion}`;
  };
  return { runtime, warnings, identity };
}

const azLogin = () => fakeCommand("az", `echo '{"accessToken":"az","expiresOn":"2031-01-01 00:00:00"}'`);
const { clientSecret, ...idsOfA } = A;

const SDK = { AZURE_CLIENT_ID: "b", AZURE_CLIENT_SECRET: "secret of b", AZURE_TENANT_ID: "tenant-b" };
const DEV = { DATABRICKS_CONFIG_PROFILE: "dev" };
const PROFILE_OF_B = "azure_client_id=b\nazure_client_secret=secret of b\nazure_tenant_id=tenant-b\n";
const azExpired = () => fakeCommand("az", "echo 'ERROR: token expired' >&2; exit 1");

describe("Resource Manager", () => {
  test.each([
    ["azure-native:clientId", B, native(A)],
    ["azure-native:clientId", B, native({ ...idsOfA, oidcToken: "jwt" })],
    ["azure-native:clientId", DEV, native(A)],
    ["azure-native:clientId", {}, { ...native(A), "databricks:profile": "dev" }],
    ["azure-native:tenantId", SDK, native({ tenantId: "tenant-a" })],
    ["azure:tenantId", B, classic({ tenantId: "tenant-a" })],
    ["azure:clientSecret", B, classic({ clientSecret })],
    ["azure:useMsi", B, classic({ useMsi: "true" })],
  ])("warns of %s, and keeps the identity of %j", async (key, env, config) => {
    save(".databrickscfg", `[dev]\n${PROFILE_OF_B}`);
    const { runtime, identity, warnings } = await setting(env, config);
    await armClient(runtime).send(LIST);
    const words = new RegExp(`as client b of tenant tenant-b .* though ${key} is for another .* auth.clientId`);
    expect([identity(), warnings]).toEqual([AS_B, [expect.stringMatching(words)]]);
    expect(warnings[0]).not.toContain("secret of");
  });

  test.each([
    ["the config agrees", native({ clientId: "B", tenantId: "tenant-b" }), undefined, AS_B],
    ["the subscription is another provider's", { ...native({ subscriptionId: "s" }), ...classic(A) }, undefined, AS_B],
    ["auth names the environment's client", native(A), { clientId: "b" }, AS_B],
    ["auth names the config's client", native(A), { clientId: "a" }, AS_A],
  ])("gives no warning if %s", async (_what, config, auth, expected) => {
    const { runtime, identity, warnings } = await setting(B, config);
    await armClient(runtime, auth).send(LIST);
    expect([identity(), warnings]).toEqual([expected, []]);
  });

  test.each([
    ["auth_type=azure-cli", "Bearer az"],
    ["auth_type=azure-client-secret", undefined],
    ["token=dapi1", AS_A],
  ])("with %s in a named profile signs in as %s", async (line, expected) => {
    azLogin();
    save(".databrickscfg", `[dev]\n${line}\n`);
    const { runtime, identity } = await setting(DEV, native(A));
    await Promise.allSettled([armClient(runtime).send(LIST)]);
    expect(identity()).toBe(expected);
  });

  test.each([
    ["azure-native", {}, native(A), AS_A],
    ["azure", {}, classic(A), AS_A],
    ["azure-native before azure", {}, { ...native(A), ...classic({ ...A, clientId: "c" }) }, AS_A],
    ["config before a client that has no secret", { ARM_CLIENT_ID: "b" }, native(A), AS_A],
    [
      "the provider that gives the subscription",
      {},
      { ...native({ ...A, clientId: "c" }), ...classic({ ...A, subscriptionId: "s" }) },
      AS_A,
    ],
    ["no client of the other provider", {}, { ...native({ subscriptionId: "s" }), ...classic(A) }, "Bearer az"],
    ["ids in config and the secret in the environment", { ARM_CLIENT_SECRET: clientSecret }, native(idsOfA), AS_A],
    [
      "ids in the environment and the secret in config",
      { ARM_CLIENT_ID: "a", ARM_TENANT_ID: "tenant-a" },
      native({ clientSecret }),
      AS_A,
    ],
    ["the tenant alone in config", { ...B, ARM_TENANT_ID: "" }, native({ tenantId: "tenant-b" }), AS_B],
    [
      "an OIDC token in config",
      { ...B, ARM_CLIENT_SECRET: "" },
      native({ ...idsOfA, useOidc: "true", oidcToken: "jwt" }),
      "tenant-a a jwt",
    ],
    [
      "useOidc and a token in the environment",
      { ARM_OIDC_TOKEN: "jwt" },
      native({ ...idsOfA, useOidc: "true" }),
      "tenant-a a jwt",
    ],
    ["no other client's secret for an id in config", B, native(idsOfA), AS_B],
    [
      "no other client's OIDC token for it",
      { ...B, ARM_CLIENT_SECRET: "", ARM_OIDC_TOKEN: "jwt" },
      native(idsOfA),
      "tenant-b b jwt",
    ],
    ["no other client's id for a secret in config", B, native({ clientSecret }), AS_B],
    ["no secret of the other provider", {}, { ...native(idsOfA), ...classic({ clientSecret: "other" }) }, "Bearer az"],
    ["no stray secret of the Databricks config", {}, { ...native(A), "databricks:azureClientSecret": "other" }, AS_A],
    [
      "the Databricks config first",
      { ...B, ARM_CLIENT_ID: "" },
      { ...native(A), "databricks:azureClientId": "b" },
      AS_B,
    ],
  ])("takes %s", async (_what, env, config, expected) => {
    azLogin();
    const { runtime, identity } = await setting(env, config);
    await armClient(runtime).send(LIST);
    expect(identity()).toBe(expected);
  });

  test("takes an OIDC token's file, and a connection's client, from config", async () => {
    const { runtime, identity } = await setting({}, classic({ ...idsOfA, oidcTokenFilePath: save("token", "jwt") }));
    await armClient(runtime, { clientId: "a" }).send(LIST);
    expect(identity()).toBe("tenant-a a jwt");
  });

  test("never gives a connection's client the secret of the one in config", async () => {
    const { runtime, identity } = await setting({}, native(A));
    await expect(armClient(runtime, { clientId: "c" }).send(LIST)).rejects.toThrow("Found no credentials");
    expect(identity()).toBeUndefined();
  });

  test("takes a managed identity from config", async () => {
    const machine = await serve(granted("machine"));
    const config = classic({ useMsi: "true", clientId: "a" });
    const { runtime, identity } = await setting({ ...B, ARM_CLIENT_SECRET: "", ARM_MSI_ENDPOINT: machine.url }, config);
    await armClient(runtime).send(LIST);
    expect([identity(), machine.requests[0].url]).toEqual(["Bearer machine", expect.stringContaining("client_id=a")]);
  });

  test("asks the Azure CLI for the tenant in config", async () => {
    const runs = azLogin();
    const { runtime, warnings } = await setting({}, native(idsOfA));
    await armClient(runtime).send(LIST);
    expect([runs(), warnings]).toEqual([[expect.stringContaining("--tenant tenant-a")], []]);
  });

  test.each([native, classic])("is that of the cloud in config, before the environment's", async (spelt) => {
    const env = { PLUMBLINE_ARM_URL: "", ARM_ENVIRONMENT: "china" };
    const { runtime } = await setting(env, spelt({ environment: "usgovernment" }));
    expect(diagnoseSignIn(runtime, "arm").host).toBe("https://management.usgovcloudapi.net");
  });

  test.each([
    ["azure-native:clientCertificatePath", "hunter2", "is not supported"],
    ["azure:clientSecretFilePath", "hunter2", "is not supported"],
    ["azure-native:useOidc", "true", "is not used"],
  ])("warns once that %s is passed over", async (key, value, words) => {
    azLogin();
    const { runtime, warnings, identity } = await setting({}, { ...native(idsOfA), [key]: value });
    await armClient(runtime).send(LIST);
    await armClient(runtime, { tenantId: "tenant-a" }).send(LIST);
    expect([identity(), warnings]).toEqual(["Bearer az", [expect.stringContaining(`${key} ${words}`)]]);
    expect(warnings[0]).not.toContain("hunter2");
  });
});

describe("a workspace", () => {
  test.each([
    ["a token", { DATABRICKS_TOKEN: "dapi1" }, "Bearer dapi1"],
    ["the environment's application", B, AS_B],
    ["the Azure CLI", {}, "Bearer az"],
  ])("prefers %s to the config of an Azure provider", async (_what, env, expected) => {
    const runs = azLogin();
    const { runtime, identity, warnings } = await setting(env, native(A));
    await callWorkspace(runtime);
    expect([identity(), warnings]).toEqual([expected, []]);
    expect(runs().join()).not.toContain("tenant-a");
  });

  test.each([
    [{}, native(A)],
    [{ ARM_CLIENT_SECRET: "of nobody" }, classic(A)],
    [{ ARM_CLIENT_SECRET: clientSecret }, native(idsOfA)],
    [{ DATABRICKS_AUTH_TYPE: "azure-client-secret" }, native(A)],
  ])("takes that config when nothing else signs in, given %j", async (env, config) => {
    const { runtime, identity } = await setting(env, config);
    await callWorkspace(runtime);
    expect(identity()).toBe(AS_A);
  });

  test.each([{ DATABRICKS_AUTH_TYPE: "pat" }, { DATABRICKS_CLOUD: "" }])("does not take it with %j", async (env) => {
    const { runtime, identity } = await setting(env, native(A));
    await expect(callWorkspace(runtime)).rejects.toThrow("Found no credentials");
    expect(identity()).toBeUndefined();
  });

  test.each([
    [{ DATABRICKS_CLIENT_ID: "b" }, {}, ""],
    [{ ARM_CLIENT_ID: "b", ARM_TENANT_ID: "tenant-b" }, {}, ""],
    [{ AZURE_CLIENT_ID: "b" }, {}, ""],
    [{}, { "databricks:clientId": "b" }, ""],
    [DEV, {}, ""],
    [{}, {}, "client_id=b"],
    [{}, {}, "auth_type=oauth-m2m"],
  ])("fails if %j, %j or the host's profile with %j names an identity", async (env, config, line) => {
    azExpired();
    const { runtime, identity } = await setting(env, { ...native(A), ...config });
    save(".databrickscfg", `[dev]\nhost=${runtime.env.DATABRICKS_HOST}\n${line}\n`);
    await expect(callWorkspace(runtime)).rejects.toThrow(/Found no credentials.*config of azure-native is not used/s);
    expect(identity()).toBeUndefined();
  });

  test("says who it signs in as, and why, once the tools have failed", async () => {
    azExpired();
    const { runtime, identity, warnings } = await setting({}, native(A));
    await callWorkspace(runtime);
    const words = /as client a of tenant tenant-a from the config of azure-native.*azure-cli: .*token expired/s;
    expect([identity(), warnings]).toEqual([AS_A, [expect.stringMatching(words)]]);
  });

  test("prefers the client in that config if its connection names it", async () => {
    azLogin();
    const { runtime, identity } = await setting(B, native(A));
    await callWorkspace(runtime, { host: runtime.env.DATABRICKS_HOST, auth: { clientId: "a" } });
    expect(identity()).toBe(AS_A);
  });

  test("that finds no credentials names the certificate", async () => {
    const { runtime } = await setting({}, native({ ...idsOfA, clientCertificatePath: "a.pfx" }));
    expect((await failureOf(callWorkspace(runtime))).message).toContain("azure-native:clientCertificatePath is not");
  });
});
