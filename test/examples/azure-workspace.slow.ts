import { join } from "node:path";
import _ from "lodash";
import { emulated } from "../direct/index.js";
import { CHECKOUT, newStack } from "../engine/index.js";
import { ARM_ID, NETWORK, PLACE } from "../providers/azure/setting.js";

const service = emulated({ clock: "real", cloud: "azure" });

const config = {
  ...PLACE,
  virtualNetworkId: NETWORK.customVirtualNetworkId,
  hostSubnet: "hosts",
  containerSubnet: "containers",
  engineers: '["ada@example.com"]',
  analysts: '["grace@example.com", "edsger@example.com"]',
};

test("the workspace and its contents are previewed with no credentials, made, retagged in one write, and destroyed", async () => {
  const folder = join(CHECKOUT, "examples/azure-workspace");
  const stack = await newStack(service, { folder, env: service.azureEnv, config });

  const unset = ["ARM_CLIENT_ID", "ARM_CLIENT_SECRET", "ARM_TENANT_ID", "ARM_SUBSCRIPTION_ID", "DATABRICKS_HOST"];
  const preview = await stack.preview(undefined, { env: Object.fromEntries(unset.map((name) => [name, undefined])) });
  expect(preview).toMatchObject({ requests: [], warnings: [] });

  const { changes, outputs } = await stack.up();
  const { workspaceId, details } = service.azure.workspace("analytics");
  const inside = service.workspace(workspaceId);
  expect(changes).toEqual(preview.changes);
  expect(outputs).toEqual({
    url: service.url,
    connection: { host: service.url, workspaceId, azureResourceId: ARM_ID },
    connectorPrincipalId: service.azure.connector("lake").details.identity.principalId,
  });
  expect(details.properties.parameters).toMatchObject(_.mapValues(NETWORK, (value) => ({ value })));
  expect(_.keyBy(inside.groups(), "name")).toMatchObject({
    engineers: { entitlements: ["allow-cluster-create", "workspace-access"], members: ["ada@example.com"] },
    analysts: {
      entitlements: ["databricks-sql-access", "workspace-access"],
      members: ["edsger@example.com", "grace@example.com"],
    },
  });
  expect(inside.grantsAt("/Teams/analysts").levels).toEqual({ analysts: "CAN_EDIT" });
  expect(inside.grantsOn("clusters", inside.cluster("etl").id).levels).toMatchObject({
    engineers: "CAN_RESTART",
    analysts: "CAN_ATTACH_TO",
  });

  const retagged = await stack.up(undefined, { config: { team: "ml" }, refresh: true });
  expect(_.pick(retagged, "changes", "writes", "warnings")).toEqual({
    changes: { analytics: "update" },
    writes: [`PATCH ${ARM_ID}`],
    warnings: [],
  });

  const { warnings } = await stack.destroy({ env: { ARM_CLIENT_SECRET: service.rotateEntraSecret() } });
  expect([warnings, service.azure.workspaces(), service.azure.connectors(), stack.resources()]).toEqual([
    [],
    [],
    [],
    [],
  ]);
});
