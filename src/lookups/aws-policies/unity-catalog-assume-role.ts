import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { roleArn } from "../../resources/account/formats";
import type { Inputs } from "../../resources/core";
import { type Calculation, type LookupOptions, lookUp, lookUpOutput } from "../lookup";
import {
  arnIn,
  awsAccountId,
  type AwsPolicy,
  databricksArn,
  externalId,
  partitionField,
  policyOf,
  roleName,
} from "./iam";

const schema = z.strictObject({
  /** The id of your AWS account. */
  awsAccountId,
  /** The name of the role that the policy is for. */
  roleName,
  /** The external id of the storage credential. */
  externalId,
  /** The role from which Unity Catalog reaches yours. Default: Databricks' own in the partition. */
  unityCatalogIamArn: roleArn.optional(),
  ...partitionField,
});

export type GetAwsUnityCatalogAssumeRolePolicyArgs = z.infer<typeof schema>;

const calculation: Calculation<GetAwsUnityCatalogAssumeRolePolicyArgs, AwsPolicy> = {
  name: "getAwsUnityCatalogAssumeRolePolicy",
  schema,
  calculate(args) {
    const own = (name: string): string => arnIn(args, `iam::${args.awsAccountId}:${name}`);
    const StringEquals = { "sts:ExternalId": args.externalId };
    return policyOf([
      {
        Sid: "TrustUnityCatalog",
        Principal: { AWS: args.unityCatalogIamArn ?? databricksArn(args, "unityCatalog") },
        Action: "sts:AssumeRole",
        Condition: { StringEquals },
      },
      // The role must be able to assume itself. IAM refuses a principal that does not exist yet, so a condition names it.
      {
        Sid: "TrustItself",
        Principal: { AWS: own("root") },
        Action: "sts:AssumeRole",
        Condition: { StringEquals, ArnLike: { "aws:PrincipalArn": own(`role/${args.roleName}`) } },
      },
    ]);
  },
};

/**
 * The trust policy of a storage credential's role, which Unity Catalog and the role itself may assume. It makes no call.
 *
 * @example
 * getAwsUnityCatalogAssumeRolePolicyOutput({ awsAccountId: "123456789012", roleName: "lake", externalId: "0000" });
 */
export function getAwsUnityCatalogAssumeRolePolicy(args: GetAwsUnityCatalogAssumeRolePolicyArgs): Promise<AwsPolicy> {
  return lookUp(calculation, args);
}

/** `getAwsUnityCatalogAssumeRolePolicy`, for arguments that may be outputs. */
export function getAwsUnityCatalogAssumeRolePolicyOutput(
  args: Inputs<GetAwsUnityCatalogAssumeRolePolicyArgs>,
  opts?: LookupOptions,
): pulumi.Output<AwsPolicy> {
  return lookUpOutput(calculation, args, opts);
}
