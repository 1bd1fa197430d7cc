import type { Runtime } from "../runtime";

/** What this run has done to metastores through the account. A workspace's client cannot see that for itself. */
export interface MetastoreChanges {
  /** How often a workspace was attached, moved or detached. Each time makes stale what is known of names and assignments. */
  assignments: number;
  /** A workspace was attached or moved, and may be slow to show it. */
  hasAttached: boolean;
  /** The ids of the metastores that were deleted, and so all that they held. */
  readonly deleted: Set<string>;
}

export function metastoreChanges(runtime: Runtime): MetastoreChanges {
  return runtime.shared(["metastore changes"], (): MetastoreChanges => ({
    assignments: 0,
    hasAttached: false,
    deleted: new Set(),
  }));
}
