import _ from "lodash";
import { Runtime } from "../../src/api/runtime.js";
import { examineAzure, pointsToAzure } from "../../src/cli/doctor/azure.js";
import { formatFindings } from "../../src/cli/doctor/findings.js";
import { examineDatabricks } from "../../src/cli/doctor/sign-in.js";
import { emulated } from "../direct/service.js";
import { commandLine } from "./command-line.js";

const service = emulated({ metastore: true });
const { machine } = commandLine(service);

const runtimeOf = (env: object, config = {}) =>
  new Runtime({ env: { ...machine(), ...env }, config: (key) => config[key] });
const azure = async (env: object, config = {}) => formatFindings(await examineAzure(runtimeOf(env, config)));
const databricks = async (env: object) => formatFindings(await examineDatabricks(runtimeOf(env)));
const azureEnvWithout = (...names: string[]) => _.omit(service.azureEnv, names);

describe("the metastore", () => {
  test("is named", async () => {
    expect(await databricks(service.env)).toMatch(new RegExp(`ok +Metastore +.+ \\(${service.metastoreId}\\)$`));
  });

  test("gets a note if there is none", async () => {
    service.setMetastore(null);
    expect(await databricks(service.env)).toMatch(/note +Metastore +none\. .*MetastoreAssignment/);
  });

  test("is not said to be absent if it cannot be read", async () => {
    service.inject({ path: /metastore/, times: Infinity, fault: { status: 403, code: "PERMISSION_DENIED" } });
    expect(await databricks(service.env)).toMatch(/note +Metastore +not known: .*403[^]*check that this identity/);
  });

  test("is not asked for once the sign-in has failed", async () => {
    expect(await databricks({ ...service.env, DATABRICKS_TOKEN: "wrong-token" })).not.toContain("Metastore");
  });
});

describe("Azure", () => {
  test("is left alone where nothing points to it", async () => {
    expect(await azure(service.env)).toBe("");
    expect(service.requests).toEqual([]);
  });

  // This reads the settings and calls no host.
  test.each([
    [true, { DATABRICKS_HOST: "https://adb-1.2.azuredatabricks.net" }, {}],
    [true, { DATABRICKS_HOST: "https://accounts.azuredatabricks.net", DATABRICKS_ACCOUNT_ID: "a" }, {}],
    [true, { DATABRICKS_AUTH_TYPE: "azure-cli" }, {}],
    [true, { ARM_CLIENT_ID: "a" }, {}],
    [true, {}, { "azure-native:tenantId": "a" }],
    [false, { DATABRICKS_HOST: "https://dbc-1.cloud.databricks.com" }, {}],
    [false, { DATABRICKS_AUTH_TYPE: "azure-devops-oidc", ARM_USE_MSI: "false" }, {}],
    [false, { DATABRICKS_CONFIG_PROFILE: "none" }, {}],
  ])("is pointed to (%s) by %j and %j", (expected, env, config) => {
    expect(pointsToAzure(runtimeOf(env, config))).toBe(expected);
  });

  test("is signed in to, with no write and no secret shown", async () => {
    const { ARM_SUBSCRIPTION_ID, ARM_CLIENT_SECRET } = service.azureEnv;
    const printed = await azure(service.azureEnv);

    expect(printed).toMatch(/Azure sign-in +azure-client-secret, from ARM_CLIENT_ID[^]*ok +Azure token/);
    expect(printed).toMatch(new RegExp(`ok +Azure subscription +${ARM_SUBSCRIPTION_ID}, .* 0 Databricks workspaces`));
    expect(printed).not.toContain(ARM_CLIENT_SECRET);
    expect(service.writes()).toEqual([]);
  });

  test("is signed in to with the config of Pulumi's provider", async () => {
    const { ARM_CLIENT_ID, ARM_CLIENT_SECRET, ARM_TENANT_ID, ARM_SUBSCRIPTION_ID } = service.azureEnv;
    const config = {
      "azure-native:clientId": ARM_CLIENT_ID,
      "azure-native:clientSecret": ARM_CLIENT_SECRET,
      "azure-native:tenantId": ARM_TENANT_ID,
      "azure-native:subscriptionId": ARM_SUBSCRIPTION_ID,
    };
    expect(await azure({}, config)).toMatch(/from azure-native:clientId[^]*ok +Azure subscription/);
  });

  test.each([
    [{ ARM_CLIENT_SECRET: "wrong-secret" }, /fault +Azure token +Cannot sign in[^]*Check the client's id/],
    [{ ARM_CLIENT_SECRET: "" }, /fault +Azure token +Found no credentials[^]*run `az login`/],
    [{ ARM_SUBSCRIPTION_ID: "another" }, /fault +Azure subscription .*SubscriptionNotFound.*\n +Check subscriptionId/],
    [{ ARM_ENVIRONMENT: "mars" }, /fault +Azure sign-in +Cannot use ARM_ENVIRONMENT\. It must be one of/],
  ])("has a fault with %j, and is told what to do", async (env, fault) => {
    const printed = await azure({ ...service.azureEnv, ...env });
    expect(printed).toMatch(fault);
    expect(printed).not.toContain("wrong-secret");
  });

  test("gets only a note for a workspace there that is used with a token", async () => {
    const printed = await azure({ ...service.env, DATABRICKS_CLOUD: "azure" });
    expect(printed).toMatch(/note +Azure token +Found no credentials[^]*Only AzureWorkspace/);
    expect(printed).not.toMatch(/^fault/m);
  });

  test("gets a note if no subscription is set", async () => {
    expect(await azure(azureEnvWithout("ARM_SUBSCRIPTION_ID"))).toMatch(
      /ok +Azure token[^]*note +Azure subscription +none is set\. Set ARM_SUBSCRIPTION_ID/,
    );
  });

  test("gets a note if the identity may not list the whole subscription", async () => {
    service.inject({ path: /subscriptions/, times: Infinity, fault: { status: 403, code: "AuthorizationFailed" } });
    expect(await azure(service.azureEnv)).toMatch(/note +Azure subscription .*403[^]*Contributor/);
  });

  test("needs no workspace beside a subscription, though one that is set must be usable", async () => {
    const env = azureEnvWithout("DATABRICKS_HOST");
    expect(await databricks(env)).toMatch(/^note +Workspace +none is set\. Set DATABRICKS_HOST/);
    expect(await databricks({ ...env, DATABRICKS_CONFIG_PROFILE: "none" })).toMatch(/^fault +Workspace .*\[none\]/);
  });
});
