import { z } from "zod";
import { allowReplaceField, count, extraField, ifExistsOrAnotherField, oneOf, text } from "../core";
import { deallocationSchema } from "./deallocation";
import { integrationsSchema } from "./integrations";
import { launchSpecificationSchema } from "./launch-specification";
import { openBlock } from "./open-block";
import { rollSchema } from "./roll";
import { scalingSchema } from "./scaling";
import { capacityScheduleSchema } from "./schedule/schedule";
import { strategySchema } from "./strategy";
import { MAX_TASKS, type Task, taskSchema } from "./tasks";

const range = z.strictObject({
  /** The least. */
  minimum: z.number().min(0).optional(),
  /** The most. */
  maximum: z.number().min(0).optional(),
});

const resourceRequirements = z.strictObject({
  /** The number of vCPUs. */
  requiredVCpu: range.optional(),
  /** The memory in GiB. */
  requiredMemory: range.optional(),
  /** The number of GPUs. */
  requiredGpu: range.optional(),
  /** Families that are never launched. */
  excludedInstanceFamilies: z.array(text).optional(),
  /** Generations that are never launched. */
  excludedInstanceGenerations: z.array(text).optional(),
  /** Types that are never launched. */
  excludedInstanceTypes: z.array(text).optional(),
  ...extraField,
});

const instanceTypes = z.strictObject({
  /** The type for on-demand instances. */
  ondemand: text.optional(),
  /** Several types for on-demand instances, in place of `ondemand`. */
  onDemandTypes: z.array(text).min(1).optional(),
  /** The types for spot instances. */
  spot: z.array(text).min(1).optional(),
  /** What a spot instance must have, in place of `spot`. */
  resourceRequirements: openBlock(resourceRequirements).optional(),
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
  /** The zones to launch in, with their subnets. Those that others add stay. */
  availabilityZones: z
    .array(
      z.strictObject({
        /** The zone, such as `"eu-central-1a"`. */
        name: text,
        /** Its subnets. */
        subnetIds: z.array(text).optional(),
        /** One subnet, the older form of `subnetIds`. */
        subnetId: text.optional(),
        /** A placement group in it. */
        placementGroupName: text.optional(),
        ...extraField,
      }),
    )
    .min(1)
    .optional(),
  /** The subnets to launch in, in place of `availabilityZones`. It needs `region`. */
  subnetIds: z.array(text).min(1).optional(),
  /** The zones to try first. */
  preferredAvailabilityZones: z.array(text).optional(),
  /** The allocation ids of the Elastic IPs that instances are given. */
  elasticIps: z.array(text).optional(),
  /** The private addresses that instances are given. It needs `strategy.persistence.shouldPersistPrivateIp`. */
  privateIps: z.array(text).optional(),
  /** Existing volumes that are attached to instances. */
  volumeAttachments: z
    .strictObject({
      /** The volumes. */
      volumes: z
        .array(
          z.strictObject({
            /** The device, such as `"/dev/xvdf"`. */
            deviceName: text,
            /** The volume. */
            volumeId: text,
          }),
        )
        .optional(),
    })
    .optional(),
  /** How an instance is set up. */
  launchSpecification: launchSpecificationSchema,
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
  /** The group's size. A number that a task, a policy or an autoscaler moves is only where it starts. With `capacitySchedule`, the numbers may be left out. */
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
  /** Other products that the group works with. Those without a field here, such as `kubernetes`, go in its `extra`. */
  thirdPartiesIntegration: integrationsSchema.optional(),
  /** Replaces the running instances when a field changes that reaches only new ones. A stateful group cannot be rolled. Default: they keep the old value. */
  roll: rollSchema.optional(),
  /** Puts changed tags on the running instances too, so that they need no roll. Default: `true`. */
  autoApplyTags: z.boolean().optional(),
  /** What is deleted with a stateful group. It counts once it has been deployed. Default: all of it stays in AWS. */
  statefulDeallocation: deallocationSchema.optional(),
  /** Lets a change replace a stateful group with one that starts without its data. Other groups do not need it. Default: `false`. */
  allowReplace: allowReplaceField.allowReplace,
  ...ifExistsOrAnotherField,
  ...extraField,
});

export type ElastigroupDeclaration = z.infer<typeof elastigroupSchema>;

/** The arguments once checked. `scheduleTasks` is what `capacitySchedule` compiled to, and ends `scheduling.tasks`. */
export type GroupArgs = ElastigroupDeclaration & { readonly scheduleTasks?: readonly Task[] };
