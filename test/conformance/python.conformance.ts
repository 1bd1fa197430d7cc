import { emulated } from "../direct/service.js";
import { python } from "./vendors.js";

const service = emulated({ clock: "real" });

test.each([
  ["databricks-sdk drives a workspace", "test_workspace.py"],
  ["databricks-sdk drives an account", "test_account.py"],
  ["spotinst-sdk2 drives Elastigroups", "test_spot.py"],
])("%s", async (_name, file) => {
  const { url, token, accountId, clientId, clientSecret, workspaceId, env } = service;
  const settings = {
    url,
    token,
    account_id: accountId,
    client_id: clientId,
    client_secret: clientSecret,
    workspace_id: workspaceId,
    metastore_id: service.provisioning.addMetastore(),
    spot_token: env.SPOTINST_TOKEN,
    spot_account: env.SPOTINST_ACCOUNT,
  };
  service.inject({ path: "/api/2.1/clusters/list-zones", fault: { status: 429, retryAfter: 1 } });

  const printed = await python(["-m", "pytest", "-q", "--tb=short", "-p", "no:cacheprovider", file], {
    EMULATOR: JSON.stringify(settings),
  });

  expect(printed).toMatch(/^\d+ passed/m);
  // A client may swallow a failure, as it does in discovery.
  expect(service.requests.filter(({ status = 500 }) => status >= 500)).toEqual([]);
});
