import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import type { ArmResource } from "../api/azure/resources";
import { compact } from "../diff";
import { azureFields } from "../resources/azure/fields";
import type { WorkspaceConnection } from "../resources/connections";
import { type Inputs, text } from "../resources/core";
import { type Lookup, type LookupOptions, lookUp, lookUpOutput, theOnly } from "./lookup";

const schema = z.strictObject({
  /** The workspace's name in Azure. */
  name: text,
  /** Its resource group. */
  resourceGroupName: azureFields.resourceGroupName,
  /** The subscription. Default: `azure-native:subscriptionId` or `ARM_SUBSCRIPTION_ID`. */
  subscriptionId: azureFields.subscriptionId,
  /** Which identity signs in to Azure, and later to the workspace. Default: what Pulumi config, the environment or the Azure CLI gives. */
  auth: azureFields.auth,
});

export type GetAzureWorkspaceArgs = z.infer<typeof schema>;

export interface GetAzureWorkspaceResult {
  /** What the resources inside take as `workspace`. */
  readonly connection: WorkspaceConnection;
  /** The workspace's address, with `https://`. */
  readonly url: string;
  /** The workspace's numeric id, as text. */
  readonly workspaceId: string;
  /** The ARM id. */
  readonly resourceId: string;
  /** The region. */
  readonly location: string;
  /** The tier, such as `"premium"`. */
  readonly sku?: string;
  /** Its tags. */
  readonly tags: Record<string, string>;
  /** The ARM id of the resource group that Databricks manages. A serverless workspace has none. */
  readonly managedResourceGroupId?: string;
}

const lookup: Lookup<GetAzureWorkspaceArgs, GetAzureWorkspaceResult> = {
  name: "getAzureWorkspace",
  schema,
  checks: [
    ({ name, auth }, report) => {
      if (!/^[\w-]+$/.test(name)) report("name", "must be the workspace's name alone, not its ARM id or address.");
      if (auth?.token)
        report("auth.token", "does not open Azure Resource Manager. Remove it, and sign in to Azure instead.");
    },
  ],
  async find(args, runtime) {
    const [{ Inventory }, { parseHost }] = await Promise.all([
      import("../providers/inventory.js"),
      import("../api/sign-in/address.js"),
    ]);
    const inventory = new Inventory(runtime, "AzureWorkspace", args);
    const step = inventory.step("adopt");
    // The handler's own steps wait for a workspace that Azure is still making.
    const ids = (await inventory.handler.find?.(step, { skipCache: true })) ?? [];
    const found = await Promise.all(ids.map((id) => inventory.handler.read(step, id)));
    const matches = found.flatMap((live) => (live ? (live.raw as ArmResource) : []));
    const what = `workspace of that name in that resource group`;
    const { id, location, sku, tags = {}, properties } = theOnly(matches, what, (match) => match.id);
    const { workspaceId, workspaceUrl, managedResourceGroupId } = properties;
    if (!workspaceId || !workspaceUrl) throw new Error(`${id} never came up. Look at its deployment in Azure.`);
    const { host } = parseHost(workspaceUrl);
    const connection = { host, workspaceId, azureResourceId: id, auth: args.auth };
    const result = {
      connection,
      url: host,
      workspaceId,
      resourceId: id,
      location,
      sku: sku?.name,
      tags,
      managedResourceGroupId,
    };
    return compact(result) as unknown as GetAzureWorkspaceResult;
  },
};

/**
 * Finds an Azure Databricks workspace that another stack or tool made, and gives its connection.
 *
 * @example
 * const { connection } = getAzureWorkspaceOutput({ name: "analytics", resourceGroupName: "data" });
 * new ClusterPolicy("small", { workspace: connection, definition: {} });
 */
export function getAzureWorkspace(args: GetAzureWorkspaceArgs): Promise<GetAzureWorkspaceResult> {
  return lookUp(lookup, args);
}

/** `getAzureWorkspace`, for arguments that may be outputs. */
export function getAzureWorkspaceOutput(
  args: Inputs<GetAzureWorkspaceArgs>,
  opts?: LookupOptions,
): pulumi.Output<GetAzureWorkspaceResult> {
  return lookUpOutput(lookup, args, opts);
}
