import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { asSet } from "../../diff";
import { accountField } from "../connections";
import {
  exactlyOneOf,
  extraField,
  ifExistsOrAnotherField,
  type Inputs,
  oneOf,
  type Outputs,
  Resource,
  text,
} from "../core";
import { configuration, configurationRules, immutable } from "./configuration";
import { awsRegion, gcpKeyId, keyArn } from "./formats";

const schema = z.strictObject({
  ...accountField,
  /** What the key encrypts: `"MANAGED_SERVICES"` (notebooks, secrets, queries), `"STORAGE"` (root storage, disks), or both. */
  useCases: z.array(oneOf("MANAGED_SERVICES", "STORAGE")).min(1),
  /** A key in AWS KMS. Give this or `gcpKeyInfo`. */
  awsKeyInfo: z
    .strictObject({
      /** The key's ARN. */
      keyArn,
      /** The key's alias, such as `"alias/databricks"`. */
      keyAlias: text.optional(),
      /** Default: the region in the ARN. */
      keyRegion: awsRegion.optional(),
      /** Whether a storage key encrypts the clusters' disks too. Default: `true`. */
      reuseKeyForClusterVolumes: z.boolean().optional(),
    })
    .optional(),
  /** A key in Cloud KMS. */
  gcpKeyInfo: z
    .strictObject({
      /** The key's full name, from `projects/` on. */
      kmsKeyId: gcpKeyId,
      /** Whether you grant Databricks access to the key yourself. Default: `false`, and Databricks grants it as you. */
      manual: z.boolean().optional(),
      /** The service account of Databricks that has access to the key. Default: one that Databricks picks. */
      gcpServiceAccount: z
        .strictObject({
          /** Its address. */
          serviceAccountEmail: text,
        })
        .optional(),
    })
    .optional(),
  ...extraField,
  ...ifExistsOrAnotherField,
});

export type CustomerManagedKeyDeclaration = z.infer<typeof schema>;

export const customerManagedKeyDefinition = configuration<CustomerManagedKeyDeclaration>({
  type: "CustomerManagedKey",
  schema,
  rules: {
    ...configurationRules,
    useCases: immutable({ as: asSet }),
    awsKeyInfo: immutable(),
    "awsKeyInfo.reuseKeyForClusterVolumes": immutable({ absent: true }),
    gcpKeyInfo: immutable(),
    "gcpKeyInfo.manual": immutable({ absent: false }),
  },
  identity: ["awsKeyInfo", "gcpKeyInfo", "useCases"],
  checks: [(args, report) => exactlyOneOf(args, ["awsKeyInfo", "gcpKeyInfo"], report)],
});

export interface CustomerManagedKeyArgs extends Inputs<CustomerManagedKeyDeclaration> {}

export interface CustomerManagedKey extends Outputs<CustomerManagedKeyDeclaration> {}

/**
 * Your own encryption key, for workspaces on AWS or Google Cloud. It has no name, so `ifExists` goes by the key and its use
 * cases. A workspace can change its key for managed services, but never its key for storage: keep the two apart.
 *
 * @example
 * const key = new CustomerManagedKey("notebooks", {
 *   useCases: ["MANAGED_SERVICES"],
 *   awsKeyInfo: { keyArn: "arn:aws:kms:eu-west-1:123456789012:key/1234abcd-12ab-34cd-56ef-1234567890ab" },
 * });
 */
export class CustomerManagedKey extends Resource {
  /** The id in the Databricks account. */
  readonly customerManagedKeyId: pulumi.Output<string>;

  constructor(name: string, args: CustomerManagedKeyArgs, opts?: pulumi.CustomResourceOptions) {
    super(customerManagedKeyDefinition, name, args, opts);
    this.customerManagedKeyId = this.id;
  }
}
