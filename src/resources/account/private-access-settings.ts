import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { inPlace, option, ownedByEntry, ownedByKey, replace } from "../../diff";
import { accountField } from "../connections";
import {
  exclusiveField,
  extraField,
  ifExistsOrAnotherField,
  type Inputs,
  oneOf,
  type Outputs,
  Resource,
  text,
} from "../core";
import { configuration, configurationRules } from "./configuration";
import { longName } from "./formats";
import { goesBy } from "./names";
import { registeredEndpoint } from "./network";
import type { VpcEndpoint } from "./vpc-endpoint";

const schema = z.strictObject({
  ...accountField,
  /** The name in the account console. Default: the Pulumi name. */
  privateAccessSettingsName: longName.optional(),
  /** The region of the workspaces that use these settings. */
  region: text,
  /** Whether the workspaces can be reached from the internet too. The clouds differ in their defaults, so this has none. */
  publicAccessEnabled: z.boolean(),
  /** Which endpoints may connect: all those of the `"ACCOUNT"`, or each `"ENDPOINT"` that is listed. Default: `"ACCOUNT"`. */
  privateAccessLevel: oneOf("ACCOUNT", "ENDPOINT").optional(),
  /** The endpoints that may connect, by their Databricks ids. Only the declared ones are owned. */
  allowedVpcEndpointIds: z.array(registeredEndpoint).optional(),
  ...exclusiveField,
  ...extraField,
  ...ifExistsOrAnotherField,
});

export type PrivateAccessSettingsDeclaration = z.infer<typeof schema>;

export const privateAccessSettingsDefinition = configuration<PrivateAccessSettingsDeclaration>({
  type: "PrivateAccessSettings",
  schema,
  rules: {
    ...configurationRules,
    privateAccessSettingsName: inPlace({ satisfiedBy: goesBy }),
    region: replace("the settings are for one region"),
    publicAccessEnabled: inPlace({ absent: false }),
    privateAccessLevel: inPlace({ absent: "ACCOUNT" }),
    allowedVpcEndpointIds: inPlace({ as: ownedByEntry }),
    exclusive: option(),
    extra: inPlace({ as: ownedByKey }),
  },
  nameField: "privateAccessSettingsName",
  references: { allowedVpcEndpointIds: { as: "allowedVpcEndpoints", to: { VpcEndpoint: "id" } } },
  collection: "allowedVpcEndpointIds",
  advice: [
    ({ args: { allowedVpcEndpointIds = [], privateAccessLevel = "ACCOUNT" }, applied, changes }) =>
      allowedVpcEndpointIds.length > 0 && privateAccessLevel === "ACCOUNT" && (!applied || changes.length > 0)
        ? 'lets in every endpoint of the account, as allowedVpcEndpointIds keeps nobody out by itself. Set privateAccessLevel: "ENDPOINT".'
        : undefined,
  ],
});

export interface PrivateAccessSettingsArgs extends Inputs<PrivateAccessSettingsDeclaration> {
  /** The endpoints, in place of `allowedVpcEndpointIds`. They bring their account. */
  allowedVpcEndpoints?: pulumi.Input<pulumi.Input<VpcEndpoint>[]>;
}

export interface PrivateAccessSettings extends Outputs<PrivateAccessSettingsDeclaration> {}

/**
 * Who may reach workspaces over PrivateLink or Private Service Connect. Many workspaces of a region can share one. A change
 * takes some minutes to reach them.
 *
 * @example
 * declare const office: VpcEndpoint;
 * const access = new PrivateAccessSettings("office-only", {
 *   region: "eu-west-1",
 *   publicAccessEnabled: false,
 *   privateAccessLevel: "ENDPOINT",
 *   allowedVpcEndpoints: [office],
 * });
 */
export class PrivateAccessSettings extends Resource {
  /** The id in the Databricks account. */
  readonly privateAccessSettingsId: pulumi.Output<string>;

  constructor(name: string, args: PrivateAccessSettingsArgs, opts?: pulumi.CustomResourceOptions) {
    super(privateAccessSettingsDefinition, name, args, opts);
    this.privateAccessSettingsId = this.id;
  }
}
