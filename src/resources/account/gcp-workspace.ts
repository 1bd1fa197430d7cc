import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { replace } from "../../diff";
import { atMostOneOf, type Definition, type Inputs, type Outputs } from "../core";
import {
  AccountWorkspace,
  accountWorkspaceFields,
  type AccountWorkspaceReferences,
  accountWorkspaceReferences,
  accountWorkspaceRules,
  classicOnly,
  needsStoppedClusters,
  sharesNetwork,
} from "./account-workspace";
import { INSTEAD_OF_ACCOUNT_ID } from "./configuration";
import { gcpName, gcpRegion } from "./formats";
import type { GcpNetwork } from "./gcp-network";

const schema = z.strictObject({
  ...accountWorkspaceFields,
  /** The region, such as `"europe-west1"`. */
  location: gcpRegion,
  /** Where the workspace's machines and buckets go. Required, unless the workspace is serverless. */
  cloudResourceContainer: z
    .strictObject({
      /** The place in Google Cloud. */
      gcp: z.strictObject({
        /** The project's id. */
        projectId: gcpName,
      }),
    })
    .optional(),
  /** Shapes the network that Databricks makes, where you give none. */
  gcpManagedNetworkConfig: z
    .strictObject({
      /** The subnet's range, such as `"10.0.0.0/20"`. */
      subnetCidr: z.cidrv4('must be a range of addresses, such as "10.0.0.0/20"'),
    })
    .optional(),
});

export type GcpWorkspaceDeclaration = z.infer<typeof schema>;

export const gcpWorkspaceDefinition: Definition<GcpWorkspaceDeclaration> = {
  type: "GcpWorkspace",
  schema,
  shownInId: ["account.accountId"],
  rules: {
    ...accountWorkspaceRules,
    location: replace("a workspace stays in its region"),
    cloudResourceContainer: replace("a workspace stays in its project"),
    gcpManagedNetworkConfig: replace("the network is made with the workspace"),
  },
  nameField: "workspaceName",
  references: accountWorkspaceReferences,
  clashes: sharesNetwork,
  insteadOf: {
    ...INSTEAD_OF_ACCOUNT_ID,
    customTags: "Remove it: only workspaces on AWS have tags.",
    gkeConfig: "Remove it: workspaces no longer run on GKE.",
  },
  checks: [
    classicOnly(["cloudResourceContainer"], ["networkId", "gcpManagedNetworkConfig"]),
    (args, report) => atMostOneOf(args, ["networkId", "gcpManagedNetworkConfig"], report),
  ],
  advice: [needsStoppedClusters],
};

export interface GcpWorkspaceArgs extends Inputs<GcpWorkspaceDeclaration>, AccountWorkspaceReferences {
  /** In place of `networkId`. Like the other resources that are given, it brings its account. */
  network?: pulumi.Input<GcpNetwork>;
}

export interface GcpWorkspace extends Outputs<GcpWorkspaceDeclaration> {}

/**
 * A workspace on Google Cloud. Databricks builds it in your project as whoever signs in, so sign in with a Google service
 * account. One that fails to launch is deleted again, and the error gives what Databricks found wrong with its network.
 *
 * @example
 * const analytics = new GcpWorkspace("analytics", {
 *   account: { accountId: "0d26daa6-5e44-4c97-a497-ef015f91254a", host: "https://accounts.gcp.databricks.com" },
 *   location: "europe-west1",
 *   cloudResourceContainer: { gcp: { projectId: "acme-data" } },
 * });
 */
export class GcpWorkspace extends AccountWorkspace {
  constructor(name: string, args: GcpWorkspaceArgs, opts?: pulumi.CustomResourceOptions) {
    super(gcpWorkspaceDefinition, name, args, opts);
  }
}
