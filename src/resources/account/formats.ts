import { z } from "zod";
import { softLimit } from "../core";

function shaped(pattern: RegExp, what: string, example: string): z.ZodString {
  return z.string().regex(pattern, `must be ${what}, such as "${example}"`);
}

/** An id that AWS gives, such as that of a VPC. */
export function awsId(prefix: string, what: string): z.ZodString {
  return shaped(new RegExp(`^${prefix}-[0-9a-z]+$`), `the id of ${what}`, `${prefix}-0a1b2c3d4e5f67890`);
}

/** The name of a network, or of private access settings. */
export const longName = softLimit(
  z.string().min(4, "must have at least 4 characters. Set it, if the Pulumi name is shorter"),
  { max: 256 },
);

export const roleArn = shaped(
  /^arn:aws[a-z-]*:iam::\d{12}:role\/\S+$/,
  "the ARN of an IAM role",
  "arn:aws:iam::123456789012:role/databricks",
);

export const keyArn = shaped(
  /^arn:aws[a-z-]*:kms:[a-z\d-]+:\d{12}:key\/\S+$/,
  "the ARN of a KMS key",
  "arn:aws:kms:eu-west-1:123456789012:key/1234abcd-12ab-34cd-56ef-1234567890ab",
);

export const gcpKeyId = shaped(
  /^projects\/[^/]+\/locations\/[^/]+\/keyRings\/[^/]+\/cryptoKeys\/[^/]+$/,
  "the full name of a Cloud KMS key",
  "projects/acme/locations/europe-west1/keyRings/data/cryptoKeys/databricks",
);

/** Old buckets in us-east-1 may have capitals and underscores. */
export const bucketName = shaped(/^[\w.-]{3,255}$/, "a bucket's name alone, not its ARN or URL", "acme-databricks");

export const awsRegion = shaped(/^[a-z]+(-[a-z]+)+-\d+$/, "an AWS region", "eu-west-1");

export const gcpRegion = shaped(/^[a-z]+(-[a-z]+)+\d+$/, "a Google Cloud region", "europe-west1");

/** `@pulumi/gcp` gives a path as the `id` of what it makes, and Databricks wants the `name`. */
export const gcpName = shaped(/^[^/\s]+$/, "a name alone, not a path or a link", "data");
