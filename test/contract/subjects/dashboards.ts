import { join } from "node:path";
import type { Emulator } from "../../../src/emulator/index.js";
import type { Subject } from "../subject.js";

const warehouseId = "1234567890abcdef";
const OTHER_WAREHOUSE = "fedcba0987654321";

const writes = [/^PATCH \/api\/2\.0\/alerts\//];
const ours = { userEmail: "ours@example.com" };
const evaluation = {
  source: { name: "late" },
  comparisonOperator: "GREATER_THAN",
  threshold: { value: { doubleValue: 10 } },
  notification: { subscriptions: [ours] },
};
const schedule = { quartzCronSchedule: "0 30 7 * * ?", timezoneId: "UTC" };
const notifying = (notification: object) => ({ ...evaluation, notification });

const alert: Subject = {
  type: "Alert",
  args: { queryText: "SELECT 1 AS late", warehouseId, evaluation, schedule },
  objects: (service) => service.alerts.list().map(({ fields }) => ({ custom_summary: "", ...fields })),
  changes: [
    { args: { displayName: "Late" }, writes, live: { display_name: "Late" } },
    {
      args: { evaluation: { ...evaluation, threshold: { column: { name: "allowed" } } } },
      writes,
      isRepetition: true,
      live: { evaluation: { threshold: { column: { name: "allowed" } } } },
    },
    { args: { parentPath: "/Shared" }, effect: "replace", live: { parent_path: "/Workspace/Shared" } },
    { args: { purgeOnDelete: true }, effect: "none" },
  ],
  fields: {
    queryText: { to: "SELECT 2 AS late" },
    warehouseId: { to: OTHER_WAREHOUSE },
    schedule: { to: { ...schedule, pauseStatus: "PAUSED" } },
    parameters: { to: [{ name: "days", value: "3", type: "INT" }] },
    customDescription: { to: "{{ALERT_NAME}} is {{ALERT_STATUS}}" },
    customTemplateFormat: { to: "MARKDOWN" },
    runAs: { to: { servicePrincipalName: "00000000-0000-4000-8000-000000000001" } },
    extra: { to: { custom_template_format: "MARKDOWN" } },
    ifExists: { to: "adopt", effect: "none" },
  },
  foreign: {
    add: (service) =>
      service.alerts.list()[0]?.edit({
        "evaluation.notification.subscriptions": [{ user_email: ours.userEmail }, { destination_id: "theirs" }],
      }),
    live: { evaluation: { notification: { subscriptions: expect.arrayContaining([{ destination_id: "theirs" }]) } } },
  },
  removable: { args: { customSummary: "old" }, live: { custom_summary: "old" } },
  zeros: {
    args: {
      customSummary: "",
      evaluation: {
        ...notifying({ notifyOnOk: false, retriggerSeconds: 0 }),
        threshold: { value: { doubleValue: 0 } },
      },
    },
    sent: {
      custom_summary: "",
      evaluation: {
        threshold: { value: { double_value: 0 } },
        notification: { notify_on_ok: false, retrigger_seconds: 0 },
      },
    },
    from: { customSummary: "old", evaluation: notifying({ notifyOnOk: true, retriggerSeconds: 60 }) },
  },
};

const PUBLISH = /^POST \/api\/2\.0\/lakeview\/dashboards\/\w+\/published$/;
const both = [/^PATCH \/api\/2\.0\/lakeview\/dashboards\/\w+$/, PUBLISH];
const content = (page: string) => ({ datasets: [{ name: "orders" }], pages: [{ name: page }] });
const showing = (text: string) => ({ serialized_dashboard: expect.stringContaining(text) });

/** A dashboard as its viewers see it, so one that is not published holds nothing. */
const published = (service: Emulator) =>
  service.dashboards.list().map((each) => ({ ...each.published, parent_path: each.fields.parent_path }));

const dashboard: Subject = {
  type: "Dashboard",
  args: { warehouseId, serializedDashboard: content("first") },
  objects: published,
  changes: [
    { args: { serializedDashboard: content("second") }, writes: both, live: showing("second") },
    { args: { displayName: "Sales" }, writes: both, isRepetition: true, live: { display_name: "Sales" } },
    { args: { embedCredentials: true }, writes: [PUBLISH], isRepetition: true, live: { embed_credentials: true } },
    {
      args: { datasetCatalog: "sales" },
      writes: both,
      isRepetition: true,
      live: showing('"catalog":"sales"'),
    },
    {
      args: { parentPath: "/Shared" },
      effect: "replace",
      isRepetition: true,
      live: { parent_path: "/Workspace/Shared" },
    },
  ],
  fields: {
    warehouseId: { to: OTHER_WAREHOUSE },
    filePath: {
      to: join(__dirname, "../../providers/sql/sales.lvdash.json"),
      with: { serializedDashboard: undefined },
      live: showing("from-file"),
    },
    extra: "The API has no field beyond the typed ones, and the emulator ignores any other",
    ifExists: { to: "adopt", effect: "none" },
  },
  removable: { args: { datasetSchema: "raw" }, live: showing('"schema":"raw"') },
  zeros: { args: { embedCredentials: false }, sent: { embed_credentials: false }, from: { embedCredentials: true } },
  lacks: { foreign: "Its content is one value, to which nobody can add" },
};

export const subjects = [alert, dashboard];
