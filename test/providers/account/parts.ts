import type { Emulator } from "../../../src/emulator/index.js";
import { type Declare, DirectStack } from "../../direct/index.js";

export const REGION = "eu-west-1";
export const ROLE = "arn:aws:iam::123456789012:role/databricks";
export const KEY = "arn:aws:kms:eu-west-1:123456789012:key/1234abcd";
export const SERVERLESS = { awsRegion: REGION, computeMode: "SERVERLESS" };
export const GCP = { location: "europe-west1", cloudResourceContainer: { gcp: { projectId: "acme" } } };

/** Networks with different letters have nothing in common. */
export const network = (letter = "a") => ({
  vpcId: `vpc-${letter}`,
  subnetIds: [`subnet-${letter}1`, `subnet-${letter}2`],
  securityGroupIds: [`sg-${letter}`],
});

export const gcpNetwork = (subnetId = "nodes") => ({
  gcpNetworkInfo: { networkProjectId: "acme", vpcId: "data", subnetId, subnetRegion: "europe-west1" },
});

/** Declares credentials and storage, and gives the arguments of a workspace on them. */
export async function classic(declare: Declare, bucketName = "acme-root") {
  return {
    awsRegion: REGION,
    credentialsId: (await declare("AwsCredentials", "role", { roleArn: ROLE })).id,
    storageConfigurationId: (await declare("AwsStorage", "root", { bucketName })).id,
  };
}

/** Someone else makes a connectivity config with this id, unless it is there. Gives the id. */
export function configIn({ networking: { configs } }: Emulator, region = REGION, id = "ncc"): string {
  if (!configs.list().some((config) => config.id === id))
    configs.add({ network_connectivity_config_id: id, name: id, region });
  return id;
}

export const accountStack = (service: Emulator) => new DirectStack(service, { env: service.accountEnv });

/** Writes less the account's path, and with `:id` for each id. */
export const brief = (writes: readonly string[]) =>
  writes.map((write) => write.replace(/\/api\/2\.0\/accounts\/[^/]+\//, "").replace(/\/[\da-f-]{16,}/g, "/:id"));
