import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { bucketName, keyArn } from "../../resources/account/formats";
import type { Inputs } from "../../resources/core";
import { type Calculation, type LookupOptions, lookUp, lookUpOutput } from "../lookup";
import {
  actions,
  arnIn,
  awsAccountId,
  type AwsPolicy,
  bucketAndObjects,
  partitionField,
  policyOf,
  roleName,
} from "./iam";

const schema = z.strictObject({
  /** The id of your AWS account. */
  awsAccountId,
  /** The name of the bucket that holds the data. */
  bucketName,
  /** The name of the role that the policy is for. */
  roleName,
  /** The ARN of the KMS key that encrypts the bucket, if one does. */
  kmsName: keyArn.optional(),
  ...partitionField,
});

export type GetAwsUnityCatalogPolicyArgs = z.infer<typeof schema>;

const DATA = `AbortMultipartUpload DeleteObject GetBucketLocation GetObject ListBucket ListBucketMultipartUploads
  ListMultipartUploadParts PutObject`;
const TOPICS = `CreateTopic DeleteTopic GetTopicAttributes ListSubscriptionsByTopic ListTopics Publish SetTopicAttributes
  Subscribe TagResource Unsubscribe`;
const QUEUES = `ChangeMessageVisibility CreateQueue DeleteMessage DeleteQueue GetQueueAttributes GetQueueUrl ListQueues
  ListQueueTags PurgeQueue ReceiveMessage SendMessage SetQueueAttributes TagQueue`;

const calculation: Calculation<GetAwsUnityCatalogPolicyArgs, AwsPolicy> = {
  name: "getAwsUnityCatalogPolicy",
  schema,
  calculate(args) {
    const { kmsName } = args;
    // The topics and queues that Databricks makes for file events all have this prefix.
    const forFileEvents = (service: string): string => arnIn(args, `${service}:*:${args.awsAccountId}:csms-*`);
    return policyOf([
      { Sid: "Data", Action: actions("s3", DATA), Resource: bucketAndObjects(args, args.bucketName) },
      {
        Sid: "AssumeItself",
        Action: "sts:AssumeRole",
        Resource: arnIn(args, `iam::${args.awsAccountId}:role/${args.roleName}`),
      },
      kmsName !== undefined && {
        Sid: "Key",
        Action: actions("kms", "Decrypt Encrypt GenerateDataKey*"),
        Resource: kmsName,
      },
      {
        Sid: "FileEventNotifications",
        Action: actions("s3", "GetBucketNotification PutBucketNotification"),
        Resource: arnIn(args, `s3:::${args.bucketName}`),
      },
      { Sid: "FileEventTopics", Action: actions("sns", TOPICS), Resource: forFileEvents("sns") },
      { Sid: "FileEventQueues", Action: actions("sqs", QUEUES), Resource: forFileEvents("sqs") },
    ]);
  },
};

/**
 * The permissions of a storage credential's role: on a bucket, on its key, and for file events. It makes no call.
 *
 * @example
 * getAwsUnityCatalogPolicyOutput({ awsAccountId: "123456789012", bucketName: "acme-lake", roleName: "lake" });
 */
export function getAwsUnityCatalogPolicy(args: GetAwsUnityCatalogPolicyArgs): Promise<AwsPolicy> {
  return lookUp(calculation, args);
}

/** `getAwsUnityCatalogPolicy`, for arguments that may be outputs. */
export function getAwsUnityCatalogPolicyOutput(
  args: Inputs<GetAwsUnityCatalogPolicyArgs>,
  opts?: LookupOptions,
): pulumi.Output<AwsPolicy> {
  return lookUpOutput(calculation, args, opts);
}
