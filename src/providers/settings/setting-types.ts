import type { Json, Path } from "../../diff";
import { snakeCase } from "../../resources/core";

/** How one argument is kept in the API of typed settings. */
export interface SettingType {
  readonly type: string;
  /** Where a setting holds the argument. A block's fields lie below that, in snake case. */
  readonly at: readonly [string, ...string[]];
  /** What a setting means when it leaves a leaf out, by the last key of the leaf's path in the arguments. */
  readonly defaults?: Readonly<Record<string, Json>>;
}

/** The types by argument, in the order in which they are written. */
export type SettingTypes = Readonly<Record<string, SettingType>>;

const flag = (field: string): SettingTypes => ({
  [field]: { type: snakeCase(field), at: [snakeCase(field), "value"], defaults: { [field]: false } },
});

/** The default catalog must leave the Hive metastore before that is barred. What is permanent waits for all the rest. */
export const WORKSPACE_TYPES: SettingTypes = {
  defaultNamespace: { type: "default_namespace_ws", at: ["namespace", "value"] },
  ...flag("disableLegacyAccess"),
  ...flag("disableLegacyDbfs"),
  restrictWorkspaceAdmins: {
    type: "restrict_workspace_admins",
    at: ["restrict_workspace_admins"],
    defaults: { status: "ALLOW_ALL", disableDomainCreation: false, disableGovTagCreation: false },
  },
  automaticClusterUpdate: {
    type: "automatic_cluster_update",
    at: ["automatic_cluster_update_workspace"],
    defaults: { enabled: false, restartEvenIfNoUpdatesAvailable: false },
  },
  enhancedSecurityMonitoring: {
    type: "shield_esm_enablement_ws_db",
    at: ["enhanced_security_monitoring_workspace", "is_enabled"],
    defaults: { enhancedSecurityMonitoring: false },
  },
  complianceSecurityProfile: {
    type: "shield_csp_enablement_ws_db",
    at: ["compliance_security_profile_workspace"],
    defaults: { isEnabled: false },
  },
};

export const ACCOUNT_TYPES: SettingTypes = flag("disableLegacyFeatures");

/** The path in a setting of the leaf that the arguments have at this path. */
export function wirePath({ at }: SettingType, [, ...below]: Path): string[] {
  return [...at, ...below.map(snakeCase)];
}

export function defaultAt({ defaults }: SettingType, path: Path): Json | undefined {
  return defaults?.[path.at(-1) ?? ""];
}
