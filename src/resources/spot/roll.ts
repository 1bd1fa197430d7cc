import { omit } from "lodash";
import { z } from "zod";
import { count, extraField, oneOf, softLimit } from "../core";
import { healthCheckTypes } from "./launch-specification";

export const rollSchema = z.strictObject({
  /** The share of the instances to replace at a time: 1 to 100. */
  batchSizePercentage: z.int().min(1).max(100),
  /** Seconds that each batch is given to become healthy. Default: 300. */
  gracePeriod: count.optional(),
  /** What judges a batch's health. `"NONE"` waits out the grace period. Default: the group's. */
  healthCheckType: oneOf("NONE", ...healthCheckTypes).optional(),
  /** Seconds that an old instance is given to drain. Default: 120. */
  drainingTimeout: count.optional(),
  /** A note on the roll of an ECS cluster, of up to 256 characters. Other rolls take none. */
  comment: softLimit(z.string(), { max: 256 }).optional(),
  /** How the roll proceeds. */
  strategy: z
    .strictObject({
      /** What is done to each instance. Default: `"REPLACE_SERVER"`. */
      action: oneOf("REPLACE_SERVER", "RESTART_SERVER").optional(),
      /** Drains the old instances before they go. */
      shouldDrainInstances: z.boolean().optional(),
      /** The share of a batch that must become healthy. Default: 50. */
      batchMinHealthyPercentage: count.max(100).optional(),
      /** What Spot does when a batch fails. Default: it keeps both the old instances and the new. */
      onFailure: z
        .strictObject({
          /** Which instances are detached. */
          actionType: oneOf("DETACH_OLD", "DETACH_NEW"),
          /** Acts on the earlier batches too. Default: `false`. */
          shouldHandleAllBatches: z.boolean().optional(),
          /** The batch that is acted on. */
          batchNum: count.optional(),
          /** Seconds that a detached instance is given to drain. */
          drainingTimeout: count.optional(),
          /** Lowers the target by the instances detached. Default: `true`. */
          shouldDecrementTargetCapacity: z.boolean().optional(),
          ...extraField,
        })
        .optional(),
      ...extraField,
    })
    .optional(),
  ...extraField,
});

type RollSettings = z.infer<typeof rollSchema>;

const GROUP_ONLY = ["gracePeriod", "healthCheckType", "drainingTimeout"];

export function groupRollBody(roll: RollSettings | undefined): object {
  return { gracePeriod: 300, ...omit(roll, "comment") };
}

export function clusterRollBody(roll: RollSettings | undefined): object {
  const batchMinHealthyPercentage = roll?.strategy?.batchMinHealthyPercentage;
  return { roll: { batchMinHealthyPercentage, ...omit(roll, ...GROUP_ONLY, "strategy") } };
}

/** The declared settings that the roll of an ECS cluster does not take. */
export function unusedByClusterRoll(roll: RollSettings): string[] {
  const inStrategy = Object.keys(roll.strategy ?? {}).filter((field) => field !== "batchMinHealthyPercentage");
  return [...GROUP_ONLY.filter((field) => field in roll), ...inStrategy.map((field) => `strategy.${field}`)];
}
