import * as pulumi from "@pulumi/pulumi";
import {
  AwsCredentials,
  AwsNetwork,
  AwsStorage,
  AwsWorkspace,
  Group,
  GroupMembers,
  MetastoreAssignment,
  User,
  WorkspaceAssignment,
} from "pulumi-plumbline";

const config = new pulumi.Config();
const account = { accountId: config.require("accountId") };

const analytics = new AwsWorkspace("analytics", {
  awsRegion: config.require("region"),
  credentials: new AwsCredentials("analytics", { account, roleArn: config.require("roleArn") }),
  storage: new AwsStorage("analytics", { account, bucketName: config.require("bucketName") }),
  network: new AwsNetwork("analytics", {
    account,
    vpcId: config.require("vpcId"),
    subnetIds: config.requireObject<string[]>("subnetIds"),
    securityGroupIds: config.requireObject<string[]>("securityGroupIds"),
  }),
});

const metastore = new MetastoreAssignment("analytics", {
  workspace: analytics,
  metastoreId: config.require("metastoreId"),
});

function team(name: string) {
  const group = new Group(name, { account });
  const members = config.requireObject<string[]>(name).map((userName) => new User(userName, { account }));
  new GroupMembers(name, { group, members });
  new WorkspaceAssignment(name, { workspace: analytics, principal: group }, { dependsOn: metastore });
  return { groupId: group.id, groupName: group.displayName, userNames: members.map(({ userName }) => userName) };
}

export const engineers = team("engineers");
export const analysts = team("analysts");
export const connection = analytics.connection;
