import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import type { Inputs } from "../../resources/core";
import { type Calculation, type LookupOptions, lookUp, lookUpOutput } from "../lookup";
import { type AwsPolicy, databricksArn, externalId, partitionField, policyOf } from "./iam";

export type { AwsPolicy } from "./iam";

const schema = z.strictObject({
  /** The id of your Databricks account. */
  externalId,
  /** Trusts the role that delivers logs, in place of Databricks' whole AWS account. Default: `false`. */
  forLogDelivery: z.boolean().optional(),
  ...partitionField,
});

export type GetAwsAssumeRolePolicyArgs = z.infer<typeof schema>;

const calculation: Calculation<GetAwsAssumeRolePolicyArgs, AwsPolicy> = {
  name: "getAwsAssumeRolePolicy",
  schema,
  calculate: (args) =>
    policyOf([
      {
        Principal: { AWS: databricksArn(args, args.forLogDelivery ? "logDelivery" : "root") },
        Action: "sts:AssumeRole",
        Condition: { StringEquals: { "sts:ExternalId": args.externalId } },
      },
    ]),
};

/**
 * The trust policy that lets Databricks assume a workspace's cross-account role. It makes no call.
 *
 * @example
 * const { json } = getAwsAssumeRolePolicyOutput({ externalId: "00000000-0000-0000-0000-000000000000" });
 */
export function getAwsAssumeRolePolicy(args: GetAwsAssumeRolePolicyArgs): Promise<AwsPolicy> {
  return lookUp(calculation, args);
}

/** `getAwsAssumeRolePolicy`, for arguments that may be outputs. */
export function getAwsAssumeRolePolicyOutput(
  args: Inputs<GetAwsAssumeRolePolicyArgs>,
  opts?: LookupOptions,
): pulumi.Output<AwsPolicy> {
  return lookUpOutput(calculation, args, opts);
}
