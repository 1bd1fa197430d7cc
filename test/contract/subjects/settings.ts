// A setting is never made or deleted. So an object counts as there while one setting differs from what it was before.
import type { Subject } from "../subject.js";

const CONF = ["PATCH /api/2.0/workspace-conf"];
const audited = { enableVerboseAuditLogs: true };

const conf: Subject = {
  type: "WorkspaceConf",
  async needs(_declare, service) {
    // A key that was never set cannot go back, which the provider's tests cover.
    if (service.conf.get("enableVerboseAuditLogs") === null)
      service.conf.set({ enableVerboseAuditLogs: "false", maxTokenLifetimeDays: "365", enableExportNotebook: "true" });
    return {};
  },
  args: { customConfig: audited },
  objects: (service) => [service.conf.all()].filter((keys) => keys.enableVerboseAuditLogs === "true"),
  changes: [
    {
      args: { customConfig: { ...audited, maxTokenLifetimeDays: 90 } },
      writes: CONF,
      live: { maxTokenLifetimeDays: "90" },
    },
  ],
  foreign: {
    add: (service) => service.conf.set({ enableUploadDataUis: "false" }),
    live: { enableUploadDataUis: "false" },
  },
  removable: {
    args: { customConfig: { ...audited, enableExportNotebook: "false" } },
    live: { enableExportNotebook: "false" },
  },
  zeros: {
    args: { customConfig: { ...audited, maxTokenLifetimeDays: 0, enableExportNotebook: false } },
    sent: { maxTokenLifetimeDays: "0", enableExportNotebook: "false" },
  },
  isTakenOver: true,
};

const TYPES = {
  namespace: "default_namespace_ws",
  access: "disable_legacy_access",
  dbfs: "disable_legacy_dbfs",
  admins: "restrict_workspace_admins",
  update: "automatic_cluster_update",
  monitoring: "shield_esm_enablement_ws_db",
  profile: "shield_csp_enablement_ws_db",
};
const patchOf = (type: string) => [`PATCH /api/2.0/settings/types/${type}/names/default`];
const RESTRICTED = "RESTRICT_TOKENS_AND_JOB_RUN_AS";
const atMidnight = { dayOfWeek: "MONDAY", frequency: "EVERY_WEEK", windowStartTime: { hours: 0, minutes: 0 } };

const workspace: Subject = {
  type: "WorkspaceSettings",
  async needs(_declare, { settings }) {
    // These two have no reset, so they go back only if they were set.
    if (!settings.get(TYPES.update)) {
      settings.set(TYPES.update, { enabled: false });
      settings.set(TYPES.monitoring, { is_enabled: false });
    }
    return {};
  },
  args: { disableLegacyDbfs: true },
  objects: ({ settings }) =>
    settings.get(TYPES.dbfs)?.value
      ? [Object.fromEntries(Object.entries(TYPES).map(([name, type]) => [name, settings.get(type)]))]
      : [],
  changes: [
    { args: { defaultNamespace: "sales" }, writes: patchOf(TYPES.namespace), live: { namespace: { value: "sales" } } },
    {
      args: { restrictWorkspaceAdmins: { status: RESTRICTED, disableGovTagCreation: true } },
      writes: patchOf(TYPES.admins),
      live: { admins: { status: RESTRICTED, disable_gov_tag_creation: true } },
      isRepetition: true,
    },
  ],
  fields: {
    disableLegacyDbfs: { from: { disableLegacyDbfs: false }, to: true, live: { dbfs: { value: true } } },
    disableLegacyAccess: { to: true, live: { access: { value: true } } },
    automaticClusterUpdate: { to: { enabled: true }, live: { update: { enabled: true } } },
    complianceSecurityProfile: {
      to: { isEnabled: true, complianceStandards: ["HIPAA"] },
      live: { profile: { is_enabled: true, compliance_standards: ["HIPAA"] } },
    },
  },
  foreign: {
    add: ({ settings }) => settings.set(TYPES.access, { value: true }),
    live: { access: { value: true } },
  },
  removable: { args: { enhancedSecurityMonitoring: true }, live: { monitoring: { is_enabled: true } } },
  zeros: {
    args: { automaticClusterUpdate: { enabled: false, maintenanceWindow: { weekDayBasedSchedule: atMidnight } } },
    sent: {
      setting: {
        automatic_cluster_update_workspace: {
          enabled: false,
          maintenance_window: { week_day_based_schedule: { window_start_time: { hours: 0, minutes: 0 } } },
        },
      },
    },
    from: { automaticClusterUpdate: { enabled: true } },
  },
  isTakenOver: true,
};

const LEGACY = "disable_legacy_features";
const allowed = { disableLegacyFeatures: false };

const account: Subject = {
  type: "AccountSettings",
  env: (service) => service.accountEnv,
  async needs(_declare, { accountSettings }) {
    if (!accountSettings.get(LEGACY)) accountSettings.set(LEGACY, { value: true });
    return {};
  },
  args: allowed,
  objects: ({ accountSettings }) =>
    accountSettings.get(LEGACY)?.value === false
      ? [{ legacy: accountSettings.get(LEGACY), ipLists: accountSettings.get("acct_ip_acl_enable") }]
      : [],
  changes: [],
  fields: {
    disableLegacyFeatures: { from: { disableLegacyFeatures: true }, to: false, live: { legacy: { value: false } } },
  },
  lacks: {
    changes: "Its one flag has no third value, so a change leaves what a removal does. `fields` plays that",
    removable: "Its one flag is all that shows that it is there. `fields` drops that",
  },
  foreign: {
    add: ({ accountSettings }) => accountSettings.set("acct_ip_acl_enable", { value: false }),
    live: { ipLists: { value: false } },
  },
  zeros: { args: allowed, sent: { setting: { disable_legacy_features: { value: false } } } },
  isTakenOver: true,
};

export const subjects = [conf, workspace, account];
