import { z } from "zod";
import { count, oneOf, softLimit, text } from "../core";

export const awsAttributes = z.strictObject({
  /** How instances past `firstOnDemand` are bought. Default: `"SPOT_WITH_FALLBACK"`. */
  availability: oneOf("SPOT", "ON_DEMAND", "SPOT_WITH_FALLBACK").optional(),
  /** How many instances, the driver first, are on demand. Default: 0. */
  firstOnDemand: count.optional(),
  /** An availability zone, or `"auto"`. Default: `"auto"`. */
  zoneId: text.optional(),
  /** The highest spot price, in percent of the on-demand price. Default: 100. */
  spotBidPricePercent: softLimit(count, { max: 10_000 }).optional(),
  /** The instance profile that the nodes run with. */
  instanceProfileArn: text.optional(),
  /** The kind of the EBS volumes. */
  ebsVolumeType: oneOf("GENERAL_PURPOSE_SSD", "THROUGHPUT_OPTIMIZED_HDD").optional(),
  /** EBS volumes for each node. A node type with no local disk needs one. Default: 0. */
  ebsVolumeCount: softLimit(count, { max: 10 }).optional(),
  /** The size of each volume, in GiB. */
  ebsVolumeSize: count.optional(),
  /** The IOPS of each gp3 volume. */
  ebsVolumeIops: count.optional(),
  /** The throughput of each gp3 volume, in MiB/s. */
  ebsVolumeThroughput: count.optional(),
});

export const azureAttributes = z.strictObject({
  /** How instances past `firstOnDemand` are bought. Default: `"ON_DEMAND_AZURE"`. */
  availability: oneOf("SPOT_AZURE", "ON_DEMAND_AZURE", "SPOT_WITH_FALLBACK_AZURE").optional(),
  /** How many instances, the driver first, are on demand. Default: 1. */
  firstOnDemand: count.optional(),
  /** The highest spot price in US dollars an hour, or -1 for the on-demand price. Default: -1. */
  spotBidMaxPrice: z.number().min(-1).optional(),
  /** The Log Analytics workspace that gets the nodes' logs. */
  logAnalyticsInfo: z
    .strictObject({
      /** The id of that workspace. */
      logAnalyticsWorkspaceId: text.optional(),
      /** Its key. It is always kept secret. */
      logAnalyticsPrimaryKey: text.optional(),
    })
    .optional(),
  /** The ARM id of a capacity reservation group. */
  capacityReservationGroup: text.optional(),
});

export const gcpAttributes = z.strictObject({
  /** How instances past `firstOnDemand` are bought. Default: `"ON_DEMAND_GCP"`. */
  availability: oneOf("ON_DEMAND_GCP", "PREEMPTIBLE_GCP", "PREEMPTIBLE_WITH_FALLBACK_GCP").optional(),
  /** How many instances, the driver first, are on demand. Default: 1. */
  firstOnDemand: count.optional(),
  /** A zone, `"AUTO"`, or `"HA"` to spread over zones. Default: `"HA"`. */
  zoneId: text.optional(),
  /** The older way to ask for preemptible workers. Default: `false`. */
  usePreemptibleExecutors: z.boolean().optional(),
  /** Local SSDs for each node. Default: the node type's own number. */
  localSsdCount: count.optional(),
  /** The size of the boot disk, in GB. */
  bootDiskSize: count.optional(),
  /** The service account that the nodes run as. */
  googleServiceAccount: text.optional(),
  /** The confidential computing technology. */
  confidentialComputeType: oneOf("SEV_SNP", "CONFIDENTIAL_COMPUTE_TYPE_NONE").optional(),
});
