// The newer alerts API, under /api/2.0/alerts.
import _ from "lodash";
import { z } from "zod";
import { collectionHandles, type CollectionHandles, type ObjectHandle } from "../kernel/collection-handles";
import { addCollectionRoutes } from "../kernel/collection-routes";
import { flag, integer, readFields } from "../kernel/fields";
import type { Kernel, WorkspaceCall } from "../kernel/kernel";
import { invalidParameter, refusal } from "../kernel/reply";
import { asReceived, isWire, type Wire } from "../kernel/wire";
import { perWorkspace, type Workspace } from "../kernel/workspace";
import { type Asset, Assets } from "./assets";
import { parentPath, type Writer } from "./parent-path";

export const switches = {
  alertNamesAreUnique: "An alert is refused if its folder holds another of that name.",
  alertListLacksPath: "A list of alerts leaves out parent_path, as that of the older API does.",
};

const required = z.string().min(1);
const text = z.string().optional();
const hasOneField = (block: object): boolean => Object.keys(block).length === 1;
const ONE = "exactly one of its fields must be set";

const Column = z.object({
  name: required,
  display: text,
  aggregation: z.enum(["AVG", "COUNT", "COUNT_DISTINCT", "MAX", "MEDIAN", "MIN", "STDDEV", "SUM"]).optional(),
});
const Value = z.object({ bool_value: flag.optional(), double_value: z.number().optional(), string_value: text });
const Subscription = z.object({ user_email: text, destination_id: text }).refine(hasOneField, ONE);

const Evaluation = z
  .object({
    source: Column,
    comparison_operator: z.string().regex(/^((GREATER|LESS)_THAN(_OR_EQUAL)?|(NOT_)?EQUAL|IS_(NOT_)?NULL)$/),
    threshold: z
      .object({ column: Column.optional(), value: Value.refine(hasOneField, ONE).optional() })
      .refine(hasOneField, ONE)
      .optional(),
    empty_result_state: z.enum(["ERROR", "OK", "TRIGGERED", "UNKNOWN"]).optional(),
    notification: z
      .object({
        notify_on_ok: flag.optional(),
        retrigger_seconds: integer(0).optional(),
        subscriptions: z.array(Subscription).optional(),
      })
      .optional(),
  })
  .refine(
    (sent) => sent.threshold !== undefined || sent.comparison_operator.endsWith("NULL"),
    "a threshold is required",
  );

const Settings = z.object({
  display_name: required,
  query_text: required,
  warehouse_id: required,
  evaluation: Evaluation,
  schedule: z.object({
    quartz_cron_schedule: z.string().regex(/^\S+( \S+){5,6}$/, "expected a Quartz expression"),
    timezone_id: required,
    pause_status: z.enum(["PAUSED", "UNPAUSED"]).default("UNPAUSED"),
  }),
  parameters: z.array(z.object({ name: required, type: text, value: text })).optional(),
  custom_summary: text,
  custom_description: text,
  custom_template_format: z.enum(["HTML", "MARKDOWN"]).optional(),
  run_as: z.object({ user_name: text, service_principal_name: text }).refine(hasOneField, ONE).optional(),
});

const UPDATABLE = Object.keys(Settings.shape);

export interface AlertHandle extends ObjectHandle {
  /** The alert runs, and comes to this state. */
  evaluate(state: "OK" | "TRIGGERED" | "ERROR"): void;
}

interface Alert extends Asset {
  result: Wire;
}

const alertsOf = perWorkspace((workspace) => new Assets<Alert>(workspace, "alert", "alertsv2"));

const timeIn = ({ kernel }: Workspace): string => new Date(kernel.clock.now()).toISOString();

