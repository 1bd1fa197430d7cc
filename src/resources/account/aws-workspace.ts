import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { inPlace, type Json, ownedByKey, replace } from "../../diff";
import { type Definition, type Inputs, type Outputs, softLimit, text } from "../core";
import {
  AccountWorkspace,
  accountWorkspaceFields,
  type AccountWorkspaceReferences,
  accountWorkspaceReferences,
  accountWorkspaceRules,
  classicOnly,
  needsStoppedClusters,
  sharesNetwork,
  switchable,
} from "./account-workspace";
import type { AwsCredentials } from "./aws-credentials";
import type { AwsNetwork } from "./aws-network";
import type { AwsStorage } from "./aws-storage";
import { INSTEAD_OF_ACCOUNT_ID } from "./configuration";
import { awsRegion } from "./formats";

const schema = z.strictObject({
  ...accountWorkspaceFields,
  /** The region, such as `"eu-west-1"`. */
  awsRegion,
  /** The id of the `AwsCredentials`. Required, unless the workspace is serverless. */
  credentialsId: text.optional(),
  /** The id of the `AwsStorage`. Required, unless the workspace is serverless: that one has Databricks' storage by default. */
  storageConfigurationId: text.optional(),
  /** What follows the account's prefix in the workspace's host name. The account must have a prefix. Default: random. */
  deploymentName: softLimit(
    z.string().regex(/^[a-z\d]([a-z\d-]*[a-z\d])?$/i, "must be fit for a host name: letters, digits and inner hyphens"),
    { max: 64 },
  ).optional(),
  /** Tags for the workspace and its machines. Only the declared keys are owned. The last tag cannot be removed. */
  customTags: z.record(z.string(), softLimit(z.string(), { max: 255 })).optional(),
});

export type AwsWorkspaceDeclaration = z.infer<typeof schema>;

/** The account's prefix comes first, and stands alone for the word `EMPTY`. */
function isPrefixed(declared: Json, live: Json): boolean {
  if (typeof declared !== "string" || typeof live !== "string") return false;
  return declared === "EMPTY" || live.toLowerCase().endsWith(`-${declared.toLowerCase()}`);
}

export const awsWorkspaceDefinition: Definition<AwsWorkspaceDeclaration> = {
  type: "AwsWorkspace",
  schema,
  shownInId: ["account.accountId", "deploymentName"],
  rules: {
    ...accountWorkspaceRules,
    awsRegion: replace("a workspace stays in its region"),
    credentialsId: switchable,
    storageConfigurationId: replace("a workspace stays on its root bucket"),
    deploymentName: replace("it is part of the workspace's address", { satisfiedBy: isPrefixed }),
    customTags: inPlace({ as: ownedByKey, reason: "tags can take an hour to reach machines" }),
  },
  nameField: "workspaceName",
  references: {
    credentialsId: { as: "credentials", to: { AwsCredentials: "id" } },
    storageConfigurationId: { as: "storage", to: { AwsStorage: "id" } },
    ...accountWorkspaceReferences,
  },
  clashes: (applied, wanted) =>
    (applied.deploymentName !== undefined && applied.deploymentName === wanted.deploymentName) ||
    sharesNetwork(applied, wanted),
  insteadOf: { ...INSTEAD_OF_ACCOUNT_ID, token: "Give the workspace's connection to a Token resource instead." },
  checks: [
    classicOnly(["credentialsId", "storageConfigurationId"], ["credentialsId", "networkId"]),
    ({ customTags = {} }, report) => {
      if ("" in customTags) report("customTags", "has an empty key. Give the tag a name.");
    },
  ],
  advice: [
    needsStoppedClusters,
    ({ args, applied }) =>
      Object.keys(args.customTags ?? {}).some((key) => key.length > 127 && applied?.customTags?.[key] === undefined)
        ? "has a key in customTags of more than the 127 characters that are documented. It is sent, and the service decides."
        : undefined,
    ({ args, applied }) =>
      Object.keys(applied?.customTags ?? {}).length > 0 && Object.keys(args.customTags ?? {}).length === 0
        ? "no longer declares customTags. Databricks cannot remove a workspace's last tag, so its tags stay unless others have added one."
        : undefined,
  ],
};

export interface AwsWorkspaceArgs extends Inputs<AwsWorkspaceDeclaration>, AccountWorkspaceReferences {
  /** In place of `credentialsId`. Like the other resources that are given, they bring their account. */
  credentials?: pulumi.Input<AwsCredentials>;
  /** In place of `storageConfigurationId`. */
  storage?: pulumi.Input<AwsStorage>;
  /** In place of `networkId`. */
  network?: pulumi.Input<AwsNetwork>;
}

export interface AwsWorkspace extends Outputs<AwsWorkspaceDeclaration> {}

/**
 * A workspace on AWS. It is ready for use once it is created. One that fails to launch is deleted again, and the error gives
 * what Databricks found wrong with its network.
 *
 * @example
 * declare const credentials: AwsCredentials, storage: AwsStorage, network: AwsNetwork;
 * const analytics = new AwsWorkspace("analytics", { awsRegion: "eu-west-1", credentials, storage, network });
 * new ClusterPolicy("small", { workspace: analytics.connection, policyFamilyId: "personal-vm" });
 *
 * new AwsWorkspace("sandbox", { awsRegion: "eu-west-1", computeMode: "SERVERLESS" });
 */
export class AwsWorkspace extends AccountWorkspace {
  constructor(name: string, args: AwsWorkspaceArgs, opts?: pulumi.CustomResourceOptions) {
    super(awsWorkspaceDefinition, name, args, opts);
  }
}
