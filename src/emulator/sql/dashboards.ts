// AI/BI (Lakeview) dashboards: the draft, and its published copy.
import _ from "lodash";
import { z } from "zod";
import { collectionHandles, type CollectionHandles, type ObjectHandle } from "../kernel/collection-handles";
import { addCollectionRoutes } from "../kernel/collection-routes";
import { flag, readFields } from "../kernel/fields";
import type { Kernel, WorkspaceCall } from "../kernel/kernel";
import { invalidParameter, refusal } from "../kernel/reply";
import { asReceived, isWire, parseJson, toJson, type Wire } from "../kernel/wire";
import { perWorkspace, type Workspace } from "../kernel/workspace";
import { type Asset, Assets } from "./assets";
import { parentPath, type Writer } from "./parent-path";

export const switches = {
  staleDashboardEtagIs400: "An update of a dashboard with an old etag is refused with 400, and not 409.",
};

export const durations = {
  /** For so long after an update, a read shows the draft as it was before. */
  dashboardReadLag: 1_000,
};

const PATH = "/api/2.0/lakeview/dashboards";
const HIDDEN_IN_LIST = ["serialized_dashboard", "parent_path", "path", "etag", "update_time"];

const text = z.string().optional();
const displayName = z
  .string()
  .min(1)
  .max(500)
  .refine((name) => !/\/|\.(json|lvdash|yml)$/.test(name), "not a valid file name");
const Update = z.object({
  display_name: displayName.optional(),
  warehouse_id: text,
  serialized_dashboard: text,
  etag: text,
});
const Create = Update.omit({ etag: true }).extend({ display_name: displayName });
const Defaults = z.object({ dataset_catalog: text, dataset_schema: text });
// A client that leaves the flag out gets the setting that shows viewers the most.
const Publish = z.object({ embed_credentials: flag.default(true), warehouse_id: text });

export interface DashboardHandle extends ObjectHandle {
  /** What a read of the published copy gives, and the `serialized_dashboard` that viewers see. */
  readonly published: Wire | undefined;
  publish(settings?: Wire): void;
  unpublish(): void;
}

interface Dashboard extends Asset {
  /** The time of the last write of either copy. No two writes have the same. */
  writtenAt: number;
  published?: Wire;
  /** What reads still show, and until when. */
  earlier?: { readonly fields: Wire; readonly until: number };
}

const dashboardsOf = perWorkspace((workspace) => new Assets<Dashboard>(workspace, "dashboard", "dashboards"));

function nextTime(dashboard: Dashboard, { kernel }: Workspace): string {
  dashboard.writtenAt = Math.max(kernel.clock.now(), dashboard.writtenAt + 1);
  return new Date(dashboard.writtenAt).toISOString();
}

/** The service adds fields and a line break, so the text never comes back as it was sent. */
function rewritten(sent: string, query: unknown): string {
  const content: unknown = _.attempt(parseJson, sent);
  if (!isWire(content)) throw invalidParameter("serialized_dashboard is not a JSON object.");
  const { dataset_catalog: catalog, dataset_schema: schema } = readFields(Defaults, query);
  const each = (list: unknown, change: (entry: Wire) => Wire): unknown =>
    Array.isArray(list) ? (list as Wire[]).map(change) : list;
  const pages = each(content.pages, (page) => ({ pageType: "PAGE_TYPE_CANVAS", ...page }));
  const datasets = each(content.datasets, (dataset) => ({ ...dataset, ..._.pickBy({ catalog, schema }) }));
  return `${toJson({ ...content, pages, datasets })}\n`;
}

function write(dashboard: Dashboard, fields: Wire, workspace: Workspace): void {
  const dashboards = dashboardsOf(workspace);
  if (dashboards.isNameTaken(fields, dashboard)) throw dashboards.nameTaken(fields);
  const update_time = nextTime(dashboard, workspace);
  dashboard.fields = {
    create_time: update_time,
    ...fields,
    path: `${String(fields.parent_path)}/${String(fields.display_name)}.lvdash.json`,
    etag: String(Number(fields.etag ?? 0) + 1),
    update_time,
  };
}

function create(sent: Wire, writer: Writer, query?: unknown): Dashboard {
  const { workspace, principal } = writer;
  const { serialized_dashboard: content = "{}", ...settings } = readFields(Create, sent);
  const fields = {
    ...settings,
    parent_path: parentPath(sent, writer),
    serialized_dashboard: rewritten(content, query),
  };
  const dashboard = { id: workspace.kernel.ids.hex(32), fields: {}, writtenAt: 0 };
  write(dashboard, fields, workspace);
  return dashboardsOf(workspace).add(dashboard, principal.name);
}

