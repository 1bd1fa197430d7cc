import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { bucketName, roleArn } from "../../resources/account/formats";
import type { Inputs } from "../../resources/core";
import { type Calculation, type LookupOptions, lookUp, lookUpOutput } from "../lookup";
import { actions, type AwsPolicy, bucketAndObjects, databricksArn, externalId, partitionField, policyOf } from "./iam";

const schema = z.strictObject({
  /** The name of the workspace's root bucket. */
  bucket: bucketName,
  /** The id of your Databricks account. With it, Databricks may use the bucket for that account alone, so do give it. */
  databricksE2AccountId: externalId.optional(),
  /** The ARN of a role that gets the access in place of Databricks. */
  fullAccessRole: roleArn.optional(),
  ...partitionField,
});

export type GetAwsBucketPolicyArgs = z.infer<typeof schema>;

const calculation: Calculation<GetAwsBucketPolicyArgs, AwsPolicy> = {
  name: "getAwsBucketPolicy",
  schema,
  calculate: ({ databricksE2AccountId: accountId, ...args }) =>
    policyOf([
      {
        Principal: { AWS: args.fullAccessRole ?? databricksArn(args, "root") },
        Action: actions("s3", "DeleteObject GetBucketLocation GetObject GetObjectVersion ListBucket PutObject"),
        Resource: bucketAndObjects(args, args.bucket),
        ...(accountId && { Condition: { StringEquals: { "aws:PrincipalTag/DatabricksAccountId": accountId } } }),
      },
    ]),
};

/**
 * The bucket policy that lets Databricks use a workspace's root bucket. It makes no call.
 *
 * @example
 * const { json } = getAwsBucketPolicyOutput({ bucket: "acme-databricks-root" });
 */
export function getAwsBucketPolicy(args: GetAwsBucketPolicyArgs): Promise<AwsPolicy> {
  return lookUp(calculation, args);
}

/** `getAwsBucketPolicy`, for arguments that may be outputs. */
export function getAwsBucketPolicyOutput(
  args: Inputs<GetAwsBucketPolicyArgs>,
  opts?: LookupOptions,
): pulumi.Output<AwsPolicy> {
  return lookUpOutput(calculation, args, opts);
}
