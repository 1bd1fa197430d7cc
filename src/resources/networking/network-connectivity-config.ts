import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { ignoringCase, inPlace, option, ownedByKey, replace, type Value } from "../../diff";
import { INSTEAD_OF_ACCOUNT_ID } from "../account/configuration";
import { namesFor } from "../account/names";
import { accountField, accountRule } from "../connections";
import {
  allowReplaceField,
  type Definition,
  extraField,
  ifExistsOrAnotherField,
  type Inputs,
  type Outputs,
  Resource,
} from "../core";

export const MAX_CONFIG_NAME = 30;

const schema = z.strictObject({
  ...accountField,
  /** The name in the account console: 3 to 30 letters, digits, hyphens and underscores. Default: the Pulumi name. */
  name: z
    .string()
    .min(3, "must have at least 3 characters. Set a longer one; the default is the Pulumi name")
    .max(MAX_CONFIG_NAME, "must have at most 30 characters. Set a shorter one; the default is the Pulumi name")
    .regex(/^[\w-]*$/, "may hold only letters, digits, hyphens and underscores. Set one without other characters")
    .optional(),
  /** The region of the workspaces that will use it, such as `"eu-west-1"` or `"westeurope"`. */
  region: z.string().regex(/^[a-z][a-z\d-]*$/i, 'must be the code of a region, such as "eu-west-1" or "westeurope"'),
  ...extraField,
  ...ifExistsOrAnotherField,
  ...allowReplaceField,
});

export type NetworkConnectivityConfigDeclaration = z.infer<typeof schema>;

/** Whether a live name is the declared one, or the stand-in that a config gets where the account allows no namesake. */
export function isConfigName(declared: Value, live: Value): boolean {
  return typeof declared === "string" && namesFor(declared, MAX_CONFIG_NAME).some((name) => name === live);
}

export const networkConnectivityConfigDefinition: Definition<NetworkConnectivityConfigDeclaration> = {
  type: "NetworkConnectivityConfig",
  schema,
  rules: {
    account: accountRule,
    name: inPlace({ satisfiedBy: isConfigName }),
    region: replace("a config stays in its region, and the endpoints of a new one must be approved again", {
      as: ignoringCase,
    }),
    extra: inPlace({ as: ownedByKey, staysIfRemoved: true }),
    ifExists: option(),
    allowReplace: option(),
  },
  nameField: "name",
  identity: ["name", "region"],
  insteadOf: {
    ...INSTEAD_OF_ACCOUNT_ID,
    creationTime: "Remove it: the service sets it.",
    updatedTime: "Remove it: the service sets it.",
    networkConnectivityConfigId: "To take over a config that exists, use the import option.",
    egressConfig: "Databricks fills it in. Declare a PrivateEndpointRule for each target.",
  },
};

export interface NetworkConnectivityConfigArgs extends Inputs<NetworkConnectivityConfigDeclaration> {}

export interface NetworkConnectivityConfig extends Outputs<NetworkConnectivityConfigDeclaration> {}

/**
 * Holds the private endpoints through which the serverless compute of a region's workspaces reaches your resources. A
 * workspace can never be unbound from a config, so one that a workspace still uses is not deleted: it stays, with a warning.
 *
 * @example
 * declare const analytics: AzureWorkspace;
 * const config = new NetworkConnectivityConfig("europe", { region: "westeurope" });
 * new WorkspaceNetwork("analytics", { workspace: analytics, config });
 */
export class NetworkConnectivityConfig extends Resource {
  /** The config's id. */
  readonly networkConnectivityConfigId: pulumi.Output<string>;

  constructor(name: string, args: NetworkConnectivityConfigArgs, opts?: pulumi.CustomResourceOptions) {
    super(networkConnectivityConfigDefinition, name, args, opts);
    this.networkConnectivityConfigId = this.id;
  }
}
