import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { accountField } from "../connections";
import { extraField, ifExistsOrAnotherField, type Inputs, type Outputs, Resource } from "../core";
import { configuration, configurationRules, immutable } from "./configuration";
import { gcpName, gcpRegion } from "./formats";
import { networkFields, networkRules } from "./network";

const schema = z.strictObject({
  ...accountField,
  ...networkFields,
  /** The VPC and its subnet. */
  gcpNetworkInfo: z.strictObject({
    /** The project that holds the VPC: for a shared VPC, the host project. */
    networkProjectId: gcpName,
    /** The VPC's name. */
    vpcId: gcpName,
    /** The subnet's name. */
    subnetId: gcpName,
    /** The subnet's region, which is the workspace's too. */
    subnetRegion: gcpRegion,
  }),
  ...extraField,
  ...ifExistsOrAnotherField,
});

export type GcpNetworkDeclaration = z.infer<typeof schema>;

export const gcpNetworkDefinition = configuration<GcpNetworkDeclaration>({
  type: "GcpNetwork",
  schema,
  rules: { ...configurationRules, ...networkRules, gcpNetworkInfo: immutable() },
  nameField: "networkName",
});

export interface GcpNetworkArgs extends Inputs<GcpNetworkDeclaration> {}

export interface GcpNetwork extends Outputs<GcpNetworkDeclaration> {}

/**
 * Your own VPC, for one workspace on Google Cloud. A change makes a new network, moves the workspace onto it, and deletes the
 * old one.
 *
 * @example
 * const network = new GcpNetwork("analytics", {
 *   gcpNetworkInfo: { networkProjectId: "acme-data", vpcId: "data", subnetId: "nodes", subnetRegion: "europe-west1" },
 * });
 */
export class GcpNetwork extends Resource {
  /** The id in the Databricks account. */
  readonly networkId: pulumi.Output<string>;

  constructor(name: string, args: GcpNetworkArgs, opts?: pulumi.CustomResourceOptions) {
    super(gcpNetworkDefinition, name, args, opts);
    this.networkId = this.id;
  }
}
