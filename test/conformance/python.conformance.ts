import type { Emulator } from "../../src/emulator/index.js";
import { emulated } from "../direct/service.js";
import { python } from "./vendors.js";

const plain = emulated({ clock: "real" });
const withCatalog = emulated({ clock: "real", metastore: true });

test.each([
  ["databricks-sdk drives a workspace", "test_workspace.py"],
  ["databricks-sdk drives a tree of files", "test_folder.py"],
  ["databricks-sdk drives an account", "test_account.py"],
  ["databricks-sdk drives settings", "test_settings.py"],
  ["databricks-sdk drives IP access lists", "test_ip_access.py"],
  ["databricks-sdk drives pipelines", "test_pipelines.py"],
  ["databricks-sdk drives SQL warehouses", "test_warehouses.py"],
  ["databricks-sdk drives serverless networking", "test_networking.py"],
  ["databricks-sdk drives roles and credentials", "test_roles.py"],
  ["spotinst-sdk2 drives Elastigroups", "test_spot.py"],
])("%s", async (_name, file) => {
  plain.inject({ path: "/api/2.1/clusters/list-zones", fault: { status: 429, retryAfter: 1 } });
  await runTests(file, plain, plain.provisioning.addMetastore());
});

test("databricks-sdk drives Unity Catalog", async () => {
  // Files and versions come from data and training jobs, for which the emulator has no routes.
  const inMain = { catalog_name: "main", schema_name: "default" };
  withCatalog.volumes.add({ ...inMain, name: "filled" }).addFile("2024/orders.csv");
  withCatalog.registeredModels.add({ ...inMain, name: "trained" }).addVersion();
  withCatalog.switches.catalogPagesStartEmpty = true;
  await runTests("test_catalog.py", withCatalog, withCatalog.metastoreId);
});

test.each([
  ["databricks-sdk drives alerts and dashboards", "test_dashboards.py"],
  ["databricks-sdk drives the files of a volume", "test_volume_files.py"],
])("%s", (_name, file) => runTests(file, withCatalog, withCatalog.metastoreId));

async function runTests(file: string, service: Emulator, metastoreId: string | undefined): Promise<void> {
  const { url, token, accountId, clientId, clientSecret, workspaceId, env } = service;
  const settings = {
    url,
    token,
    account_id: accountId,
    client_id: clientId,
    client_secret: clientSecret,
    workspace_id: workspaceId,
    metastore_id: metastoreId,
    spot_token: env.SPOTINST_TOKEN,
    spot_account: env.SPOTINST_ACCOUNT,
  };

  const printed = await python(["-m", "pytest", "-q", "--tb=short", "-p", "no:cacheprovider", file], {
    EMULATOR: JSON.stringify(settings),
  });

  expect(printed).toMatch(/^\d+ passed/m);
  // A client may swallow a failure, as it does in discovery.
  expect(service.requests.filter(({ status = 500 }) => status >= 500)).toEqual([]);
}
