import { z } from "zod";

/** An IAM statement that allows something. */
export interface Allowance {
  readonly Sid?: string;
  readonly Principal?: { readonly AWS: string };
  readonly Action: string | readonly string[];
  readonly Resource?: string | readonly string[];
  readonly NotResource?: readonly string[];
  readonly Condition?: Readonly<Record<string, Readonly<Record<string, string>>>>;
}

export interface AwsPolicy {
  /** The policy document, as JSON text. */
  readonly json: string;
}

export function policyOf(allowances: readonly (Allowance | false | undefined)[]): AwsPolicy {
  const Statement = allowances.flatMap((allowance) => (allowance ? { Effect: "Allow", ...allowance } : []));
  return { json: JSON.stringify({ Version: "2012-10-17", Statement }, undefined, 2) };
}

/** The actions of one AWS service, from their names with spaces between them. */
export function actions(service: string, names: string): string[] {
  return names
    .trim()
    .split(/\s+/)
    .map((name) => `${service}:${name}`);
}

export const partitionField = {
  /** `"aws"`, `"aws-us-gov"` for GovCloud, or `"aws-us-gov-dod"`. Default: `"aws"`. */
  awsPartition: z.enum(["aws", "aws-us-gov", "aws-us-gov-dod"]).optional(),
};

/** Databricks' own AWS account in each partition, and the roles from which it reaches yours. */
const DATABRICKS = {
  aws: {
    account: "414351767826",
    logDelivery: "SaasUsageDeliveryRole-prod-IAMRole-3PLHICCRR1TK",
    unityCatalog: "unity-catalog-prod-UCMasterRole-14S5ZJVKOTYTL",
  },
  "aws-us-gov": {
    account: "044793339203",
    logDelivery: "SaasUsageDeliveryRole-prod-aws-gov-IAMRole-L4QM0RCHYQ1G",
    unityCatalog: "unity-catalog-prod-UCMasterRole-1QRFA8SGY15OJ",
  },
  "aws-us-gov-dod": {
    account: "170661010020",
    logDelivery: "SaasUsageDeliveryRole-prod-aws-gov-dod-IAMRole-1DMEHBYR8VC5P",
    unityCatalog: "unity-catalog-prod-UCMasterRole-1DI6DL6ZP26AS",
  },
} as const;

type InPartition = z.infer<z.ZodObject<typeof partitionField>>;

/** AWS itself has one partition for all of GovCloud. */
export function arnIn({ awsPartition = "aws" }: InPartition, rest: string): string {
  return `arn:${awsPartition === "aws" ? "aws" : "aws-us-gov"}:${rest}`;
}

export function databricksArn(args: InPartition, who: "root" | "logDelivery" | "unityCatalog"): string {
  const own = DATABRICKS[args.awsPartition ?? "aws"];
  return arnIn(args, `iam::${own.account}:${who === "root" ? who : `role/${own[who]}`}`);
}

export function bucketAndObjects(args: InPartition, bucket: string): string[] {
  return [arnIn(args, `s3:::${bucket}`), arnIn(args, `s3:::${bucket}/*`)];
}

export const awsAccountId = z.string().regex(/^\d{12}$/, "must be the 12 digits of your AWS account, as text");

/** A wildcard in a name would widen the policy, so only the characters that IAM allows are taken. */
export const roleName = z
  .string()
  .regex(/^([\w+=,.@-]+\/)*[\w+=,.@-]{1,64}$/, 'must be the name of an IAM role, such as "lake", and not its ARN');

export const externalId = z.string().regex(/^[\w+=,.@:/-]{2,1224}$/, "must be an id with no spaces or wildcards");