function update(dashboard: Dashboard, sent: Wire, workspace: Workspace, query?: unknown): void {
  dashboardsOf(workspace).refuseIfTrashed(dashboard);
  const { etag, serialized_dashboard: content, ...settings } = readFields(Update, sent);
  if (etag !== undefined && etag !== dashboard.fields.etag) {
    const message = "The etag does not match: the dashboard has been modified since it was read.";
    const is400 = workspace.kernel.switches(switches).staleDashboardEtagIs400;
    throw is400 ? invalidParameter(message) : refusal(409, "ABORTED", message);
  }
  const changed = content === undefined ? settings : { ...settings, serialized_dashboard: rewritten(content, query) };
  write(dashboard, { ...dashboard.fields, ...changed }, workspace);
  dashboard.earlier = undefined;
}

function publish(dashboard: Dashboard, sent: unknown, workspace: Workspace): void {
  dashboardsOf(workspace).refuseIfTrashed(dashboard);
  const draft = _.pick(dashboard.fields, "display_name", "warehouse_id", "serialized_dashboard");
  dashboard.published = {
    ...draft,
    ...readFields(Publish, sent),
    revision_create_time: nextTime(dashboard, workspace),
  };
}

function view({ id, fields, trashedAt }: Dashboard): Wire {
  return { dashboard_id: id, ...fields, lifecycle_state: trashedAt === undefined ? "ACTIVE" : "TRASHED" };
}

function viewOfPublished({ id, published, trashedAt }: Dashboard): Wire {
  if (published && trashedAt === undefined) return _.omit(published, "serialized_dashboard");
  throw refusal(404, "NOT_FOUND", `The dashboard ${id} is not published.`);
}

export function addDashboardRoutes(kernel: Kernel): void {
  const lasting = kernel.durations(durations);
  const lagging = ({ earlier, ...dashboard }: Dashboard): Dashboard =>
    earlier && kernel.clock.now() < earlier.until ? { ...dashboard, fields: earlier.fields } : dashboard;
  const routes = { path: PATH, listField: "dashboards", update: "PATCH" } as const;
  addCollectionRoutes<WorkspaceCall, Dashboard>(kernel.workspaceRoute.bind(kernel), routes, ({ workspace, query }) => ({
    list: () => dashboardsOf(workspace).active(),
    get: (id) => dashboardsOf(workspace).get(id),
    create: (sent, call) => create(sent, call, query),
    update(dashboard, sent) {
      const { fields } = dashboard;
      update(dashboard, sent, workspace, query);
      dashboard.earlier = { fields, until: kernel.clock.now() + lasting.dashboardReadLag };
    },
    delete: (dashboard) => dashboardsOf(workspace).trash(dashboard),
    view: (dashboard, { method }) => view(method === "GET" ? lagging(dashboard) : dashboard),
    viewInList: (dashboard) => _.omit(view(dashboard), HIDDEN_IN_LIST),
  }));

  const named = ({ workspace, params }: WorkspaceCall): Dashboard => dashboardsOf(workspace).get(params.id ?? "");
  kernel.workspaceRoute(`GET ${PATH}/:id/published`, (call) => viewOfPublished(named(call)));
  kernel.workspaceRoute(`DELETE ${PATH}/:id/published`, (call) => void (named(call).published = undefined));
  kernel.workspaceRoute(`POST ${PATH}/:id/published`, (call) => {
    publish(named(call), call.body, call.workspace);
    return viewOfPublished(named(call));
  });
}

/** What a handle does shows in reads at once. */
export function dashboardHandles(workspace: Workspace): CollectionHandles<DashboardHandle> {
  const writer = { workspace, principal: workspace.kernel.someoneElse };
  const items = { list: () => dashboardsOf(workspace).active(), add: (fields: Wire) => create(fields, writer) };
  return collectionHandles("dashboard", items, (dashboard): DashboardHandle => ({
    id: dashboard.id,
    get name() {
      return String(dashboard.fields.display_name);
    },
    get fields() {
      return asReceived(view(dashboard));
    },
    get published() {
      return dashboard.published && asReceived(dashboard.published);
    },
    edit: (fields) => update(dashboard, fields, workspace),
    delete: () => dashboardsOf(workspace).trash(dashboard),
    publish: (settings) => publish(dashboard, settings, workspace),
    unpublish: () => void (dashboard.published = undefined),
  }));
}
