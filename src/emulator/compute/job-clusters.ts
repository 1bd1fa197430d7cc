import type { Wire } from "../kernel/wire";
import { type LibraryLike, readLibrary } from "./cluster-handle";
import type { Compute } from "./compute";
import { resolveSpec } from "./spec";

export interface JobClusterOptions {
  /** Fields of `clusters/create`, which override those of a small cluster. */
  spec?: Wire;
  /** Libraries for each cluster. Default: none. */
  libraries?: LibraryLike[];
  /** Leaves the clusters running. By default their runs are over. */
  running?: boolean;
}

const NODE_TYPES = { aws: "m5d.large", azure: "Standard_DS3_v2", gcp: "n2-standard-4" };

/** Adds the clusters that runs of jobs leave in a workspace for 30 days. They share one specification, checked once. */
export function addJobClusters(compute: Compute, count: number, options: JobClusterOptions = {}): void {
  const { cloud, kernel } = compute.workspace;
  const caller = kernel.someoneElse.name;
  const node_type_id = options.spec?.instance_pool_id ? undefined : NODE_TYPES[cloud];
  const num_workers = options.spec?.autoscale ? undefined : 1;
  const sent = { spark_version: "16.4.x-scala2.12", node_type_id, num_workers, ...options.spec };
  const spec = resolveSpec(compute, sent, { caller, clusterType: "job" });
  const libraries = (options.libraries ?? []).map(readLibrary);
  for (let run = 1; run <= count; run++) {
    const effective = { cluster_name: `job-1-run-${run}`, ...spec.effective };
    const cluster = compute.clusters.addForRun({ ...spec, effective }, caller);
    for (const library of libraries) cluster.libraries.install(library);
    if (!options.running) cluster.terminate(caller);
    cluster.skipAhead();
  }
}
