import * as pulumi from "@pulumi/pulumi";
import {
  AwsCredentials,
  AwsNetwork,
  AwsStorage,
  AwsWorkspace,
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

const analytics = new AwsWorkspace("analytics", {
  awsRegion: config.require("region"),
  credentials: new AwsCredentials("analytics", { roleArn: config.require("roleArn") }),
  storage: new AwsStorage("analytics", { bucketName: config.require("bucketName") }),
  network: new AwsNetwork("analytics", {
    vpcId: config.require("vpcId"),
    subnetIds: config.requireObject<string[]>("subnetIds"),
    securityGroupIds: config.requireObject<string[]>("securityGroupIds"),
  }),
  customTags: { team: "data" },
});
const workspace = analytics.connection;

const engineers = new Group("engineers", { workspace, workspaceAccess: true, allowClusterCreate: true });
const analysts = new Group("analysts", { workspace, workspaceAccess: true, databricksSqlAccess: true });

for (const [name, group] of Object.entries({ engineers, analysts })) {
  const members = config.requireObject<string[]>(name).map((userName) => new User(userName, { workspace }));
  new GroupMembers(name, { group, members });

  // The group reads its directory, and those who are named here write in it.
  new Permissions(name, {
    directory: new Directory(name, { workspace, path: `/Teams/${name}` }),
    accessControls: [
      { groupName: group.displayName, permissionLevel: "CAN_READ" },
      ...members.map(({ userName }) => ({ userName, permissionLevel: "CAN_EDIT" })),
    ],
  });
}

const sparkVersion = getSparkVersionOutput({ workspace, longTermSupport: true }).id;
const nodeTypeId = getNodeTypeOutput({ workspace, localDisk: true }).id;

for (const name of config.getObject<string[]>("clusters") ?? ["etl", "adhoc"]) {
  new Permissions(name, {
    cluster: new Cluster(name, { workspace, sparkVersion, nodeTypeId, numWorkers: 1, autoterminationMinutes: 20 }),
    accessControls: [
      { groupName: engineers.displayName, permissionLevel: "CAN_RESTART" },
      { groupName: analysts.displayName, permissionLevel: "CAN_ATTACH_TO" },
    ],
  });
}

new Permissions("tokens", {
  workspace,
  authorization: "tokens",
  accessControls: [{ groupName: engineers.displayName, permissionLevel: "CAN_USE" }],
});

export const url = analytics.url;
