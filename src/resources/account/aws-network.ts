import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { asSet } from "../../diff";
import { accountField } from "../connections";
import { extraField, ifExistsOrAnotherField, type Inputs, type Outputs, Resource, softLimit } from "../core";
import { configuration, configurationRules, immutable } from "./configuration";
import { awsId } from "./formats";
import { networkFields, networkRules } from "./network";

const schema = z.strictObject({
  ...accountField,
  ...networkFields,
  /** The VPC. Several networks may share one. */
  vpcId: awsId("vpc", "a VPC"),
  /** Two or more private subnets, in different zones. No other network may have one of them. */
  subnetIds: z.array(awsId("subnet", "a subnet")).min(2),
  /** One to five security groups. No other network may have one of them. */
  securityGroupIds: softLimit(z.array(awsId("sg", "a security group")).min(1), { max: 5 }),
  ...extraField,
  ...ifExistsOrAnotherField,
});

export type AwsNetworkDeclaration = z.infer<typeof schema>;

export const awsNetworkDefinition = configuration<AwsNetworkDeclaration>({
  type: "AwsNetwork",
  schema,
  rules: {
    ...configurationRules,
    ...networkRules,
    vpcId: immutable(),
    subnetIds: immutable({ as: asSet }),
    securityGroupIds: immutable({ as: asSet }),
  },
  nameField: "networkName",
  checks: [
    ({ subnetIds }, report) => {
      if (new Set(subnetIds).size < 2) report("subnetIds", "repeats one subnet. Give two, in different zones.");
    },
  ],
});

export interface AwsNetworkArgs extends Inputs<AwsNetworkDeclaration> {}

export interface AwsNetwork extends Outputs<AwsNetworkDeclaration> {}

/**
 * Your own VPC, for one workspace on AWS. A change makes a new network, moves the workspace onto it, and deletes the old one.
 *
 * @example
 * const network = new AwsNetwork("analytics", {
 *   vpcId: "vpc-0a1b2c3d",
 *   subnetIds: ["subnet-0a1b2c3d", "subnet-4e5f6a7b"],
 *   securityGroupIds: ["sg-0a1b2c3d"],
 * });
 */
export class AwsNetwork extends Resource {
  /** The id in the Databricks account. */
  readonly networkId: pulumi.Output<string>;

  constructor(name: string, args: AwsNetworkArgs, opts?: pulumi.CustomResourceOptions) {
    super(awsNetworkDefinition, name, args, opts);
    this.networkId = this.id;
  }
}
