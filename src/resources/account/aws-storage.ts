import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { accountField } from "../connections";
import { extraField, ifExistsOrAnotherField, type Inputs, type Outputs, Resource, text } from "../core";
import { configuration, configurationRules, immutable } from "./configuration";
import { bucketName, roleArn } from "./formats";
import { givenAtCreate } from "./names";

const schema = z.strictObject({
  ...accountField,
  /** The name in the account console. Default: the Pulumi name. */
  storageConfigurationName: text.optional(),
  /** The workspace's root bucket, which must be in its region. */
  bucketName,
  /** The role with which Unity Catalog reaches the bucket, for the workspace's own catalog. */
  roleArn: roleArn.optional(),
  ...extraField,
  ...ifExistsOrAnotherField,
});

export type AwsStorageDeclaration = z.infer<typeof schema>;

export const awsStorageDefinition = configuration<AwsStorageDeclaration>({
  type: "AwsStorage",
  schema,
  rules: {
    ...configurationRules,
    storageConfigurationName: givenAtCreate,
    bucketName: immutable(),
    roleArn: immutable(),
  },
  nameField: "storageConfigurationName",
});

export interface AwsStorageArgs extends Inputs<AwsStorageDeclaration> {}

export interface AwsStorage extends Outputs<AwsStorageDeclaration> {}

/**
 * The root bucket of a workspace on AWS. A workspace cannot move to other storage, so replacing this replaces the workspace,
 * which refuses that without `allowReplace`.
 *
 * @example
 * const storage = new AwsStorage("analytics", { bucketName: "acme-databricks-root" });
 */
export class AwsStorage extends Resource {
  /** The id in the Databricks account. */
  readonly storageConfigurationId: pulumi.Output<string>;

  constructor(name: string, args: AwsStorageArgs, opts?: pulumi.CustomResourceOptions) {
    super(awsStorageDefinition, name, args, opts);
    this.storageConfigurationId = this.id;
  }
}
