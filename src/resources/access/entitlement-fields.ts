import { mapValues } from "lodash";
import { z } from "zod";
import { inPlace, type Rule } from "../../diff";
import type { Check } from "../core";

export const entitlementFields = {
  /** May open the workspace. `false` takes that away. Default: left as it is. */
  workspaceAccess: z.boolean().optional(),
  /** May use Databricks SQL. `false` takes that away. Default: left as it is. */
  databricksSqlAccess: z.boolean().optional(),
  /** May use only what is shared with consumers. It excludes the two above. `false` takes it away. Default: left as it is. */
  workspaceConsume: z.boolean().optional(),
  /** May create clusters with no policy. `false` takes that away. Default: left as it is. */
  allowClusterCreate: z.boolean().optional(),
  /** May create instance pools. `false` takes that away. Default: left as it is. */
  allowInstancePoolCreate: z.boolean().optional(),
};

export type EntitlementField = keyof typeof entitlementFields;

export type Entitled = Partial<Record<EntitlementField, boolean>>;

/** What the service calls each. */
export const ENTITLEMENTS: Readonly<Record<EntitlementField, string>> = {
  workspaceAccess: "workspace-access",
  databricksSqlAccess: "databricks-sql-access",
  workspaceConsume: "workspace-consume",
  allowClusterCreate: "allow-cluster-create",
  allowInstancePoolCreate: "allow-instance-pool-create",
};

export const ENTITLEMENT_FIELDS = Object.keys(ENTITLEMENTS) as EntitlementField[];

export const entitlementRules: Record<EntitlementField, Rule> = mapValues(ENTITLEMENTS, () =>
  inPlace({ absent: false }),
);

/** The arguments that the service's names for entitlements stand for. */
export function entitledBy(held: readonly string[]): Required<Entitled> {
  return mapValues(ENTITLEMENTS, (name) => held.includes(name));
}

export const consumerChecks: readonly Check<Entitled>[] = (["workspaceAccess", "databricksSqlAccess"] as const).map(
  (field) => (args, report) => {
    if (args.workspaceConsume && args[field])
      report("workspaceConsume", `cannot be true along with ${field}. Keep one.`);
  },
);
