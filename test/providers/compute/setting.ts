import { SMALL_CLUSTER } from "../../contract/subjects/compute.js";
import type { Program, ResourceOptions } from "../../direct/index.js";

/** A program of one cluster. */
export const etl =
  (args: object = {}, options?: ResourceOptions): Program =>
  (declare) =>
    declare("Cluster", "etl", { ...SMALL_CLUSTER, ...args }, options);

/** The same cluster, as the API spells it. */
export const ETL = {
  cluster_name: "etl",
  spark_version: SMALL_CLUSTER.sparkVersion,
  node_type_id: SMALL_CLUSTER.nodeTypeId,
  num_workers: SMALL_CLUSTER.numWorkers,
  autotermination_minutes: SMALL_CLUSTER.autoterminationMinutes,
};

export const EDIT = "POST /api/2.1/clusters/edit";
export const RESIZE = "POST /api/2.1/clusters/resize";
