import _ from "lodash";
import type { Wire } from "../kernel/wire";
import type { Cluster, ClusterState } from "./cluster";
import type { Compute } from "./compute";
import { nodeType } from "./node-types";
import type { EffectiveSpec } from "./spec";

const STATE_MESSAGES: Partial<Record<ClusterState, string>> = {
  PENDING: "Finding instances for new nodes, acquiring more instances if necessary",
  RESTARTING: "Starting Spark",
  RESIZING: "Finding instances for new nodes, acquiring more instances if necessary",
};

function stateMessage({ state, terminationReason: reason }: Cluster): string {
  if (!reason) return STATE_MESSAGES[state] ?? "";
  return reason.parameters.databricks_error_message ?? `Terminated: ${reason.code}`;
}

function effectiveVersion({ spark_version, use_ml_runtime, runtime_engine }: EffectiveSpec): string {
  const infix = `${use_ml_runtime ? "-cpu-ml" : ""}${runtime_engine === "PHOTON" ? "-photon" : ""}`;
  return spark_version.replace(".x-scala", `.x${infix}-scala`);
}

function machines(compute: Compute, cluster: Cluster): Wire {
  const { node_type_id, driver_node_type_id } = cluster.spec.effective;
  const worker = nodeType(compute.workspace, node_type_id);
  const driver = nodeType(compute.workspace, driver_node_type_id);
  const node = (index: number): Wire => ({
    node_id: `${cluster.sparkContextId.toString(16)}${index}`,
    private_ip: `10.0.${index >> 8}.${index & 255}`,
    start_timestamp: cluster.bootedAt,
  });
  return {
    driver: node(1),
    executors: cluster.executors > 0 ? _.times(cluster.executors, (index) => node(index + 2)) : undefined,
    jdbc_port: 10_000,
    cluster_cores: driver.cores + cluster.executors * worker.cores,
    cluster_memory_mb: driver.memoryMb + cluster.executors * worker.memoryMb,
  };
}

/** A cluster as `list` shows it. */
export function clusterSummary(compute: Compute, cluster: Cluster): Wire {
  const { effective } = cluster.spec;
  const { autoscale } = effective;
  const source = (instance_pool_id: string | undefined, node_type_id: string): Wire =>
    instance_pool_id === undefined ? { node_type_id } : { instance_pool_id };
  return compute.withUnknownFields({
    cluster_id: cluster.id,
    cluster_name: "",
    autotermination_minutes: 0,
    custom_tags: compute.switches.emptyTagsReturned ? {} : undefined,
    ...compute.withoutPasswords(effective),
    ...(autoscale && compute.switches.autoscalingShowsWorkers
      ? { num_workers: cluster.executors, autoscale: { ...autoscale, target_workers: cluster.executors } }
      : {}),
    ...(cluster.isUp ? machines(compute, cluster) : {}),
    state: cluster.state,
    state_message: stateMessage(cluster),
    termination_reason: cluster.terminationReason,
    creator_user_name: cluster.creator,
    cluster_source: cluster.source,
    spark_context_id: cluster.sparkContextId,
    start_time: cluster.createdAt,
    terminated_time: cluster.terminatedAt,
    last_restarted_time: cluster.bootedAt,
    last_state_loss_time: cluster.restarts + cluster.starts > 0 ? cluster.bootedAt : 0,
    last_activity_time: cluster.activeAt,
    default_tags: {
      Vendor: "Databricks",
      Creator: cluster.creator,
      ClusterName: cluster.name,
      ClusterId: cluster.id,
      ...compute.workspace.defaultTags,
      ...compute.pools.find(effective.instance_pool_id)?.fields.custom_tags,
    },
    effective_spark_version: effectiveVersion(effective),
    release_version: effective.spark_version.replace(/x-.*/, "4"),
    instance_source: source(effective.instance_pool_id, effective.node_type_id),
    driver_instance_source: source(effective.driver_instance_pool_id, effective.driver_node_type_id),
    assigned_principal: effective.single_user_name && `user:${effective.single_user_name}`,
    cluster_log_status: effective.cluster_log_conf && { last_attempted: cluster.activeAt },
    pinned_by_user_name: compute.switches.pinnedByShown ? cluster.pinnedBy : undefined,
    disk_spec: {},
    driver_healthy: cluster.isUp,
    init_scripts_safe_mode: false,
  });
}

/** A cluster as `get` shows it. */
export function clusterDetails(compute: Compute, cluster: Cluster): Wire {
  const { specAbsent, specHasAdditions } = compute.switches;
  const { sent, requested, effective } = cluster.snapshot;
  const spec = specHasAdditions
    ? { ...requested, data_security_mode: requested.data_security_mode && effective.data_security_mode }
    : sent;
  return { ...clusterSummary(compute, cluster), spec: specAbsent ? undefined : compute.withoutPasswords(spec) };
}
