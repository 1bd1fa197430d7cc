import type * as pulumi from "@pulumi/pulumi";
import { get } from "lodash";
import { type Definition, type Inputs, listed, type Outputs } from "../core";
import { ARM_ID_PARTS, AZURE_PROVIDERS, hasSameArmId, isSameName, pastTagLimits } from "./fields";
import { azureWorkspaceChecks } from "./workspace-checks";
import { type AzureWorkspaceDeclaration, azureWorkspaceSchema } from "./workspace-fields";
import { azureWorkspaceRules, azureWorkspaceRulesFor, CUSTOM_NETWORK } from "./workspace-rules";
import { Workspace } from "../workspace";
import { parseWorkspaceId } from "../workspace-id";

const OUTLIVING = ["managedResourceGroupId", "parameters.storageAccountName"] as const;

export const azureWorkspaceDefinition: Definition<AzureWorkspaceDeclaration> = {
  type: "AzureWorkspace",
  schema: azureWorkspaceSchema,
  rules: azureWorkspaceRules,
  rulesFor: azureWorkspaceRulesFor,
  spelling: "camelCase",
  nameField: "name",
  identity: ["resourceGroupName", "name"],
  inId: ARM_ID_PARTS,
  outputs: ["managedResourceGroupName", "storageAccountIdentity", "managedDiskIdentity", "diskEncryptionSetId"],
  clashes: hasSameArmId,
  foreignProviders: AZURE_PROVIDERS,
  obstacle: (applied, wanted) => {
    const reused = OUTLIVING.filter((field) => isSameName(get(applied, field), get(wanted, field)));
    return reused.length > 0
      ? `Its managed resource group and storage can outlive it, so the new one needs others. Change or remove ${listed(reused)}.`
      : undefined;
  },
  insteadOf: {
    workspaceName: "Write name.",
    customParameters: "Write parameters.",
    managedResourceGroupName: "Give the group's ARM id as managedResourceGroupId, or leave it to be named.",
    properties: "Write its fields beside location and sku.",
  },
  checks: azureWorkspaceChecks,
  advice: [
    pastTagLimits,
    ({ changes, fields }) => {
      const moved = changes.filter(
        ({ path, kind, effect }) =>
          kind !== "unknown" && effect === "inPlace" && CUSTOM_NETWORK.some((field) => field === path[1]),
      );
      return moved.length > 0 ? `moves to another network (${fields(moved)}). Stop all its compute first.` : undefined;
    },
  ],
};

/** An identity that Azure made for the workspace. */
export interface ManagedIdentity {
  principalId: string;
  tenantId: string;
  type: string;
}

export interface AzureWorkspaceArgs extends Inputs<AzureWorkspaceDeclaration> {}

export interface AzureWorkspace extends Outputs<AzureWorkspaceDeclaration> {}

/**
 * An Azure Databricks workspace. A change that would replace it is refused without `allowReplace`. To adopt one, give its
 * ARM id as the `import` option.
 *
 * @example
 * const analytics = new AzureWorkspace("analytics", {
 *   resourceGroupName: "data",
 *   location: "westeurope",
 *   sku: "premium",
 *   tags: { team: "data" },
 * });
 * new ClusterPolicy("small", { workspace: analytics.connection, definition: {} });
 */
export class AzureWorkspace extends Workspace {
  /** The ARM id. */
  readonly resourceId: pulumi.Output<string>;
  /** The resource group that Databricks manages. A serverless workspace has none. */
  declare readonly managedResourceGroupName: pulumi.Output<string | undefined>;
  /** With `parameters.prepareEncryption`: the identity that needs access to the key in `parameters.encryption`. */
  declare readonly storageAccountIdentity: pulumi.Output<ManagedIdentity | undefined>;
  /** With a key for managed disks: the identity that needs access to it. */
  declare readonly managedDiskIdentity: pulumi.Output<ManagedIdentity | undefined>;
  /** With a key for managed disks: the ARM id of their encryption set. */
  declare readonly diskEncryptionSetId: pulumi.Output<string | undefined>;

  constructor(name: string, args: AzureWorkspaceArgs, opts?: pulumi.CustomResourceOptions) {
    super(azureWorkspaceDefinition, name, args, opts, args);
    this.resourceId = this.id.apply((id) => parseWorkspaceId(id)?.azureResourceId ?? id);
  }
}
