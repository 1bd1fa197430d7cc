import { z } from "zod";
import { isMissing } from "../databricks";
import { type Call, type Http, path } from "../http";
import { unlessMissing } from "../missing";
import { allPages } from "../pages";

const BASE = "/api/2.0/pipelines";
const MAX_PAGE_SIZE = 100;

const Summary = z.object({
  pipeline_id: z.string(),
  name: z.string().default(""),
  state: z.string().default("IDLE"),
  creator_user_name: z.string().optional(),
  run_as_user_name: z.string().optional(),
});

const Details = Summary.extend({
  spec: z.looseObject({ continuous: z.boolean().optional() }).default({}),
  /** Why it is in its state. */
  cause: z.string().optional(),
  last_modified: z.number().optional(),
  /** Its runs, which the API calls updates, the newest first. */
  latest_updates: z.array(z.object({ update_id: z.string().optional(), state: z.string().optional() })).default([]),
  /** These two are settings, though they come beside the others. */
  run_as: z.record(z.string(), z.string()).optional(),
  parameters: z.record(z.string(), z.string()).optional(),
});

const Listing = z.object({ statuses: z.array(Summary).default([]), next_page_token: z.string().optional() });

export type PipelineSummary = z.infer<typeof Summary>;
export type PipelineDetails = z.infer<typeof Details>;

/** Whether a run is under way. A state that this version does not know counts as one. */
export function isActive({ state, latest_updates: [run] }: PipelineDetails): boolean {
  // A run that is only queued may not have moved the pipeline's own state yet.
  return (state !== "IDLE" && state !== "FAILED") || run?.state === "QUEUED" || run?.state === "CREATED";
}

export function hasFailed(details: PipelineDetails): boolean {
  return !isActive(details) && (details.state === "FAILED" || details.latest_updates[0]?.state === "FAILED");
}

const isThere = ({ state }: PipelineSummary): boolean => state !== "DELETED";

const at = (method: Call["method"], id: string, action = ""): Call => ({ method, path: BASE + path`/${id}` + action });

/** A list shows no settings, so each pipeline is read by a call of its own. */
export class Pipelines {
  constructor(private readonly http: Http) {}

  async get(id: string): Promise<PipelineDetails | undefined> {
    const details = await unlessMissing(isMissing, this.http.json(at("GET", id), Details));
    return details && isThere(details) ? details : undefined;
  }

  /** The ids of the pipelines of exactly this name. */
  async named(name: string): Promise<string[]> {
    // The filter has no documented escapes, so a wildcard stands in for all that might be read as syntax.
    const similar = await this.list(`name LIKE '${name.replace(/[^\w -]+/g, "%")}'`);
    return similar.filter((summary) => summary.name === name).map((summary) => summary.pipeline_id);
  }

  list(filter?: string): Promise<PipelineSummary[]> {
    return allPages("pipelines", async (page_token) => {
      const query = { filter, max_results: MAX_PAGE_SIZE, page_token };
      const page = await this.http.json({ method: "GET", path: BASE, query }, Listing);
      return { items: page.statuses, next: page.next_page_token };
    }).then((summaries) => summaries.filter(isThere));
  }

  async create(settings: object): Promise<string> {
    const call = { method: "POST", path: BASE, body: settings, once: true } as const;
    return (await this.http.json(call, z.object({ pipeline_id: z.string() }))).pipeline_id;
  }

  /** Replaces all settings, unless someone has edited them since this read. It restarts a continuous pipeline. */
  async edit({ pipeline_id, last_modified }: PipelineDetails, settings: object): Promise<void> {
    const body = { ...settings, expected_last_modified: last_modified };
    await this.http.send({ ...at("PUT", pipeline_id), body, once: true });
  }

  /** It is refused while a run is under way. */
  async start(id: string): Promise<void> {
    await this.http.send({ ...at("POST", id, "/updates"), body: {}, once: true });
  }

  async stop(id: string): Promise<void> {
    await this.http.send(at("POST", id, "/stop"));
  }

  /** The service drops the tables unless it is told not to, so the choice is always spelt out. */
  async remove(id: string, { dropsTables }: { dropsTables: boolean }): Promise<void> {
    await unlessMissing(isMissing, this.http.send({ ...at("DELETE", id), query: { cascade: dropsTables } }));
  }
}
