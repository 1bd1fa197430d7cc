import { ambientSubscription, armClient } from "../../../src/api/azure/client";
import { armTarget } from "../../../src/api/sign-in/targets";
import { workspaceClient } from "../../../src/api/databricks";
import { emulated } from "../../emulator/client";
import { runtimeWith } from "../setting";

const LIST = { method: "GET", path: "/api/2.1/clusters/list" };

test("ARM gets an Entra token for its own resource, and never the personal token of the same origin", async () => {
  const { emulator } = await emulated();
  const runtime = runtimeWith({ ...emulator.azureEnv, ...emulator.env, DATABRICKS_AUTH_TYPE: "pat" });

  await expect(armClient(runtime, { token: "dapi-mine" }).send(LIST)).rejects.toThrow("with azure-client-secret");

  expect(emulator.requests[0].body).toMatchObject({ resource: "https://management.azure.com/" });
  expect(JSON.stringify(emulator.requests)).not.toContain("dapi");
});

test("the emulator's Azure variables open every workspace", async () => {
  const { emulator } = await emulated({ cloud: "azure" });
  const runtime = runtimeWith({ ...emulator.env, ...emulator.azureEnv });
  const made = { host: emulator.url, workspaceId: emulator.addWorkspace().workspaceId, azureResourceId: "/s/x" };

  expect((await workspaceClient(runtime, undefined).send(LIST)).status).toBe(200);
  expect((await workspaceClient(runtime, made).send(LIST)).status).toBe(200);
});

test.each([
  [undefined, "https://management.azure.com"],
  ["USGOVERNMENT", "https://management.usgovcloudapi.net"],
  ["AzureChinaCloud", "https://management.chinacloudapi.cn"],
])("ARM_ENVIRONMENT=%s means %s", (name, origin) => {
  expect(armTarget(runtimeWith({ ARM_ENVIRONMENT: name })).host).toBe(origin);
});

test.each([
  [{ ARM_ENVIRONMENT: "german" }, "Cannot use ARM_ENVIRONMENT. It must be one of: public, usgovernment, china."],
  [{ PLUMBLINE_ARM_URL: "http://arm.example.com" }, /Cannot use PLUMBLINE_ARM_URL.*plain http/],
])("%j is refused", (env, message) => {
  expect(() => armClient(runtimeWith(env))).toThrow(message);
});

test("the subscription is that of Pulumi's Azure providers", () => {
  const env = { ARM_SUBSCRIPTION_ID: " arm\n", AZURE_SUBSCRIPTION_ID: "sdk" };
  expect(ambientSubscription(runtimeWith(env, { "azure-native:subscriptionId": "config" }))).toBe("config");
  expect(ambientSubscription(runtimeWith(env))).toBe("arm");
  expect(ambientSubscription(runtimeWith({ ...env, ARM_SUBSCRIPTION_ID: "" }))).toBe("sdk");
  expect(ambientSubscription(runtimeWith())).toBeUndefined();
});
