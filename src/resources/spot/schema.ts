import { z } from "zod";
import { count, extraField, ifExistsOrAnotherField, oneOf, text } from "../core";
import { healthCheckTypes, launchSpecificationSchema } from "./launch-specification";
import { scalingSchema } from "./scaling";
import { capacityScheduleSchema } from "./schedule/schedule";
import { strategySchema } from "./strategy";
import { type Task, taskSchema } from "./tasks";

const MAX_TASKS = 500;

const instanceTypes = z.strictObject({
  /** The type for on-demand instances. */
  ondemand: text.optional(),
  /** Several types for on-demand instances, in place of `ondemand`. */
  onDemandTypes: z.array(text).min(1).optional(),
  /** The types for spot instances. */
  spot: z.array(text).min(1).optional(),
  /** What a spot instance must have, in place of `spot`, as the API spells it. */
  resourceRequirements: z.record(z.string(), z.unknown()).optional(),
  /** Those of `spot` to try first. */
  preferredSpot: z.array(text).optional(),
  /** What each type counts for, where `capacity.unit` is `"weight"`. Default: its vCPUs. */
  weights: z
    .array(
      z.strictObject({
        /** The type. */
        instanceType: text,
        /** What one instance counts for. */
        weightedCapacity: z.int().min(1),
      }),
    )
    .optional(),
  ...extraField,
});

const compute = z.strictObject({
  /** The operating system, as EC2 prices it. */
  product: oneOf(
    "Linux/UNIX",
    "SUSE Linux",
    "Windows",
    "Linux/UNIX (Amazon VPC)",
    "SUSE Linux (Amazon VPC)",
    "Windows (Amazon VPC)",
    "Red Hat Enterprise Linux (Amazon VPC)",
  ),
  /** The instance types. */
  instanceTypes,
  /** The zones to launch in, with their subnets. */
  availabilityZones: z
    .array(
      z.strictObject({
        /** The zone, such as `"eu-central-1a"`. */
        name: text,
        /** Its subnets. */
        subnetIds: z.array(text).optional(),
        /** A placement group in it. */
        placementGroupName: text.optional(),
      }),
    )
    .min(1)
    .optional(),
  /** The subnets to launch in, in place of `availabilityZones`. It needs `region`. */
  subnetIds: z.array(text).min(1).optional(),
  /** The zones to try first. */
  preferredAvailabilityZones: z.array(text).optional(),
  /** How an instance is set up. */
  launchSpecification: launchSpecificationSchema,
  ...extraField,
});

const roll = z.strictObject({
  /** The share of the instances to replace at a time: 1 to 100. */
  batchSizePercentage: z.int().min(1).max(100),
  /** Seconds that each batch is given to become healthy. Default: 300. */
  gracePeriod: count.optional(),
  /** What judges a batch's health. `"NONE"` waits out the grace period. Default: the group's. */
  healthCheckType: oneOf("NONE", ...healthCheckTypes).optional(),
  /** Seconds that an old instance is given to drain. Default: 120. */
  drainingTimeout: count.optional(),
  /** How the roll proceeds. */
  strategy: z
    .strictObject({
      /** What is done to each instance. Default: `"REPLACE_SERVER"`. */
      action: oneOf("REPLACE_SERVER", "RESTART_SERVER").optional(),
      /** The share of a batch that must become healthy. Default: 50. */
      batchMinHealthyPercentage: count.max(100).optional(),
      /** What Spot does when a batch fails. Default: it keeps both the old instances and the new. */
      onFailure: z
        .strictObject({
          /** Which instances are detached. */
          actionType: oneOf("DETACH_OLD", "DETACH_NEW"),
          /** Acts on the earlier batches too. Default: `false`. */
          shouldHandleAllBatches: z.boolean().optional(),
          /** Seconds that a detached instance is given to drain. */
          drainingTimeout: count.optional(),
          /** Lowers the target by the instances detached. Default: `true`. */
          shouldDecrementTargetCapacity: z.boolean().optional(),
        })
        .optional(),
    })
    .optional(),
  ...extraField,
});

export const elastigroupSchema = z.strictObject({
  /** The Spot account. Default: the one that Pulumi config, the environment or the credentials file names, which is then recorded; or else the organisation's default. */
  accountId: z
    .string()
    .regex(/^act-\w+$/, 'must be the id of a Spot account, as in "act-1a2b3c4d"')
    .optional(),
  /** The name in Spot. Default: the Pulumi name. */
  name: text.optional(),
  /** What the group is for. */
  description: z.string().optional(),
  /** The AWS region. It may be left out where `compute.availabilityZones` is given. */
  region: text.optional(),
  /** The group's size. A number that a task or a policy moves is only where it starts. With `capacitySchedule`, the numbers may be left out. */
  capacity: z
    .strictObject({
      /** The fewest instances. */
      minimum: count.optional(),
      /** The instances to run. */
      target: count.optional(),
      /** The most instances. */
      maximum: count.optional(),
      /** Whether the numbers count instances, or their weights. Default: `"instance"`. */
      unit: oneOf("instance", "weight").optional(),
    })
    .optional(),
  /** The group's size through the week, in local time. It becomes scheduled tasks that stay right every year. */
  capacitySchedule: capacityScheduleSchema.optional(),
  /** How spot and on-demand instances are mixed and replaced. */
  strategy: strategySchema.optional(),
  /** What is launched, and where. */
  compute,
  /** Policies that follow a metric. Those that others add stay. */
  scaling: scalingSchema.optional(),
  /** What Spot does at set times. */
  scheduling: z
    .strictObject({
      /** Up to 500 tasks, in UTC. Those that others add stay. */
      tasks: z.array(taskSchema).max(MAX_TASKS).optional(),
    })
    .optional(),
  /** Replaces the running instances when a field changes that reaches only new ones. Default: they keep the old value. */
  roll: roll.optional(),
  /** Puts changed tags on the running instances too, so that they need no roll. Default: `true`. */
  autoApplyTags: z.boolean().optional(),
  ...ifExistsOrAnotherField,
  ...extraField,
});

export type ElastigroupDeclaration = z.infer<typeof elastigroupSchema>;

/** The arguments once checked. `scheduleTasks` is what `capacitySchedule` compiled to, and ends `scheduling.tasks`. */
export type GroupArgs = ElastigroupDeclaration & { readonly scheduleTasks?: readonly Task[] };
