import { z } from "zod";
import { flag, integer } from "../kernel/fields";
import type { Wire } from "../kernel/wire";

export interface SettingType {
  /** The member of the setting that holds its value. */
  readonly field: string;
  readonly fields: z.ZodType<Wire>;
  /** What a mask may name, below `field`. */
  readonly leaves: readonly string[];
  readonly byDefault: Wire;
  /** It is part of Enhanced Security and Compliance: it has no DELETE, and on Azure it is set through ARM. */
  readonly isCompliance?: boolean;
  /** The flag that the compliance security profile forces on. */
  readonly forced?: string;
}

export const PROFILE = "shield_csp_enablement_ws_db";
export const NAMESPACE = "default_namespace_ws";
export const CLUSTER_UPDATE = "automatic_cluster_update";

const DAYS = ["MONDAY", "TUESDAY", "WEDNESDAY", "THURSDAY", "FRIDAY", "SATURDAY", "SUNDAY"];
const WEEKS = ["FIRST", "SECOND", "THIRD", "FOURTH", "FIRST_AND_THIRD", "SECOND_AND_FOURTH"];
const SCHEDULE = "maintenance_window.week_day_based_schedule";

const schedule = z.object({
  day_of_week: z.enum(DAYS),
  frequency: z.enum(["EVERY_WEEK", ...WEEKS.map((weeks) => `${weeks}_OF_MONTH`)]),
  window_start_time: z.object({ hours: integer(0, 23), minutes: integer(0, 59) }).partial(),
});

const onOrOff = (field: string): SettingType => ({
  field,
  fields: z.object({ value: flag }).partial(),
  leaves: ["value"],
  byDefault: { value: false },
});

export const WORKSPACE_TYPES: Record<string, SettingType> = {
  [NAMESPACE]: {
    field: "namespace",
    fields: z.object({ value: z.string() }).partial(),
    leaves: ["value"],
    byDefault: { value: "hive_metastore" },
  },
  disable_legacy_access: onOrOff("disable_legacy_access"),
  disable_legacy_dbfs: onOrOff("disable_legacy_dbfs"),
  restrict_workspace_admins: {
    field: "restrict_workspace_admins",
    fields: z.object({
      status: z.enum(["ALLOW_ALL", "RESTRICT_TOKENS_AND_JOB_RUN_AS"]),
      disable_domain_creation: flag.optional(),
      disable_gov_tag_creation: flag.optional(),
    }),
    leaves: ["status", "disable_domain_creation", "disable_gov_tag_creation"],
    byDefault: { status: "ALLOW_ALL" },
  },
  [CLUSTER_UPDATE]: {
    field: "automatic_cluster_update_workspace",
    fields: z
      .object({
        enabled: flag,
        restart_even_if_no_updates_available: flag,
        maintenance_window: z.object({ week_day_based_schedule: schedule.partial() }).partial(),
      })
      .partial(),
    leaves: [
      "enabled",
      "restart_even_if_no_updates_available",
      `${SCHEDULE}.day_of_week`,
      `${SCHEDULE}.frequency`,
      `${SCHEDULE}.window_start_time.hours`,
      `${SCHEDULE}.window_start_time.minutes`,
    ],
    byDefault: { enabled: false },
    isCompliance: true,
    forced: "enabled",
  },
  shield_esm_enablement_ws_db: {
    field: "enhanced_security_monitoring_workspace",
    fields: z.object({ is_enabled: flag }).partial(),
    leaves: ["is_enabled"],
    byDefault: { is_enabled: false },
    isCompliance: true,
    forced: "is_enabled",
  },
  [PROFILE]: {
    field: "compliance_security_profile_workspace",
    fields: z.object({ is_enabled: flag, compliance_standards: z.array(z.string()) }).partial(),
    leaves: ["is_enabled", "compliance_standards"],
    byDefault: { is_enabled: false },
    isCompliance: true,
  },
};

export const ACCOUNT_TYPES: Record<string, SettingType> = {
  disable_legacy_features: onOrOff("disable_legacy_features"),
  acct_ip_acl_enable: onOrOff("acct_ip_acl_enable"),
};
