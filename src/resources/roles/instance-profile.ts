import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { inPlace, option, replace } from "../../diff";
import { roleArn } from "../account/formats";
import { INSTEAD_OF_PROVIDER_CONFIG, workspaceField, workspaceRule } from "../connections";
import { type Definition, ifExistsField, type Inputs, type Outputs, Resource } from "../core";

export const PROFILE_ARN = /^arn:aws[a-z-]*:iam::\d{12}:instance-profile\/\S+$/;

const schema = z.strictObject({
  ...workspaceField,
  /** The ARN of the instance profile, which is also the resource's id. */
  instanceProfileArn: z
    .string()
    .regex(
      PROFILE_ARN,
      'must be the ARN of an instance profile and not of its role, such as "arn:aws:iam::123456789012:instance-profile/etl"',
    ),
  /** The ARN of the profile's role. Serverless SQL needs it if the role and the profile have different names. */
  iamRoleArn: roleArn.optional(),
  /** The profile's role only assumes other roles, for credential passthrough. Default: `false`. */
  isMetaInstanceProfile: z.boolean().optional(),
  /** Registers the profile without the dry run of a launch with it. Default: `false`. */
  skipValidation: z.boolean().optional(),
  ...ifExistsField,
});

export type InstanceProfileDeclaration = z.infer<typeof schema>;

export const instanceProfileDefinition: Definition<InstanceProfileDeclaration> = {
  type: "InstanceProfile",
  schema,
  rules: {
    workspace: workspaceRule,
    instanceProfileArn: replace("another ARN is another profile"),
    iamRoleArn: inPlace(),
    isMetaInstanceProfile: replace("only the role of a registered profile can change", { absent: false }),
    skipValidation: option(),
    ifExists: option(),
  },
  identity: ["instanceProfileArn"],
  shownInId: ["instanceProfileArn"],
  holds: { contents: "the roles that let principals use it" },
  insteadOf: INSTEAD_OF_PROVIDER_CONFIG,
};

export interface InstanceProfileArgs extends Inputs<InstanceProfileDeclaration> {}

export interface InstanceProfile extends Outputs<InstanceProfileDeclaration> {}

/**
 * Registers an AWS instance profile in a workspace, so that clusters can run with it. {@link Roles} says who may use it.
 * Removing the resource leaves the profile in AWS, and running clusters keep it.
 *
 * @example
 * new InstanceProfile("etl", { instanceProfileArn: "arn:aws:iam::123456789012:instance-profile/etl" });
 */
export class InstanceProfile extends Resource {
  constructor(name: string, args: InstanceProfileArgs, opts?: pulumi.CustomResourceOptions) {
    super(instanceProfileDefinition, name, args, opts);
  }
}
