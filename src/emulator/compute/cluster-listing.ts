import _ from "lodash";
import { z } from "zod";
import { flag, integer, readFields } from "../kernel/fields";
import { pageOf } from "../kernel/paging";
import { invalidParameter } from "../kernel/reply";
import { unlessEmpty, type Wire } from "../kernel/wire";
import { type Cluster, STATES } from "./cluster";
import { clusterSummary } from "./cluster-view";
import type { Compute } from "./compute";

const repeated = (values: readonly string[]): z.ZodType<string[] | undefined> =>
  z.preprocess((value) => _.castArray(value), z.array(z.enum(values))).optional();
const direction = z.enum(["ASC", "DESC"]);

const ListFields = z.object({
  page_size: integer(0).optional(),
  page_token: z.string().optional(),
  "filter_by.cluster_sources": repeated(["API", "JOB", "MODELS", "PIPELINE", "PIPELINE_MAINTENANCE", "SQL", "UI"]),
  "filter_by.cluster_states": repeated([...STATES, "ERROR", "UNKNOWN"]),
  "filter_by.is_pinned": flag.optional(),
  "filter_by.policy_id": z.string().optional(),
  "sort_by.field": z.enum(["DEFAULT", "CLUSTER_NAME"]).optional(),
  "sort_by.direction": direction.optional(),
});

type Selection = Omit<z.infer<typeof ListFields>, "page_size" | "page_token">;

function select(all: Cluster[], fields: Selection): Cluster[] {
  const { "filter_by.is_pinned": pinned, "filter_by.policy_id": policyId } = fields;
  const matching = all
    .filter(({ state }) => fields["filter_by.cluster_states"]?.includes(state) ?? true)
    .filter(({ source }) => fields["filter_by.cluster_sources"]?.includes(source) ?? true)
    .filter(({ pinnedBy }) => pinned === undefined || pinned === (pinnedBy !== undefined))
    .filter(({ spec }) => policyId === undefined || policyId === spec.effective.policy_id);
  const sorted =
    fields["sort_by.field"] === "CLUSTER_NAME"
      ? _.sortBy(matching, "name")
      : _.sortBy(matching, [({ state }) => STATES.indexOf(state), ({ pinnedBy }) => pinnedBy === undefined, "name"]);
  return fields["sort_by.direction"] === "DESC" ? sorted.reverse() : sorted;
}

export function listClusters(compute: Compute, query: unknown): Wire {
  const { page_size, page_token, ...selection } = readFields(ListFields, query);
  const size = page_size || 20;
  if (size > 100 && compute.switches.oversizePageRefused) throw invalidParameter("page_size must be at most 100.");
  const sorted = compute.clusters.listing(JSON.stringify(selection), (all) => select(all, selection));
  const { items, next = "", previous = "" } = pageOf(sorted, Math.min(size, 100), page_token);
  return {
    clusters: unlessEmpty(items.map((cluster) => clusterSummary(compute, cluster))),
    next_page_token: next,
    prev_page_token: previous,
  };
}

const EventFields = z.object({
  event_types: z.array(z.string()).default([]),
  start_time: integer().default(0),
  end_time: integer().default(Infinity),
  order: direction.default("DESC"),
  page_size: integer(0, 500).optional(),
  page_token: z.string().optional(),
  limit: integer(1, 500).default(50),
  offset: integer(0).default(0),
});

export function listEvents(cluster: Cluster, body: unknown): Wire {
  const { event_types, start_time, end_time, order, page_size, page_token, limit, offset } = readFields(
    EventFields,
    body,
  );
  const events = cluster.events
    .filter(({ type }) => event_types.length === 0 || event_types.includes(type))
    .filter(({ timestamp }) => timestamp >= start_time && timestamp <= end_time);
  if (order === "DESC") events.reverse();
  const { items, next, previous } = pageOf(events.slice(offset), page_size || limit, page_token);
  const page = { events: unlessEmpty(items), next_page_token: next, prev_page_token: previous };
  if (page_size !== undefined || page_token) return page;
  const following = { ...(body as Wire), offset: offset + limit };
  return { ...page, total_count: events.length, next_page: next === undefined ? undefined : following };
}
