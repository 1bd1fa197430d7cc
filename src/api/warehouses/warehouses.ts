import { z } from "zod";
import { type Http, path } from "../http";
import { perClient } from "../per-client";
import { RestCollection } from "../rest-collection";

const BASE = "/api/2.0/sql/warehouses";

const Details = z.looseObject({
  id: z.string(),
  name: z.string(),
  state: z.string(),
  creator_name: z.string().optional(),
  num_clusters: z.number().optional(),
  channel: z.looseObject({ name: z.string().optional(), dbsql_version: z.string().optional() }).optional(),
  tags: z
    .object({ custom_tags: z.array(z.object({ key: z.string(), value: z.string().optional() })).optional() })
    .optional(),
  /** A warehouse without it is healthy. */
  health: z
    .object({
      status: z.string().optional(),
      summary: z.string().optional(),
      details: z.string().optional(),
      failure_reason: z.object({ code: z.string().optional() }).optional(),
    })
    .optional(),
});

export type WarehouseDetails = z.infer<typeof Details>;

/** A deleted warehouse can still be read and listed for some time. */
export function isDeleted({ state }: WarehouseDetails): boolean {
  return state === "DELETING" || state === "DELETED";
}

export function isStopped({ state }: WarehouseDetails): boolean {
  return state === "STOPPING" || state === "STOPPED";
}

/** Whether it is in a state that ends by itself. */
export function isBusy({ state }: WarehouseDetails): boolean {
  return state === "STARTING" || state === "STOPPING";
}

/** A list shows each warehouse in full, so many reads share one. */
export class Warehouses extends RestCollection<WarehouseDetails> {
  constructor(http: Http) {
    super(http, { path: BASE, idField: "id", schema: Details, listField: "warehouses" });
  }

  /** Makes a warehouse, which starts at once. The answer holds nothing but its id. */
  async launch(settings: object): Promise<string> {
    const call = { method: "POST", path: BASE, body: settings, once: true } as const;
    return (await this.http.json(call, z.object({ id: z.string() }))).id;
  }

  /** It starts a stopped warehouse and restarts a running one, so it is never sent twice. */
  async edit(id: string, settings: object): Promise<void> {
    await this.http.send({ method: "POST", path: BASE + path`/${id}/edit`, body: settings, once: true });
  }

  async send(action: "start" | "stop", id: string): Promise<void> {
    await this.http.send({ method: "POST", path: BASE + path`/${id}/${action}`, body: {} });
  }
}

export const warehousesOf = perClient((http) => new Warehouses(http));
