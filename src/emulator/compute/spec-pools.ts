import _ from "lodash";
import { invalidParameter } from "../kernel/reply";
import type { SpecSources } from "./spec-sources";
import type { ClusterSpec } from "./spec-fields";

function fieldsInConflict({ workspace, switches }: SpecSources, spec: ClusterSpec): string[] {
  const fields = ["node_type_id", "driver_node_type_id"];
  if (switches.poolRefusesCloudAttributes) {
    const block = `${workspace.cloud}_attributes`;
    const attributes = _.without(_.keys(spec[block]), "instance_profile_arn", "google_service_account");
    fields.push("enable_elastic_disk", ...attributes.map((name) => `${block}.${name}`));
  }
  return fields.filter((path) => _.get(spec, path) !== undefined);
}

/** Fills in what the pools decide. Those very fields may not be sent, so a `get` cannot be sent back as an edit. */
export function fillFromPools(compute: SpecSources, spec: ClusterSpec): void {
  if (spec.instance_pool_id === undefined) {
    if (spec.driver_instance_pool_id !== undefined) {
      throw invalidParameter("Worker must use a pool if driver uses a pool");
    }
    return;
  }
  const [conflict] = fieldsInConflict(compute, spec);
  if (conflict !== undefined) {
    throw invalidParameter(`The field '${conflict}' cannot be supplied when an instance pool ID is provided.`);
  }
  const pool = compute.pools.get(spec.instance_pool_id).fields;
  const shared = _.intersection(_.keys(spec.custom_tags), _.keys(pool.custom_tags));
  if (shared.length > 0) {
    throw invalidParameter(
      `Invalid tags - the following custom tag keys conflict with the pool's custom tag keys: ${shared.join(", ")}`,
    );
  }
  if (pool.aws_attributes?.instance_profile_arn && spec.aws_attributes?.instance_profile_arn) {
    throw invalidParameter("An instance profile cannot be supplied when the instance pool has one.");
  }
  spec.driver_instance_pool_id ??= spec.instance_pool_id;
  spec.node_type_id = pool.node_type_id;
  spec.driver_node_type_id = compute.pools.get(spec.driver_instance_pool_id).fields.node_type_id;
  spec.enable_elastic_disk ??= pool.enable_elastic_disk;
}
