import _ from "lodash";
import { invalidParameter } from "../kernel/reply";
import { fillCloudAttributes } from "./cloud-attributes";
import type { SpecSources } from "./spec-sources";
import { nodeType, ZONES } from "./node-types";
import { inject, type Virtual, violations } from "./policy-rules";
import { type ClusterSpec, readSpec, type Size, withSize } from "./spec-fields";
import { fillFromPools } from "./spec-pools";

export type EffectiveSpec = ClusterSpec & { spark_version: string; node_type_id: string; driver_node_type_id: string };

export interface ResolvedSpec {
  /** As the caller sent it. */
  sent: ClusterSpec;
  /** With what the policy supplies and the single-node additions. The policy judges this. */
  requested: ClusterSpec;
  /** With everything that the server fills in and rewrites. Reads show this. */
  effective: EffectiveSpec;
}

export interface SpecContext {
  /** The name of the principal that writes. */
  caller: string;
  clusterType: Virtual["cluster_type"];
}

const DEFAULT_TAG_KEYS = ["Vendor", "Creator", "ClusterName", "ClusterId"];

/** Picks `num_workers` or `autoscale`. Zero workers are ignored beside an `autoscale` that the caller sent. */
export function chooseSize({ switches }: SpecSources, { num_workers, autoscale }: Size, ownAutoscale: boolean): Size {
  const zeroIgnored = num_workers === 0 && ownAutoscale && !switches.bothSizesRefused;
  if ((num_workers === undefined) === (autoscale === undefined) && !zeroIgnored) {
    throw invalidParameter("Exactly 1 of virtual_cluster_size, num_workers or autoscale must be specified.");
  }
  if (!autoscale) return { num_workers };
  if (autoscale.max_workers === undefined) throw invalidParameter("Missing required field: autoscale.max_workers");
  if ((autoscale.min_workers ?? 0) > autoscale.max_workers) {
    throw invalidParameter("autoscale.max_workers must not be less than autoscale.min_workers.");
  }
  return { autoscale };
}

function asSingleNode({ workspace, switches }: SpecSources, spec: ClusterSpec): ClusterSpec {
  const cores =
    switches.localCoresFollowNodeType && spec.node_type_id ? nodeType(workspace, spec.node_type_id).cores : 4;
  return _.merge({}, withSize(spec, { num_workers: 0 }), {
    spark_conf: { "spark.databricks.cluster.profile": "singleNode", "spark.master": `local[*, ${cores}]` },
    custom_tags: { ResourceClass: "SingleNode" },
  });
}

function rewriteAccessMode({ switches }: SpecSources, spec: ClusterSpec, caller: string): void {
  const dedicated =
    switches.autoModeIsDedicated || spec.use_ml_runtime === true || spec.spark_version?.includes("-ml-");
  switch (spec.data_security_mode) {
    case "DATA_SECURITY_MODE_AUTO":
      spec.data_security_mode = dedicated || spec.single_user_name ? "SINGLE_USER" : "USER_ISOLATION";
      break;
    case "DATA_SECURITY_MODE_STANDARD":
      spec.data_security_mode = "USER_ISOLATION";
      break;
    case "DATA_SECURITY_MODE_DEDICATED":
      spec.data_security_mode = "SINGLE_USER";
      break;
    case undefined:
      if (switches.accessModeChosen) spec.data_security_mode = "SINGLE_USER";
  }
  if (spec.data_security_mode === "SINGLE_USER") spec.single_user_name ??= caller;
}

function fillDefaults({ workspace, switches }: SpecSources, spec: ClusterSpec): void {
  spec.enable_local_disk_encryption ??= false;
  if (spec.workload_type) _.defaults(spec.workload_type.clients, { jobs: true, notebooks: true });
  if (switches.dependencyModeResolved && (spec.dependency_mode ?? "DEPENDENCY_MODE_AUTO") === "DEPENDENCY_MODE_AUTO") {
    spec.dependency_mode = "DEPENDENCY_MODE_CLUSTER_LIBRARIES";
  }
  if (switches.s3LogDefaultsFilled && spec.cluster_log_conf?.s3) {
    _.defaults(spec.cluster_log_conf.s3, { enable_encryption: false, canned_acl: "bucket-owner-full-control" });
  }
  if (switches.deltaPreviewConfAdded) {
    spec.spark_conf = { "spark.databricks.delta.preview.enabled": "true", ...spec.spark_conf };
  }
  const taken = [...DEFAULT_TAG_KEYS, ...Object.keys(workspace.defaultTags)];
  spec.custom_tags = _.mapKeys(spec.custom_tags, (_value, key) => (taken.includes(key) ? `x_${key}` : key));
}

