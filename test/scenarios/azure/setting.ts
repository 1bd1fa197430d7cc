import * as pulumi from "@pulumi/pulumi";
import _ from "lodash";
import type { Emulator } from "../../../src/emulator/index.js";
import {
  AccessConnector,
  AzureWorkspace,
  Cluster,
  Group,
  MetastoreAssignment,
  Secret,
  SecretScope,
  Token,
  WorkspaceAssignment,
} from "../../../src/index.js";
import { CLUSTER, NETWORK, PLACE } from "../../providers/azure/setting.js";

const ECHO = `exports.handler = () => ({
  create: async (inputs) => ({ id: "echo", outs: { ...inputs, value: inputs.given } }),
  diff: async (id, old, inputs) => ({ changes: old.revision !== inputs.revision }),
  update: async (id, old, inputs) => ({ outs: { ...inputs, value: inputs.given } }),
})`;

/** A value that comes from another provider's resource. Preview does not know it while a new revision updates that. */
export function fromResource(name: string, given: string, revision: string): pulumi.Output<string> {
  class Echo extends pulumi.CustomResource {
    declare readonly value: pulumi.Output<string>;
  }
  return new Echo("pulumi-nodejs:dynamic:Resource", name, { given, revision, value: undefined, __provider: ECHO })
    .value;
}

/** A workspace in a custom network, with a connector, a metastore and a group. The network has the workspace's tag. */
export function platform({ account, metastoreId, team = "data", ...args }) {
  const connector = new AccessConnector("lake", PLACE);
  const workspace = new AzureWorkspace("analytics", {
    ...PLACE,
    tags: { team, stage: "prod" },
    parameters: { ...NETWORK, customVirtualNetworkId: fromResource("network", NETWORK.customVirtualNetworkId, team) },
    defaultStorageFirewall: "Enabled",
    accessConnector: { id: connector.resourceId, identityType: "SystemAssigned" },
    ...args,
  });
  const metastore = new MetastoreAssignment("unity", { account, workspace, metastoreId });
  const principal = new Group("analysts", { account });
  new WorkspaceAssignment("entry", { workspace, principal }, { dependsOn: metastore });
  return _.pick(workspace, "connection", "url", "workspaceId", "resourceId");
}

export function contents(workspace) {
  new Secret("password", { secretScope: new SecretScope("warehouse", { workspace }), stringValue: "hunter2" });
  new Token("dashboards", { workspace, lifetimeSeconds: 3600 });
  new Cluster("etl", { workspace, ...CLUSTER });
}

/** What `platform` needs to be there already. */
export const accountOf = (service: Emulator) => ({
  account: { accountId: service.accountId, host: service.url },
  metastoreId: service.provisioning.addMetastore(),
});

/** What the services hold of `platform` and `contents`. */
export function held(service: Emulator) {
  const { workspaceId } = service.azure.workspace("analytics");
  const { metastore, assignments } = service.provisioning.workspace(workspaceId);
  const inside = service.workspace(workspaceId);
  return {
    workspaceId,
    metastoreId: metastore?.metastoreId,
    analysts: assignments.analysts,
    secrets: inside.secretScope("warehouse").secrets,
    token: inside.personalToken("dashboards").value,
    cluster: _.pick(inside.cluster("etl"), "id", "state", "restarts"),
  };
}

export const WHOLE = { analysts: "USER", secrets: { password: "hunter2" }, cluster: { state: "RUNNING", restarts: 0 } };

export const refusedSignIns = ({ requests }) => requests.filter(({ status }) => status === 401 || status === 403);
