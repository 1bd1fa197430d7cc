import { hostOf } from "../../../src/api/account/workspace-host.js";

test.each([
  ["https://accounts.cloud.databricks.com", { deployment_name: "acme-prod" }, "https://acme-prod.cloud.databricks.com"],
  ["https://accounts.gcp.databricks.com", { deployment_name: "1234.5" }, "https://1234.5.gcp.databricks.com"],
  ["https://accounts-dod.cloud.databricks.mil", { deployment_name: "dbc-1" }, "https://dbc-1.cloud.databricks.mil"],
  [
    "https://accounts.cloud.databricks.com",
    { deployment_name: "dbc-1", workspace_url: "acme.cloud.databricks.com" },
    "https://acme.cloud.databricks.com",
  ],
  ["https://acme.databricks.com", { deployment_name: "dbc-1" }, "https://acme.databricks.com"],
])("a workspace of %s with %j is at %s", (account, fields, host) => {
  expect(hostOf(account, { workspace_id: "1", ...fields })).toBe(host);
});
