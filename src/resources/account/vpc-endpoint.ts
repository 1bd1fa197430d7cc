import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { accountField } from "../connections";
import { exactlyOneOf, extraField, ifExistsOrAnotherField, type Inputs, type Outputs, Resource, text } from "../core";
import { configuration, configurationRules, immutable } from "./configuration";
import { awsId, awsRegion, gcpName, gcpRegion } from "./formats";
import { givenAtCreate } from "./names";

const schema = z.strictObject({
  ...accountField,
  /** The name in the account console. Default: the Pulumi name. */
  vpcEndpointName: text.optional(),
  /** An AWS PrivateLink endpoint. Give this with `region`, or give `gcpVpcEndpointInfo`. */
  awsVpcEndpointId: awsId("vpce", "a VPC endpoint").optional(),
  /** The region of the AWS endpoint. */
  region: awsRegion.optional(),
  /** A Private Service Connect endpoint. */
  gcpVpcEndpointInfo: z
    .strictObject({
      /** The project that holds the endpoint. */
      projectId: gcpName,
      /** The endpoint's name. */
      pscEndpointName: gcpName,
      /** The endpoint's region. */
      endpointRegion: gcpRegion,
    })
    .optional(),
  ...extraField,
  ...ifExistsOrAnotherField,
});

export type VpcEndpointDeclaration = z.infer<typeof schema>;

export const vpcEndpointDefinition = configuration<VpcEndpointDeclaration>({
  type: "VpcEndpoint",
  schema,
  rules: {
    ...configurationRules,
    vpcEndpointName: givenAtCreate,
    awsVpcEndpointId: immutable(),
    region: immutable(),
    gcpVpcEndpointInfo: immutable(),
  },
  nameField: "vpcEndpointName",
  checks: [
    (args, report) => exactlyOneOf(args, ["awsVpcEndpointId", "gcpVpcEndpointInfo"], report),
    (args, report) => {
      if ("awsVpcEndpointId" in args && !("region" in args))
        report("region", "is required with awsVpcEndpointId. Add it.");
      if ("gcpVpcEndpointInfo" in args && "region" in args) {
        report("region", "is for AWS. Remove it: gcpVpcEndpointInfo has its own endpointRegion.");
      }
    },
  ],
});

export interface VpcEndpointArgs extends Inputs<VpcEndpointDeclaration> {}

export interface VpcEndpoint extends Outputs<VpcEndpointDeclaration> {}

/**
 * Registers a PrivateLink or Private Service Connect endpoint with the account. On AWS it waits until Databricks has accepted
 * the endpoint.
 *
 * @example
 * const relay = new VpcEndpoint("relay", { awsVpcEndpointId: "vpce-0a1b2c3d4e5f67890", region: "eu-west-1" });
 */
export class VpcEndpoint extends Resource {
  /** The id in the Databricks account, which networks and private access settings take. */
  readonly vpcEndpointId: pulumi.Output<string>;

  constructor(name: string, args: VpcEndpointArgs, opts?: pulumi.CustomResourceOptions) {
    super(vpcEndpointDefinition, name, args, opts);
    this.vpcEndpointId = this.id;
  }
}