/** Checks the settings, and lays them over the fields that only the service sets. */
function admit(sent: Wire, fixed: Wire, { workspace, principal }: Writer, before?: Alert): Wire {
  const settings = readFields(Settings, sent);
  const user = settings.run_as?.user_name;
  const isNewUser = user !== undefined && user !== _.get(before?.fields, "run_as.user_name");
  if (isNewUser && user.toLowerCase() !== principal.name)
    throw refusal(403, "PERMISSION_DENIED", "A user can set run_as only to their own email.");
  const effective_run_as = settings.run_as ?? { user_name: fixed.owner_user_name };
  const fields = { ...fixed, ...settings, effective_run_as, update_time: timeIn(workspace) };
  const alerts = alertsOf(workspace);
  if (alerts.isNameTaken(fields, before) && workspace.kernel.switches(switches).alertNamesAreUnique)
    throw alerts.nameTaken(fields);
  return fields;
}

function create(sent: Wire, writer: Writer): Alert {
  const { workspace, principal } = writer;
  const fixed = {
    parent_path: parentPath(sent, writer),
    owner_user_name: principal.name,
    create_time: timeIn(workspace),
  };
  const fields = admit(sent, fixed, writer);
  return alertsOf(workspace).add(
    { id: workspace.kernel.ids.uuid(), fields, result: { state: "UNKNOWN" } },
    principal.name,
  );
}

/** Each path of the mask takes what was sent there, and is cleared if nothing was. */
function update(alert: Alert, sent: Wire, mask: readonly string[], writer: Writer): void {
  alertsOf(writer.workspace).refuseIfTrashed(alert);
  const settings = _.cloneDeep(_.pick(alert.fields, UPDATABLE));
  for (const path of mask) {
    if (!UPDATABLE.includes(path.split(".")[0] ?? "")) throw invalidParameter(`The field "${path}" cannot be updated.`);
    _.set(settings, path, _.get(sent, path));
  }
  alert.fields = admit(settings, _.omit(alert.fields, UPDATABLE), writer, alert);
}

/** Databricks leaves an empty list out of its answers, at any depth. */
function withoutEmptyLists(block: Wire): Wire {
  const kept = _.omitBy(block, (value) => _.isEqual(value, []));
  return _.mapValues(kept, (value) => (isWire(value) ? withoutEmptyLists(value) : value));
}

function view({ id, fields, result, trashedAt }: Alert): Wire {
  const evaluation = { ...(fields.evaluation as Wire), ...result };
  return withoutEmptyLists({
    id,
    ...fields,
    evaluation,
    lifecycle_state: trashedAt === undefined ? "ACTIVE" : "DELETED",
  });
}

export function addAlertRoutes(kernel: Kernel): void {
  const on = kernel.switches(switches);
  const routes = { path: "/api/2.0/alerts", listField: "alerts", update: "PATCH" } as const;
  addCollectionRoutes<WorkspaceCall, Alert>(kernel.workspaceRoute.bind(kernel), routes, ({ workspace }) => ({
    list: () => alertsOf(workspace).active(),
    get: (id) => alertsOf(workspace).get(id),
    create,
    update(alert, sent, call) {
      const { update_mask: mask } = readFields(z.object({ update_mask: required }), call.query);
      update(alert, sent, mask === "*" ? UPDATABLE : mask.split(","), call);
    },
    delete(alert, { query }) {
      if (readFields(z.object({ purge: flag.optional() }), query).purge) alertsOf(workspace).purge(alert);
      else alertsOf(workspace).trash(alert);
    },
    view,
    viewInList: (alert) => _.omit(view(alert), on.alertListLacksPath ? ["parent_path"] : []),
  }));
}

/** A key of an edit may be a path, such as `schedule.pause_status`. */
export function alertHandles(workspace: Workspace): CollectionHandles<AlertHandle> {
  const writer = { workspace, principal: workspace.kernel.someoneElse };
  const items = { list: () => alertsOf(workspace).active(), add: (fields: Wire) => create(fields, writer) };
  return collectionHandles("alert", items, (alert): AlertHandle => ({
    id: alert.id,
    get name() {
      return String(alert.fields.display_name);
    },
    get fields() {
      return asReceived(view(alert));
    },
    edit: (fields) => update(alert, fields, Object.keys(fields), writer),
    delete: () => alertsOf(workspace).trash(alert),
    evaluate: (state) => void (alert.result = { state, last_evaluated_at: timeIn(workspace) }),
  }));
}
