import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { accountField } from "../connections";
import { extraField, ifExistsOrAnotherField, type Inputs, type Outputs, Resource, text } from "../core";
import { configuration, configurationRules, immutable } from "./configuration";
import { roleArn } from "./formats";
import { givenAtCreate } from "./names";

const schema = z.strictObject({
  ...accountField,
  /** The name in the account console. Default: the Pulumi name. */
  credentialsName: text.optional(),
  /** The cross-account role that Databricks assumes. Its external id must be the Databricks account's id. */
  roleArn,
  ...extraField,
  ...ifExistsOrAnotherField,
});

export type AwsCredentialsDeclaration = z.infer<typeof schema>;

export const awsCredentialsDefinition = configuration<AwsCredentialsDeclaration>({
  type: "AwsCredentials",
  schema,
  rules: { ...configurationRules, credentialsName: givenAtCreate, roleArn: immutable() },
  nameField: "credentialsName",
});

export interface AwsCredentialsArgs extends Inputs<AwsCredentialsDeclaration> {}

export interface AwsCredentials extends Outputs<AwsCredentialsDeclaration> {}

/**
 * The IAM role with which Databricks runs machines in your AWS account. A role that was made a moment ago is waited for.
 *
 * @example
 * const credentials = new AwsCredentials("analytics", { roleArn: "arn:aws:iam::123456789012:role/databricks" });
 */
export class AwsCredentials extends Resource {
  /** The id in the Databricks account. */
  readonly credentialsId: pulumi.Output<string>;

  constructor(name: string, args: AwsCredentialsArgs, opts?: pulumi.CustomResourceOptions) {
    super(awsCredentialsDefinition, name, args, opts);
    this.credentialsId = this.id;
  }
}
