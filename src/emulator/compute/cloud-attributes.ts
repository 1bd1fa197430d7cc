import _ from "lodash";
import { invalidParameter } from "../kernel/reply";
import type { Wire } from "../kernel/wire";
import { type Cloud, CLOUDS, type Workspace } from "../kernel/workspace";
import type { ComputeEnvironment } from "./environment";
import { nodeType } from "./node-types";
import type { ClusterSpec } from "./spec-fields";

const DEFAULTS: Record<Cloud, Wire> = {
  aws: {
    availability: "SPOT_WITH_FALLBACK",
    first_on_demand: 0,
    zone_id: "auto",
    spot_bid_price_percent: 100,
    ebs_volume_count: 0,
  },
  azure: { availability: "ON_DEMAND_AZURE", first_on_demand: 1, spot_bid_max_price: -1 },
  gcp: { availability: "ON_DEMAND_GCP", zone_id: "HA", first_on_demand: 1, use_preemptible_executors: false },
};

export function refuseOtherClouds(cloud: Cloud, sent: Wire): void {
  const other = CLOUDS.find((each) => each !== cloud && sent[`${each}_attributes`] !== undefined);
  if (other) throw invalidParameter(`The field '${other}_attributes' cannot be supplied in a workspace on ${cloud}.`);
}

function checkVolumes(workspace: Workspace, spec: ClusterSpec, nodeTypeId: string): void {
  const { ebs_volume_count = 0, ebs_volume_size = 0, ebs_volume_type } = spec.aws_attributes ?? {};
  const smallest = ebs_volume_type === "THROUGHPUT_OPTIMIZED_HDD" ? 500 : 100;
  if (ebs_volume_count > 0 && ebs_volume_size < smallest) {
    throw invalidParameter(`EBS volume size must be between ${smallest} and 4096 GiB.`);
  }
  const hasDisk =
    ebs_volume_count > 0 || spec.enable_elastic_disk === true || nodeType(workspace, nodeTypeId).hasLocalDisk;
  if (!hasDisk && spec.instance_pool_id === undefined) {
    throw invalidParameter(
      `At least one EBS volume must be attached for clusters created with node type ${nodeTypeId}.`,
    );
  }
}

/** The block of the workspace's cloud always comes back, and complete. */
export function fillCloudAttributes(
  { workspace, switches }: ComputeEnvironment,
  spec: ClusterSpec,
  nodeTypeId: string,
): void {
  const { cloud } = workspace;
  refuseOtherClouds(cloud, spec);
  if (cloud === "aws") checkVolumes(workspace, spec, nodeTypeId);
  _.defaultsDeep(spec, { [`${cloud}_attributes`]: DEFAULTS[cloud], enable_elastic_disk: cloud === "azure" });
  if (switches.azureForcesElasticDisk && cloud === "azure") spec.enable_elastic_disk = true;
}
