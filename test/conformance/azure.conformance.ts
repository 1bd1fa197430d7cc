import { emulated } from "../direct/service.js";
import { azure } from "./vendors.js";

const service = emulated({ cloud: "azure", clock: "real" });
const QUICKLY = { updateIntervalInMs: 10 };

/** The client sends no bearer token over `http`, so the token from the emulator's Entra goes in by a policy instead. */
async function signedIn() {
  const { tenantId, subscriptionId, clientId, clientSecret } = service.entra;
  const form = { client_id: clientId, client_secret: clientSecret, resource: "https://management.core.windows.net/" };
  const body = new URLSearchParams({ grant_type: "client_credentials", ...form });
  const answer = await fetch(`${service.url}/entra/${tenantId}/oauth2/token`, { method: "POST", body });
  const { access_token: token } = await answer.json();

  const options = { endpoint: service.url, allowInsecureConnection: true };
  const client = new (azure().AzureDatabricksManagementClient)(undefined, subscriptionId, options);
  client.pipeline.removePolicy({ name: "proxyPolicy" });
  client.pipeline.addPolicy({
    name: "emulator",
    sendRequest(request, next) {
      expect(new URL(request.url).origin).toBe(service.url);
      request.headers.set("authorization", `Bearer ${token}`);
      return next(request);
    },
  });
  return client;
}

async function namesIn(list: AsyncIterable<{ name: string }>): Promise<string[]> {
  const names = [];
  for await (const { name } of list) names.push(name);
  return names;
}

describe.each([[[]], [["armPatchIsAsync", "armPollsByLocation"]], [["armPutHasNoPollingHeader"]]])(
  "@azure/arm-databricks, with the switches %j,",
  (switches) => {
    beforeEach(() => switches.forEach((name) => (service.switches[name] = true)));

    test("drives a workspace", async () => {
      const { workspaces } = await signedIn();
      const declared = {
        location: "westeurope",
        sku: { name: "premium" },
        computeMode: "Hybrid",
        managedResourceGroupId: `/subscriptions/${service.entra.subscriptionId}/resourceGroups/managed`,
        parameters: { enableNoPublicIp: { value: false } },
      };
      const made = await workspaces.createOrUpdate("Data", "analytics", declared, QUICKLY);
      expect(made).toMatchObject({
        ...declared,
        provisioningState: "Succeeded",
        workspaceId: expect.stringMatching(/^\d+$/),
        workspaceUrl: expect.any(String),
        createdDateTime: expect.any(Date),
      });

      const tags = { team: "data" };
      expect(await workspaces.update("Data", "analytics", { tags }, QUICKLY)).toMatchObject({ tags });
      const read = await workspaces.get("Data", "analytics");
      const again = await workspaces.createOrUpdate("Data", "analytics", { ...read, tags: { team: "ml" } }, QUICKLY);
      expect(again).toMatchObject({ workspaceId: made.workspaceId, tags: { team: "ml" } });
      expect(await namesIn(workspaces.listByResourceGroup("Data"))).toEqual(["analytics"]);
      expect(await namesIn(workspaces.listBySubscription())).toContain("analytics");

      await workspaces.delete("Data", "analytics", { ...QUICKLY, forceDeletion: true });
      await expect(workspaces.get("Data", "analytics")).rejects.toMatchObject({
        statusCode: 404,
        code: "ResourceNotFound",
      });
    });

    test("drives an access connector", async () => {
      const { accessConnectors: connectors } = await signedIn();
      const declared = { location: "westeurope", identity: { type: "SystemAssigned" } };
      expect(await connectors.createOrUpdate("Data", "lake", declared, QUICKLY)).toMatchObject({
        identity: { principalId: expect.any(String), tenantId: service.entra.tenantId },
      });
      const tags = { team: "data" };
      expect(await connectors.update("Data", "lake", { tags }, QUICKLY)).toMatchObject({ tags });

      await connectors.delete("Data", "lake", QUICKLY);
      expect(await namesIn(connectors.listByResourceGroup("Data"))).toEqual([]);
    });
  },
);
