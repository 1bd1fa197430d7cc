import { isMatch, mapValues, omitBy } from "lodash";
import type { WorkspaceConfClient } from "../../../api/settings/workspace-conf";
import { compact, type JsonObject, member } from "../../../diff";
import { Inventory } from "../../../providers/inventory";
import { TEMPORARY_LABEL } from "../../../resources/ip-access/lists";
import { COMPLIANCE_FIELDS } from "../../../resources/settings/compliance";
import { exported, type ExportedType } from "../exported-type";
import { quoted } from "../expression";
import { mayBeOn } from "./clouds";

/** The service reads keys by name and lists none, so an export finds only these. */
const CONF_KEYS = [
  "enableDbfsFileBrowser",
  "enableExportNotebook",
  "enableNotebookTableClipboard",
  "enableResultsDownloading",
  "enableTokensConfig",
  "enableUploadDataUis",
  "enableVerboseAuditLogs",
  "enforceUserIsolation",
  "maxTokenLifetimeDays",
  "storeInteractiveNotebookResultsInCustomerAccount",
];

/** What a new place has, at every leaf that there is to read. */
const UNSET_IN_WORKSPACE: JsonObject = {
  defaultNamespace: "hive_metastore",
  disableLegacyAccess: false,
  disableLegacyDbfs: false,
  restrictWorkspaceAdmins: { status: "ALLOW_ALL", disableDomainCreation: false, disableGovTagCreation: false },
  automaticClusterUpdate: {
    enabled: false,
    restartEvenIfNoUpdatesAvailable: false,
    maintenanceWindow: {
      weekDayBasedSchedule: { dayOfWeek: "", frequency: "", windowStartTime: { hours: 0, minutes: 0 } },
    },
  },
  enhancedSecurityMonitoring: false,
  complianceSecurityProfile: { isEnabled: false, complianceStandards: [] },
};

export const workspaceSettings = typedSettings("WorkspaceSettings", UNSET_IN_WORKSPACE, {
  "restrictWorkspaceAdmins.disableDomainCreation": false,
  "restrictWorkspaceAdmins.disableGovTagCreation": false,
  "automaticClusterUpdate.restartEvenIfNoUpdatesAvailable": false,
});

export const accountSettings = typedSettings("AccountSettings", { disableLegacyFeatures: false });

export const workspaceConf = exported<WorkspaceConfClient>({
  ...single("WorkspaceConf", "conf"),
  async read({ api }) {
    const set = compact(await api.readKnown(CONF_KEYS)) as Record<string, string>;
    const customConfig = mapValues(set, (text) =>
      /^(true|false|0|[1-9]\d{0,8})$/.test(text) ? (JSON.parse(text) as number | boolean) : text,
    );
    return Object.keys(customConfig).length > 0 ? { value: { customConfig }, raw: undefined } : undefined;
  },
});

export const ipAccess = exported({
  ...single("IpAccess", "ip-access"),
  trim({ enabled, lists: all }, _live, _candidate, remark) {
    const lists = (all as JsonObject[]).filter((list) => list.enabled === true && list.label !== TEMPORARY_LABEL);
    for (const { label } of (all as JsonObject[]).filter((list) => list.enabled !== true))
      remark(`leaves the list ${quoted(label as string)} undeclared, as it is disabled and a deploy would enable it.`);
    // A switch that is off stays undeclared, or a deploy would open the place again after someone had closed it.
    return enabled || lists.length > 0 ? { enabled: enabled === true || undefined, lists } : undefined;
  },
});

/** A type of which an export has one resource at most. */
function single(type: string, name: string): Pick<ExportedType, "type" | "isShare" | "candidates"> {
  return { type, isShare: true, candidates: (search) => (search.admits(type, name) ? [{ id: name, name }] : []) };
}

function typedSettings(type: string, unset: JsonObject, defaults?: JsonObject): ExportedType {
  return exported({
    ...single(type, "settings"),
    // The handler reads what is declared. Each setting is read apart, as a plan may lack some.
    async read(_step, { id }, search) {
      const inventory = new Inventory(search.runtime, type, search.place);
      const isOnAzure =
        !mayBeOn(search, "aws", "gcp") || member(search.place.workspace, "azureResourceId") !== undefined;
      const fields = Object.keys(unset).filter((field) => !(isOnAzure && COMPLIANCE_FIELDS.includes(field)));
      const value: JsonObject = {};
      for (const field of fields) {
        const step = inventory.step("read", { [field]: unset[field] });
        const live = await search.ifAllowed(`the setting ${field}`, () => inventory.handler.read(step, id));
        value[field] = live?.value[field];
      }
      return { value: compact(value), raw: undefined };
    },
    trim(chosen) {
      const changed = omitBy(chosen, (value, field) => isMatch({ value: unset[field] }, { value }));
      return Object.keys(changed).length > 0 ? changed : undefined;
    },
    defaults,
  });
}
