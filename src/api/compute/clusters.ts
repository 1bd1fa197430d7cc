import { z } from "zod";
import { ReadCache, type ReadOptions } from "../read-cache";
import { isMissing } from "../databricks";
import { ServiceError } from "../errors";
import type { Http, Query } from "../http";
import { unlessMissing } from "../missing";
import { allPages, type OnPage, type Page } from "../pages";
import { perClient } from "../per-client";

const BASE = "/api/2.1/clusters";
const PAGE_SIZE = 100;

/** The states that end by themselves. */
export const BUSY_STATES: readonly string[] = ["PENDING", "RESIZING", "RESTARTING", "TERMINATING"];

/** A workspace also lists 30 days of the clusters of jobs, pipelines and SQL, often thousands. They are nobody's to manage. */
const ALL_PURPOSE: Query = { "filter_by.cluster_sources": ["UI", "API"] };

const Details = z.looseObject({
  cluster_id: z.string(),
  cluster_name: z.string().optional(),
  state: z.string(),
  state_message: z.string().optional(),
  /** It changes whenever the driver restarts. */
  spark_context_id: z.unknown().optional(),
  default_tags: z.record(z.string(), z.string()).optional(),
  termination_reason: z
    .object({
      code: z.string().optional(),
      type: z.string().optional(),
      parameters: z.record(z.string(), z.unknown()).optional(),
    })
    .optional(),
});

export type ClusterDetails = z.infer<typeof Details>;

const Listing = z.object({ clusters: z.array(Details).default([]), next_page_token: z.string().optional() });

const Events = z.object({ events: z.array(z.object({ type: z.string() })).default([]) });

/** The service says so with status 400, and in other words once it has purged a long-stopped cluster. */
export function isClusterGone(error: unknown): boolean {
  const gone = /^Cluster \S+ does not exist|^Cannot access cluster \S+ that was terminated or unpinned/;
  return isMissing(error) || (error instanceof ServiceError && error.status === 400 && gone.test(error.detail));
}

/** The cluster is in a state in which it does not take the call. */
export function isWrongState(error: unknown): error is ServiceError {
  return error instanceof ServiceError && error.code === "INVALID_STATE" && !isClusterGone(error);
}

/** Whether Spark is running, so that a library is installed at once and not at the next start. */
export function isUp(cluster: ClusterDetails | undefined): boolean {
  return cluster?.state === "RUNNING" || cluster?.state === "RESIZING";
}

export function isStopped({ state }: ClusterDetails): boolean {
  return state === "TERMINATED" || state === "TERMINATING";
}

type Action = "edit" | "resize" | "start" | "restart" | "delete" | "pin" | "unpin";

export class Clusters {
  /** Its lists hold all-purpose clusters alone. Any other is still found by its id. */
  readonly cache: ReadCache<ClusterDetails>;
  /** Only a list shows whether a cluster is pinned, and one page holds all that are. */
  readonly pinned: ReadCache<{ readonly ids: readonly string[] }>;

  constructor(private readonly http: Http) {
    this.cache = new ReadCache(http.runtime, {
      one: (id, readOptions) => this.get(id, readOptions),
      all: (readOptions, onPage) => this.list(ALL_PURPOSE, readOptions, onPage),
      busy: (readOptions) => this.list({ ...ALL_PURPOSE, "filter_by.cluster_states": BUSY_STATES }, readOptions),
      idOf: (cluster) => cluster.cluster_id,
      pageSize: PAGE_SIZE,
    });
    const pins = async (): Promise<{ ids: string[] }> => ({
      ids: (await this.list({ "filter_by.is_pinned": true }, {})).map((cluster) => cluster.cluster_id),
    });
    this.pinned = new ReadCache(http.runtime, { one: pins, all: async () => [await pins()], idOf: () => "" });
  }

  /** Unlike a list, this may hold `spec`. */
  get(id: string, readOptions: ReadOptions = {}): Promise<ClusterDetails | undefined> {
    const call = { method: "GET", path: `${BASE}/get`, query: { cluster_id: id }, ...readOptions } as const;
    return unlessMissing(isClusterGone, this.http.json(call, Details));
  }

  async isPinned(id: string, step: { readonly phase: string }): Promise<boolean> {
    return (await this.pinned.read("", step))?.ids.includes(id) ?? false;
  }

  /** The types of the cluster's latest events among these, newest first. */
  async latestEvents(id: string, types: readonly string[]): Promise<string[]> {
    const body = { cluster_id: id, event_types: types, order: "DESC", page_size: PAGE_SIZE };
    const { events } = await this.http.json({ method: "POST", path: `${BASE}/events`, body }, Events);
    return events.map(({ type }) => type);
  }

  async create(spec: object): Promise<string> {
    const call = { method: "POST", path: `${BASE}/create`, body: spec, once: true } as const;
    return (await this.http.json(call, z.object({ cluster_id: z.string() }))).cluster_id;
  }

  /** `delete` only stops a cluster. `once` is for a call that restarts it. */
  async send(action: Action, id: string, fields: object = {}, { once = false } = {}): Promise<void> {
    await this.http.send({ method: "POST", path: `${BASE}/${action}`, body: { ...fields, cluster_id: id }, once });
  }

  /** Removes the cluster for good, pinned or not. */
  async remove(id: string): Promise<void> {
    const isPinned = (error: unknown): boolean =>
      error instanceof ServiceError && /unpin the cluster/i.test(error.detail);
    const call = { method: "POST", path: `${BASE}/permanent-delete`, body: { cluster_id: id } } as const;
    try {
      await this.http.send(call);
    } catch (error) {
      if (!isPinned(error)) throw error;
      await this.send("unpin", id);
      await this.http.send(call);
    }
  }

  private list(filter: Query, readOptions: ReadOptions, onPage?: OnPage<ClusterDetails>): Promise<ClusterDetails[]> {
    const fetchPage = async (token?: string): Promise<Page<ClusterDetails>> => {
      const query = { ...filter, page_size: PAGE_SIZE, page_token: token };
      const page = await this.http.json({ method: "GET", path: `${BASE}/list`, query, ...readOptions }, Listing);
      return { items: page.clusters, next: page.next_page_token };
    };
    return allPages("clusters", fetchPage, onPage);
  }
}

export const clustersOf = perClient((http) => new Clusters(http));
