import * as pulumi from "@pulumi/pulumi";
import {
  AwsCredentials,
  AwsNetwork,
  AwsStorage,
  AwsWorkspace,
  MetastoreAssignment,
  NetworkConnectivityConfig,
} from "pulumi-plumbline";

const config = new pulumi.Config();
const region = config.require("region");

export const account = { accountId: config.require("accountId") };

// Databricks cannot unbind a config. As an argument of the workspace, it is deleted after the workspace has gone.
export const connectivity = new NetworkConnectivityConfig("analytics", { account, region });

export const analytics = new AwsWorkspace("analytics", {
  awsRegion: region,
  credentials: new AwsCredentials("analytics", { account, roleArn: config.require("roleArn") }),
  storage: new AwsStorage("analytics", { account, bucketName: config.require("bucketName") }),
  network: new AwsNetwork("analytics", {
    account,
    vpcId: config.require("vpcId"),
    subnetIds: config.requireObject<string[]>("subnetIds"),
    securityGroupIds: config.requireObject<string[]>("securityGroupIds"),
  }),
  networkConnectivityConfig: connectivity,
  customTags: { team: "data" },
});

// The account's groups and service principals can join a workspace only once it has a metastore.
export const metastore = new MetastoreAssignment("analytics", {
  workspace: analytics,
  metastoreId: config.require("metastoreId"),
});

export const workspace = analytics.connection;
export const url = analytics.url;
