import * as pulumi from "@pulumi/pulumi";
import {
  AccessConnector,
  AzureWorkspace,
  Cluster,
  Directory,
  getNodeTypeOutput,
  getSparkVersionOutput,
  Group,
  GroupMembers,
  Permissions,
  User,
} from "pulumi-plumbline";

const config = new pulumi.Config();
const place = { resourceGroupName: config.require("resourceGroupName"), location: config.require("location") };

const analytics = new AzureWorkspace("analytics", {
  ...place,
  sku: "premium",
  parameters: {
    customVirtualNetworkId: config.require("virtualNetworkId"),
    customPublicSubnetName: config.require("hostSubnet"),
    customPrivateSubnetName: config.require("containerSubnet"),
  },
  tags: { team: config.get("team") ?? "data" },
});
const lake = new AccessConnector("lake", place);
const workspace = analytics.connection;

const engineers = new Group("engineers", { workspace, workspaceAccess: true, allowClusterCreate: true });
const analysts = new Group("analysts", { workspace, workspaceAccess: true, databricksSqlAccess: true });

for (const [name, group] of Object.entries({ engineers, analysts })) {
  const members = config.requireObject<string[]>(name).map((userName) => new User(userName, { workspace }));
  new GroupMembers(name, { group, members });
  new Permissions(name, {
    directory: new Directory(name, { workspace, path: `/Teams/${name}` }),
    accessControls: [{ groupName: group.displayName, permissionLevel: "CAN_EDIT" }],
  });
}

const etl = new Cluster("etl", {
  workspace,
  sparkVersion: getSparkVersionOutput({ workspace, longTermSupport: true }).id,
  nodeTypeId: getNodeTypeOutput({ workspace, localDisk: true }).id,
  numWorkers: 1,
  autoterminationMinutes: 20,
});
new Permissions("etl", {
  cluster: etl,
  accessControls: [
    { groupName: engineers.displayName, permissionLevel: "CAN_RESTART" },
    { groupName: analysts.displayName, permissionLevel: "CAN_ATTACH_TO" },
  ],
});

export const url = analytics.url;
export const connection = analytics.connection;
export const connectorPrincipalId = lake.principalId;
