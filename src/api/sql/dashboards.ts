import { z } from "zod";
import { isMissing } from "../databricks";
import { ServiceError } from "../errors";
import { type Http, path, type Query } from "../http";
import { unlessMissing } from "../missing";
import { restCollection } from "../rest-collection";

const DASHBOARDS = "/api/2.0/lakeview/dashboards";

const optionalText = z.string().optional();

/** A list shows only the id, the name, the warehouse and the state. */
const Draft = z.looseObject({
  dashboard_id: z.string(),
  display_name: optionalText,
  warehouse_id: optionalText,
  lifecycle_state: optionalText,
  parent_path: optionalText,
  serialized_dashboard: optionalText,
  etag: optionalText,
  update_time: optionalText,
});

/** A dashboard as its editors see it. */
export type Draft = z.infer<typeof Draft>;

const Publication = z.object({
  embed_credentials: z.boolean().optional(),
  warehouse_id: optionalText,
  revision_create_time: optionalText,
});

/** The copy that viewers see. */
export type Publication = z.infer<typeof Publication>;

export const dashboardsOf = restCollection({
  path: DASHBOARDS,
  idField: "dashboard_id",
  schema: Draft,
  listField: "dashboards",
  listQuery: { page_size: 100 },
});

export function createDraft(http: Http, body: object, query: Query): Promise<Draft> {
  return http.json({ method: "POST", path: DASHBOARDS, body, query, once: true }, Draft);
}

export function updateDraft(http: Http, id: string, body: object, query: Query): Promise<Draft> {
  return http.json({ method: "PATCH", path: DASHBOARDS + path`/${id}`, body, query }, Draft);
}

/** Whether an update was refused for its etag. The status of that refusal is not documented. */
export function isEtagRefused(error: unknown): error is ServiceError {
  if (!(error instanceof ServiceError) || error.code?.endsWith("ALREADY_EXISTS")) return false;
  return [409, 412].includes(error.status) || (error.status === 400 && /etag/i.test(error.detail));
}

/** `undefined` if the dashboard is not published. */
export function publicationOf(http: Http, id: string): Promise<Publication | undefined> {
  return unlessMissing(isMissing, http.json({ method: "GET", path: DASHBOARDS + path`/${id}/published` }, Publication));
}

/** Publishes the draft as it is now. */
export async function publish(
  http: Http,
  id: string,
  settings: Omit<Publication, "revision_create_time">,
): Promise<void> {
  await http.send({ method: "POST", path: DASHBOARDS + path`/${id}/published`, body: settings });
}

/** Whether both times are given, and the first is the earlier. */
export function isBefore(first: string | undefined, second: string | undefined): boolean {
  return Date.parse(first ?? "") < Date.parse(second ?? "");
}
