import { z } from "zod";
import { count, extraField, oneOf, softLimit, text } from "../core";
import { awsAttributes, azureAttributes, gcpAttributes } from "./cloud-attributes";
import { clusterSpecFields, dockerImage, nodeTypeFlexibility } from "./cluster-spec";

const diskSpec = z.strictObject({
  /** The kind of the disks. */
  diskType: z
    .strictObject({
      /** On AWS. */
      ebsVolumeType: awsAttributes.shape.ebsVolumeType,
      /** On Azure. */
      azureDiskVolumeType: oneOf("PREMIUM_LRS", "STANDARD_LRS").optional(),
    })
    .optional(),
  /** Disks for each instance. */
  diskCount: count.optional(),
  /** The size of each disk, in GiB. */
  diskSize: count.optional(),
  /** The IOPS of each disk. */
  diskIops: count.optional(),
  /** The throughput of each disk, in MiB/s. */
  diskThroughput: count.optional(),
});

export const poolSpec = z.strictObject({
  /** The name, which is unique in the workspace. Default: the Pulumi name. */
  instancePoolName: softLimit(text, { max: 100 }).optional(),
  /** The kind of machine: see `getNodeType`. */
  nodeTypeId: text,
  /** Other kinds of machine that may be used. */
  nodeTypeFlexibility: nodeTypeFlexibility.optional(),
  /** How many idle instances are kept at all times. The cloud bills for them. Default: 0. */
  minIdleInstances: count.optional(),
  /** The most instances, idle or in use. Default: no limit, or 1,000 on Google Cloud. */
  maxCapacity: count.optional(),
  /** Releases an instance above the minimum after so many idle minutes, or with 0 at once. Default: 60. */
  idleInstanceAutoterminationMinutes: softLimit(count, { max: 10_000 }).optional(),
  /** Tags for the pool's cloud resources, 45 at most. Only the declared keys are owned. The last one cannot be removed. */
  customTags: clusterSpecFields.customTags,
  /** Adds disks when an instance runs short. Default: `true`. */
  enableElasticDisk: z.boolean().optional(),
  /** Disks to attach to each instance. */
  diskSpec: diskSpec.optional(),
  /** One runtime to load onto idle instances, so that clusters start sooner. */
  preloadedSparkVersions: softLimit(z.array(text), { max: 1 }).optional(),
  /** One container image to load onto idle instances. */
  preloadedDockerImages: softLimit(z.array(dockerImage), { max: 1 }).optional(),
  /** The throughput of a GCP Hyperdisk, in Mb/s. */
  remoteDiskThroughput: clusterSpecFields.remoteDiskThroughput,
  /** The first total size of the GCP Hyperdisks, in GB. */
  totalInitialRemoteDiskSize: clusterSpecFields.totalInitialRemoteDiskSize,
  /** Settings for AWS. */
  awsAttributes: awsAttributes
    .pick({ zoneId: true, spotBidPricePercent: true, instanceProfileArn: true })
    .extend({
      /** How instances are bought. Default: `"SPOT"`. */
      availability: oneOf("SPOT", "ON_DEMAND").optional(),
    })
    .optional(),
  /** Settings for Azure. */
  azureAttributes: azureAttributes
    .pick({ spotBidMaxPrice: true, capacityReservationGroup: true })
    .extend({
      /** How instances are bought. Default: `"ON_DEMAND_AZURE"`. */
      availability: oneOf("SPOT_AZURE", "ON_DEMAND_AZURE").optional(),
    })
    .optional(),
  /** Settings for Google Cloud. */
  gcpAttributes: gcpAttributes
    .pick({ zoneId: true, localSsdCount: true })
    .extend({
      /** How instances are bought. Default: `"ON_DEMAND_GCP"`. */
      gcpAvailability: gcpAttributes.shape.availability,
    })
    .optional(),
  ...extraField,
});

export type PoolSpec = z.infer<typeof poolSpec>;
