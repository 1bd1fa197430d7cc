import _ from "lodash";
import { z } from "zod";
import { flag, integer, readFields } from "../kernel/fields";

const text = z.string();
const textMap = z.record(text, text);

/** A block of optional fields. Those that the emulator does not know are kept as sent. */
type Block<Shape extends z.ZodRawShape> = z.ZodObject<
  { -readonly [Name in keyof Shape]: z.ZodOptional<Shape[Name]> },
  z.core.$loose
>;
const block = <Shape extends z.ZodRawShape>(shape: Shape): Block<Shape> => z.looseObject(shape).partial();

const storage = (...kinds: string[]): z.ZodType<Record<string, { destination: string }>> =>
  z
    .record(text, z.looseObject({ destination: text }))
    .refine(
      (sent) => _.size(sent) === 1 && _.intersection(Object.keys(sent), kinds).length === 1,
      `expected exactly one of ${kinds.join(", ")}`,
    );

export const customTags = textMap.refine((tags) => _.size(tags) <= 45, "at most 45 custom tags are allowed");

/** A read lists every worker, so there has to be a bound. */
const workers = integer(0, 100_000);
const flexibility = block({ alternate_node_type_ids: z.array(text) });

export const Size = z.object({
  num_workers: workers.optional(),
  autoscale: z.object({ min_workers: workers, max_workers: workers }).partial().optional(),
});
export type Size = z.infer<typeof Size>;

const ClusterSpec = block({
  ...Size.shape,
  cluster_name: text,
  spark_version: text,
  node_type_id: text,
  driver_node_type_id: text,
  instance_pool_id: text,
  driver_instance_pool_id: text,
  worker_node_type_flexibility: flexibility,
  driver_node_type_flexibility: flexibility,
  autotermination_minutes: integer(0, 43_200).refine((n) => n === 0 || n >= 10, "expected 0, or 10 to 43200"),
  spark_conf: textMap,
  spark_env_vars: textMap,
  custom_tags: customTags,
  ssh_public_keys: z.array(text).max(10),
  init_scripts: z.array(storage("workspace", "volumes", "s3", "abfss", "gcs", "file", "dbfs")),
  cluster_log_conf: storage("dbfs", "s3", "volumes"),
  docker_image: block({ url: text, basic_auth: block({ username: text, password: text }) }),
  enable_elastic_disk: flag,
  enable_local_disk_encryption: flag,
  data_security_mode: z.enum([
    "NONE",
    "SINGLE_USER",
    "USER_ISOLATION",
    "DATA_SECURITY_MODE_AUTO",
    "DATA_SECURITY_MODE_STANDARD",
    "DATA_SECURITY_MODE_DEDICATED",
    "LEGACY_TABLE_ACL",
    "LEGACY_PASSTHROUGH",
    "LEGACY_SINGLE_USER",
    "LEGACY_SINGLE_USER_STANDARD",
  ]),
  single_user_name: text,
  runtime_engine: z.enum(["NULL", "STANDARD", "PHOTON"]),
  kind: z.enum(["CLASSIC_PREVIEW"]),
  is_single_node: flag,
  use_ml_runtime: flag,
  dependency_mode: z.enum([
    "DEPENDENCY_MODE_AUTO",
    "DEPENDENCY_MODE_ENVIRONMENTS",
    "DEPENDENCY_MODE_CLUSTER_LIBRARIES",
  ]),
  workload_type: z.looseObject({ clients: block({ jobs: flag, notebooks: flag }) }),
  policy_id: text,
  apply_policy_default_values: flag,
  remote_disk_throughput: integer(0),
  total_initial_remote_disk_size: integer(0),
  aws_attributes: block({
    availability: z.enum(["SPOT", "ON_DEMAND", "SPOT_WITH_FALLBACK"]),
    first_on_demand: integer(0),
    zone_id: text,
    spot_bid_price_percent: integer(0, 10_000),
    instance_profile_arn: text,
    ebs_volume_type: z.enum(["GENERAL_PURPOSE_SSD", "THROUGHPUT_OPTIMIZED_HDD"]),
    ebs_volume_count: integer(0, 10),
    ebs_volume_size: integer(0, 4096),
    ebs_volume_iops: integer(0),
    ebs_volume_throughput: integer(0),
  }),
  azure_attributes: block({
    availability: z.enum(["SPOT_AZURE", "ON_DEMAND_AZURE", "SPOT_WITH_FALLBACK_AZURE"]),
    first_on_demand: integer(0),
    spot_bid_max_price: z.number().refine((price) => price > 0 || price === -1, "expected more than 0, or -1"),
    log_analytics_info: block({ log_analytics_workspace_id: text, log_analytics_primary_key: text }),
    capacity_reservation_group: text,
  }),
  gcp_attributes: block({
    availability: z.enum(["ON_DEMAND_GCP", "PREEMPTIBLE_GCP", "PREEMPTIBLE_WITH_FALLBACK_GCP"]),
    first_on_demand: integer(0),
    zone_id: text,
    use_preemptible_executors: flag,
    local_ssd_count: integer(0),
    boot_disk_size: integer(0),
    google_service_account: text,
    confidential_compute_type: z.enum(["SEV_SNP", "CONFIDENTIAL_COMPUTE_TYPE_NONE"]),
  }),
});
export type ClusterSpec = z.infer<typeof ClusterSpec>;

/** Parts of a request or of an answer that are not part of a cluster's specification. */
const NOT_SPEC = `cluster_id clone_from idempotency_token libraries state state_message creator_user_name cluster_source
  default_tags driver executors spark_context_id jdbc_port cluster_cores cluster_memory_mb start_time terminated_time
  last_restarted_time last_state_loss_time termination_reason cluster_log_status spec disk_spec instance_source
  driver_instance_source effective_spark_version release_version driver_healthy init_scripts_safe_mode
  last_activity_time assigned_principal pinned_by_user_name`.split(/\s+/);

export function readSpec(sent: unknown): ClusterSpec {
  return _.omitBy(readFields(ClusterSpec, sent), (_value, name) => NOT_SPEC.includes(name));
}

export function withSize<Spec extends Size>(spec: Spec, size: Size): Spec {
  return { ...spec, num_workers: size.num_workers, autoscale: size.autoscale };
}
