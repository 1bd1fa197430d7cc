// An edit replaces the whole object, so it sends back what others set, also in fields that this library does not know.
// These are the fields that only reads have, as the API spells them.
import { has, omit } from "lodash";
import type { JsonObject } from "../../diff";

export const READ_ONLY_IN_CLUSTER: readonly string[] = `cluster_id cluster_source creator_user_name default_tags spec
  state state_message termination_reason start_time terminated_time last_restarted_time last_state_loss_time
  last_activity_time driver executors driver_healthy spark_context_id jdbc_port cluster_cores cluster_memory_mb
  cluster_log_status disk_spec instance_source driver_instance_source effective_spark_version release_version
  init_scripts_safe_mode assigned_principal pinned_by_user_name autoscale.target_workers`.split(/\s+/);

export const READ_ONLY_IN_POOL: readonly string[] = ["instance_pool_id", "default_tags", "state", "stats", "status"];

export const READ_ONLY_IN_POLICY: readonly string[] = [
  "policy_id",
  "created_at_timestamp",
  "creator_user_name",
  "is_default",
];

/** A program that declares such a field in `extra` knows better, so that one stays. */
export function withoutReadOnly(readOnly: readonly string[], value: JsonObject, declared: JsonObject): JsonObject {
  return omit(
    value,
    readOnly.filter((path) => !has(declared, path)),
  );
}
