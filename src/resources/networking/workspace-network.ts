import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { inPlace } from "../../diff";
import { switchable } from "../account/account-workspace";
import { assignmentFields, type AssignmentReferences, assignmentRules } from "../account/assignment";
import { INSTEAD_OF_ACCOUNT_ID } from "../account/configuration";
import { type Definition, type Inputs, type Optional, type Outputs, refusal, Resource, text } from "../core";
import { configOwner } from "../account/config-owners";
import type { NetworkConnectivityConfig } from "./network-connectivity-config";
import { DEFAULT_POLICY, type NetworkPolicy } from "./network-policy";

const schema = z.strictObject({
  ...assignmentFields,
  /** The id of a connectivity config in the workspace's region. It can be switched, but not removed. */
  networkConnectivityConfigId: text.optional(),
  /** The id of a network policy. Removing it puts back the one that the workspace had before, or else the default. */
  networkPolicyId: text.optional(),
});

export type WorkspaceNetworkDeclaration = z.infer<typeof schema>;

/** The parent in which the bindings of a workspace are claimed, each under the name of its field. */
export const networkOf = (workspaceId: string | number): string => `network of workspace ${workspaceId}`;

export const workspaceNetworkDefinition: Definition<WorkspaceNetworkDeclaration> = {
  type: "WorkspaceNetwork",
  schema,
  shownInId: ["workspaceId"],
  rules: { ...assignmentRules, networkConnectivityConfigId: switchable, networkPolicyId: inPlace() },
  outputs: ["earlierNetworkPolicyId"],
  references: {
    // The first resource that is given brings the account, and an Azure workspace has none to bring.
    networkConnectivityConfigId: { as: "config", to: { NetworkConnectivityConfig: "id" } },
    networkPolicyId: { as: "policy", to: { NetworkPolicy: "id" } },
    workspaceId: { as: "workspace", to: { AwsWorkspace: "id", GcpWorkspace: "id", AzureWorkspace: "id" } },
  },
  claims: {
    WorkspaceNetwork: (args: WorkspaceNetworkDeclaration) => ({
      parent: networkOf(args.workspaceId),
      items: ["networkConnectivityConfigId", "networkPolicyId"].filter((field) => field in args),
      at: [],
    }),
  },
  insteadOf: INSTEAD_OF_ACCOUNT_ID,
  advice: [
    ({ args, applied }) =>
      "networkConnectivityConfigId" in args && applied?.networkConnectivityConfigId === undefined
        ? "binds a connectivity config, which cannot be undone: the workspace can move to another, but never go without one."
        : undefined,
    ({ args, applied, outputs }) => {
      if (applied?.networkPolicyId === undefined || "networkPolicyId" in args) return undefined;
      const earlier = (outputs?.earlierNetworkPolicyId as string | undefined) ?? DEFAULT_POLICY;
      return `no longer declares a policy. Unless another resource does, the workspace goes back to "${earlier}", which may allow more.`;
    },
  ],
};

export interface WorkspaceNetworkArgs
  extends Inputs<Optional<WorkspaceNetworkDeclaration, "workspaceId">>, AssignmentReferences {
  /** The connectivity config, in place of `networkConnectivityConfigId`. It brings its account. */
  config?: pulumi.Input<NetworkConnectivityConfig>;
  /** The network policy, in place of `networkPolicyId`. It brings its account. */
  policy?: pulumi.Input<NetworkPolicy>;
}

export interface WorkspaceNetwork extends Outputs<WorkspaceNetworkDeclaration> {}

/**
 * Binds a connectivity config, a network policy or both to a workspace on any cloud. Removing the resource puts back the
 * workspace's earlier policy. The config stays bound, as Databricks cannot unbind one.
 *
 * @example
 * declare const analytics: AzureWorkspace, config: NetworkConnectivityConfig, policy: NetworkPolicy;
 * new WorkspaceNetwork("analytics", { workspace: analytics, config, policy });
 */
export class WorkspaceNetwork extends Resource {
  /** The policy that the workspace goes back to when `networkPolicyId` is no longer declared. If absent, the default. */
  declare readonly earlierNetworkPolicyId: pulumi.Output<string | undefined>;

  constructor(name: string, args: WorkspaceNetworkArgs, opts?: pulumi.CustomResourceOptions) {
    refuseSecondConfig(name, { ...args });
    super(workspaceNetworkDefinition, name, args, opts);
  }
}

function refuseSecondConfig(name: string, args: WorkspaceNetworkArgs): void {
  const owner = configOwner(args.workspace ?? args.workspaceId);
  if (owner === undefined || (args.config ?? args.networkConnectivityConfigId) === undefined) return;
  throw refusal(
    `WorkspaceNetwork "${name}" and ${owner} both declare networkConnectivityConfigId, and each would undo the ` +
      `other. Remove it from one of them.`,
  );
}