function complete(compute: SpecSources, requested: ClusterSpec, { caller, clusterType }: SpecContext): EffectiveSpec {
  const { apply_policy_default_values, ...spec } = _.cloneDeep(requested);
  fillFromPools(compute, spec);
  const { spark_version, node_type_id } = spec;
  if (spark_version === undefined) throw invalidParameter("Missing required field: spark_version");
  if (node_type_id === undefined) throw invalidParameter("Missing required field: node_type_id");
  const { driver_node_type_id = node_type_id } = spec;
  compute.requireRuntime(spark_version);
  for (const id of [node_type_id, driver_node_type_id]) nodeType(compute.workspace, id);
  if (spec.runtime_engine && spark_version.includes("-photon-")) {
    throw invalidParameter(`runtime_engine cannot be used with the Photon version ${spark_version}.`);
  }
  const needsKind = ["is_single_node", "use_ml_runtime"].find((name) => spec[name] === true);
  if (needsKind && !spec.kind) throw invalidParameter(`${needsKind} is not allowed with unspecified kind.`);

  fillCloudAttributes(compute, spec, node_type_id);
  // A job only stores its specification, so no zone is chosen for it.
  if (compute.switches.autoZoneResolved && clusterType !== "job" && spec.aws_attributes?.zone_id === "auto") {
    spec.aws_attributes.zone_id = ZONES.aws[0];
  }
  rewriteAccessMode(compute, spec, caller);
  fillDefaults(compute, spec);
  const filled = _.omitBy(spec, (value) => value === undefined || (_.isObject(value) && _.isEmpty(value)));
  return { ...filled, spark_version, node_type_id, driver_node_type_id };
}

/** How the specification breaks its policy as that stands now, by attribute. */
export function policyViolations(
  compute: SpecSources,
  { requested, effective }: ResolvedSpec,
  clusterType: SpecContext["clusterType"],
): Record<string, string> {
  if (requested.policy_id === undefined) return {};
  const rules = compute.policies.rules(requested.policy_id);
  const dbus = (id: string): number => nodeType(compute.workspace, id).dbusPerHour;
  const workers = effective.autoscale?.max_workers ?? effective.num_workers ?? 0;
  const virtual = {
    cluster_type: clusterType,
    dbus_per_hour: dbus(effective.driver_node_type_id) + workers * dbus(effective.node_type_id),
  };
  const found = violations(rules, requested, virtual);
  if (!compute.switches.serverDefaultsSatisfyPolicy) return found;
  const withDefaults = violations(rules, _.merge({}, effective, requested), virtual);
  return _.pickBy(found, (_message, path) => path in withDefaults);
}

export function requireCompliance(...spec: Parameters<typeof policyViolations>): void {
  const messages = Object.values(policyViolations(...spec));
  if (messages.length > 0) throw invalidParameter(`Cluster validation error: ${messages.join("; ")}`);
}

/** Checks and expands a cluster specification, of an all-purpose or a job cluster: policy, pools, then defaults. */
export function resolveSpec(compute: SpecSources, body: unknown, { caller, clusterType }: SpecContext): ResolvedSpec {
  const sent = readSpec(body);
  const rules = sent.policy_id === undefined ? {} : compute.policies.rules(sent.policy_id);
  const supplied = readSpec(inject(rules, sent, sent.apply_policy_default_values === true));
  const requested = supplied.is_single_node
    ? asSingleNode(compute, supplied)
    : withSize(supplied, chooseSize(compute, supplied, sent.autoscale !== undefined));
  const resolved = { sent, requested, effective: complete(compute, requested, { caller, clusterType }) };
  requireCompliance(compute, resolved, clusterType);
  return resolved;
}
