import { z } from "zod";
import { ReadCache } from "../read-cache";
import type { Http } from "../http";
import { unlessMissing } from "../missing";
import { perClient } from "../per-client";
import { isClusterGone } from "./clusters";

const BASE = "/api/2.0/libraries";

const Status = z.object({
  library: z.looseObject({}),
  status: z.string().default("PENDING"),
  messages: z.array(z.string()).default([]),
  is_library_for_all_clusters: z.boolean().optional(),
});

export type LibraryStatus = z.infer<typeof Status>;

const Statuses = z.object({ cluster_id: z.string(), library_statuses: z.array(Status).default([]) });
const AllStatuses = z.object({ statuses: z.array(Statuses).default([]) });

export class Libraries {
  /** The libraries of each cluster, by the cluster's id. */
  readonly cache: ReadCache<z.infer<typeof Statuses>>;

  constructor(private readonly http: Http) {
    this.cache = new ReadCache(http.runtime, {
      one: (id, readOptions) =>
        unlessMissing(
          isClusterGone,
          http.json(
            { method: "GET", path: `${BASE}/cluster-status`, query: { cluster_id: id }, ...readOptions },
            Statuses,
          ),
        ),
      all: async (readOptions) =>
        (await http.json({ method: "GET", path: `${BASE}/all-cluster-statuses`, ...readOptions }, AllStatuses))
          .statuses,
      idOf: (statuses) => statuses.cluster_id,
      // The list cannot leave out the clusters of jobs, and fails in a busy workspace, so a small stack does without it.
      singleReadsFirst: 5,
    });
  }

  /** The service fails on an empty list, so none is sent. */
  async send(action: "install" | "uninstall", clusterId: string, libraries: readonly object[]): Promise<void> {
    if (libraries.length === 0) return;
    await this.http.send({
      method: "POST",
      path: `${BASE}/${action}`,
      body: { cluster_id: clusterId, libraries },
      retry: { when: (error) => error.code === "INVALID_STATE" && /Terminating/i.test(error.detail) },
    });
  }
}

export const librariesOf = perClient((http) => new Libraries(http));
