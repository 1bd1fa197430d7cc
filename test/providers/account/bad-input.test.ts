import { emulated, UNKNOWN } from "../../direct/index.js";
import { accountStack, GCP, gcpNetwork, KEY, network, REGION, ROLE, SERVERLESS } from "./parts.js";

const service = emulated();
const ACCESS = { region: REGION, publicAccessEnabled: false };
const CLASSIC = { awsRegion: REGION, credentialsId: "c", storageConfigurationId: "s" };
const ON_AWS = { accountId: "a", host: "accounts.cloud.databricks.com" };
const ON_AZURE = { accountId: "a", host: "accounts.azuredatabricks.net" };

test.each<[string, object, string]>([
  ["AwsCredentials", { roleArn: "databricks" }, 'roleArn must be the ARN of an IAM role, such as "arn:aws:iam::'],
  ["AwsCredentials", { roleArn: ROLE.replace("role", "instance-profile") }, "roleArn must be the ARN of an IAM role"],
  ["AwsCredentials", { roleArn: ROLE, accountId: "a" }, "Give the resource account: { accountId } instead."],
  ["AwsStorage", { bucketName: "arn:aws:s3:::root" }, "bucketName must be a bucket's name alone, not its ARN or URL"],
  ["AwsNetwork", { ...network(), subnetIds: ["subnet-a"] }, "subnetIds must have at least 2 entries"],
  ["AwsNetwork", { ...network(), subnetIds: ["subnet-a", "subnet-a"] }, "subnetIds repeats one subnet"],
  ["AwsNetwork", { ...network(), securityGroupIds: ["default"] }, "must be the id of a security group"],
  ["AwsNetwork", { ...network(), networkName: "net" }, "networkName must have at least 4 characters"],
  [
    "AwsNetwork",
    { ...network(), vpcEndpoints: { restApi: ["vpce-a"], dataplaneRelay: ["b"] } },
    "is an id from AWS. Register the endpoint with a VpcEndpoint",
  ],
  ["GcpNetwork", gcpNetwork("projects/acme/regions/r/subnetworks/nodes"), "subnetId must be a name alone"],
  ["CustomerManagedKey", { useCases: ["STORAGE"] }, "needs one of awsKeyInfo or gcpKeyInfo"],
  ["CustomerManagedKey", { useCases: ["STORAG"], awsKeyInfo: { keyArn: KEY } }, 'Did you mean "STORAGE"?'],
  ["CustomerManagedKey", { useCases: ["STORAGE"], awsKeyInfo: { keyArn: "alias/a" } }, "must be the ARN of a KMS key"],
  ["VpcEndpoint", { awsVpcEndpointId: "vpce-a" }, "region is required with awsVpcEndpointId"],
  ["PrivateAccessSettings", { region: REGION }, "publicAccessEnabled is required"],
  [
    "PrivateAccessSettings",
    { ...ACCESS, account: ON_AZURE },
    "is for AWS or Google Cloud, but its account's host is on Azure",
  ],
  ["AwsWorkspace", { ...SERVERLESS, credentialsId: "c" }, "credentialsId has no place in a serverless workspace"],
  ["AwsWorkspace", { ...SERVERLESS, credentialsId: UNKNOWN }, "credentialsId has no place in a serverless workspace"],
  [
    "AwsWorkspace",
    { awsRegion: REGION },
    'storageConfigurationId is required. Add it, or set computeMode: "SERVERLESS"',
  ],
  ["AwsWorkspace", { ...CLASSIC, awsRegion: "eu-west-1a" }, 'awsRegion must be an AWS region, such as "eu-west-1"'],
  ["AwsWorkspace", { ...CLASSIC, deploymentName: "my.prod" }, "deploymentName must be fit for a host name"],
  ["GcpWorkspace", { location: GCP.location }, "cloudResourceContainer is required"],
  ["GcpWorkspace", { ...GCP, customTags: {} }, "only workspaces on AWS have tags"],
  [
    "GcpWorkspace",
    { ...GCP, networkId: "n", gcpManagedNetworkConfig: { subnetCidr: "10.0.0.0/20" } },
    "networkId and gcpManagedNetworkConfig, which exclude each other",
  ],
  ["GcpWorkspace", { ...GCP, account: ON_AWS }, "Set account.host to one such as https://accounts.gcp.databricks.com"],
  ["MetastoreAssignment", { workspaceId: "prod", metastoreId: "m" }, "workspaceId must hold digits only"],
  ["WorkspaceAssignment", { workspaceId: 1, principalId: 2, permissions: [] }, "permissions cannot be empty"],
  ["WorkspaceAssignment", { workspaceId: 1, principalId: 2, permissions: ["admin"] }, 'must be "USER" or "ADMIN"'],
])("preview refuses %s %j", async (type, args, message) => {
  const { errors, requests } = await accountStack(service).failing.preview((declare) => declare(type, "subject", args));

  expect({ errors, requests }).toEqual({ errors: [expect.stringContaining(message)], requests: [] });
});

test.each<[string, string, object]>([
  ["CustomerManagedKey", "does not know", { useCases: ["DISKS"], awsKeyInfo: { keyArn: KEY } }],
  ["AwsNetwork", "limit of 5", { ...network(), securityGroupIds: [..."abcdef"].map((letter) => `sg-${letter}`) }],
  ["PrivateAccessSettings", 'Set privateAccessLevel: "ENDPOINT"', { ...ACCESS, allowedVpcEndpointIds: ["a"] }],
  ["AwsWorkspace", "limit of 255", { ...CLASSIC, customTags: { a: "x".repeat(256) } }],
  ["AwsWorkspace", "more than the 127", { ...CLASSIC, customTags: { ["x".repeat(128)]: "" } }],
  ["AwsWorkspace", "does not know", { awsRegion: REGION, computeMode: "DEDICATED" }],
  ["AwsWorkspace", "does not know", { ...CLASSIC, pricingTier: "GOLD" }],
])("preview lets %s pass with a warning: %s", async (type, words, args) => {
  const { warnings } = await accountStack(service).preview((declare) => declare(type, "subject", args));

  expect(warnings).toEqual([expect.stringContaining(words)]);
});
