import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import {
  conditional,
  type Effect,
  ignoringCase,
  inPlace,
  option,
  ownedByKey,
  replace,
  type Rule,
  type Value,
} from "../../diff";
import { accountField, accountRule } from "../connections";
import {
  type Advice,
  allowReplaceField,
  anyCaseOf,
  type Check,
  extraField,
  ifExistsOrAnotherField,
  oneOf,
  resolveReferences,
  type References,
  type Shape,
  softLimit,
  text,
} from "../core";
import { noteConfigOwner } from "./config-owners";
import type { NetworkConnectivityConfig } from "../networking/network-connectivity-config";
import { Workspace } from "../workspace";
import type { CustomerManagedKey } from "./customer-managed-key";
import { goesBy } from "./names";
import type { PrivateAccessSettings } from "./private-access-settings";

/** What the workspaces on AWS and on Google Cloud both have. */
export const accountWorkspaceFields = {
  ...accountField,
  /** The name that people see. Default: the Pulumi name. */
  workspaceName: softLimit(text, { max: 100 }).optional(),
  /** `"HYBRID"` runs clusters in your cloud account; `"SERVERLESS"` has serverless compute only. Default: `"HYBRID"`. */
  computeMode: oneOf("HYBRID", "SERVERLESS").optional(),
  /** Your own network. It can be switched for another, but not added later. Default: one that Databricks makes. */
  networkId: text.optional(),
  /** Who may connect privately. They can be added or switched, but not removed. */
  privateAccessSettingsId: text.optional(),
  /** The key for notebooks, secrets and queries. It can be added or switched, but not removed. */
  managedServicesCustomerManagedKeyId: text.optional(),
  /** The key for root storage. It can be added, and then stays. */
  storageCustomerManagedKeyId: text.optional(),
  /** The network configuration of serverless compute, unless a `WorkspaceNetwork` binds it. It can be added or switched, but not removed. */
  networkConnectivityConfigId: text.optional(),
  /** The plan, such as `"PREMIUM"`. Default: the account's. */
  pricingTier: anyCaseOf("STANDARD", "PREMIUM", "ENTERPRISE", "DEDICATED", "COMMUNITY_EDITION").optional(),
  ...extraField,
  ...ifExistsOrAnotherField,
  ...allowReplaceField,
};

export type AccountWorkspaceDeclaration = z.infer<z.ZodObject<typeof accountWorkspaceFields>>;

/** An id that can be set in place from some values, and never taken away. */
function oneWay(reason: string, canBeSetFrom: (from: Value) => boolean): Rule {
  const ifSet = (from: Value): Effect => (canBeSetFrom(from) ? "inPlace" : "replace");
  return conditional(reason, ifSet, { ifUnknown: ifSet, staysIfRemoved: true });
}

export const switchable = inPlace({ reason: "it can be switched, but not removed", staysIfRemoved: true });

export const accountWorkspaceRules = {
  account: accountRule,
  workspaceName: replace("the API cannot rename a workspace", {
    satisfiedBy: goesBy,
    refusal: "Rename it in the workspace's settings instead, and then deploy with --refresh.",
  }),
  computeMode: replace("a workspace keeps its kind of compute", { absent: "HYBRID" }),
  networkId: oneWay("only a workspace that has a network of yours can move to another", (from) => from !== undefined),
  privateAccessSettingsId: switchable,
  managedServicesCustomerManagedKeyId: switchable,
  storageCustomerManagedKeyId: oneWay("a storage key can be added, but not changed", (from) => from === undefined),
  networkConnectivityConfigId: switchable,
  pricingTier: replace("the API cannot change a workspace's plan", {
    as: ignoringCase,
    refusal: "Change the plan in the account console instead, and then deploy with --refresh.",
  }),
  extra: inPlace({ as: ownedByKey, staysIfRemoved: true }),
  ifExists: option(),
  allowReplace: option(),
};

export const accountWorkspaceReferences: References = {
  networkId: { as: "network", to: { AwsNetwork: "id", GcpNetwork: "id" } },
  privateAccessSettingsId: { as: "privateAccessSettings", to: { PrivateAccessSettings: "id" } },
  managedServicesCustomerManagedKeyId: { as: "managedServicesCustomerManagedKey", to: { CustomerManagedKey: "id" } },
  storageCustomerManagedKeyId: { as: "storageCustomerManagedKey", to: { CustomerManagedKey: "id" } },
  networkConnectivityConfigId: { as: "networkConnectivityConfig", to: { NetworkConnectivityConfig: "id" } },
};

export interface AccountWorkspaceReferences {
  /** In place of `privateAccessSettingsId`. */
  privateAccessSettings?: pulumi.Input<PrivateAccessSettings>;
  /** In place of `managedServicesCustomerManagedKeyId`. */
  managedServicesCustomerManagedKey?: pulumi.Input<CustomerManagedKey>;
  /** In place of `storageCustomerManagedKeyId`. */
  storageCustomerManagedKey?: pulumi.Input<CustomerManagedKey>;
  /** In place of `networkConnectivityConfigId`. */
  networkConnectivityConfig?: pulumi.Input<NetworkConnectivityConfig>;
}

/** Checks the arguments that only a workspace with clusters in your own cloud account has. */
export function classicOnly<Args extends AccountWorkspaceDeclaration>(
  needed: readonly (keyof Args & string)[],
  barred: readonly (keyof Args & string)[],
): Check<Args> {
  return (args, report) => {
    if (args.computeMode === "SERVERLESS") {
      for (const field of barred.filter((name) => name in args))
        report(field, "has no place in a serverless workspace. Remove it, or remove computeMode.");
    } else if ((args.computeMode ?? "HYBRID") === "HYBRID") {
      for (const field of needed.filter((name) => !(name in args)))
        report(field, 'is required. Add it, or set computeMode: "SERVERLESS".');
    }
  };
}

/** A network is used by one workspace at a time. */
export function sharesNetwork(applied: AccountWorkspaceDeclaration, wanted: AccountWorkspaceDeclaration): boolean {
  return applied.networkId !== undefined && applied.networkId === wanted.networkId;
}

export const needsStoppedClusters: Advice<AccountWorkspaceDeclaration> = ({ args, changes, fields }) => {
  const writes = changes.filter(({ effect, path }) => effect === "inPlace" && path[0] !== "customTags");
  if (writes.length === 0 || args.computeMode === "SERVERLESS") return undefined;
  return `takes a change of ${fields(writes)} only while all its clusters are stopped. Start none for 20 minutes after it.`;
};

/** A workspace that the account API makes. */
export abstract class AccountWorkspace extends Workspace {
  protected constructor(definition: Shape, name: string, args: object, opts?: pulumi.CustomResourceOptions) {
    // The account whose `auth` the connection inherits may come with the credentials or the network.
    const subject = `${definition.type} "${name}"`;
    const inputs = resolveReferences(subject, { ...args }, definition.references ?? {}, ["account"]);
    super(definition, name, inputs, opts, inputs.account);
    noteConfigOwner(subject, inputs, [this, this.workspaceId]);
  }
}
