import { z } from "zod";
import { count, extraField, oneOf, softLimit, text } from "../core";

export const strategySchema = z.strictObject({
  /** The percentage of the instances that run on spot. Default: 0, which is all on demand. */
  risk: z.number().min(0).max(100).optional(),
  /** How many instances run on demand. Where it is set, Spot ignores `risk`. */
  onDemandCount: count.optional(),
  /** What Spot favours in choosing markets. Default: `"balanced"`. */
  availabilityVsCost: oneOf(
    "balanced",
    "costOriented",
    "availabilityOriented",
    "cheapest",
    "equalAzDistribution",
  ).optional(),
  /** Launches on demand when no spot instance is to be had. Default: `true`. */
  fallbackToOd: z.boolean().optional(),
  /** Seconds that an instance is given to drain before it is terminated. Default: 120. */
  drainingTimeout: count.optional(),
  /** Uses vacant reserved instances before spot ones. */
  utilizeReservedInstances: z.boolean().optional(),
  /** Uses vacant savings plans and reserved instances before spot ones. */
  utilizeCommitments: z.boolean().optional(),
  /** Keeps all instances in one availability zone. */
  restrictSingleAz: z.boolean().optional(),
  /** Launches on demand where that is cheaper than spot. Default: `false`. */
  considerODPricing: z.boolean().optional(),
  /** The most instances that Spot replaces at once, as a percentage. */
  maxReplacementsPercentage: count.max(100).optional(),
  /** Seconds that an instance takes to come up. */
  spinUpTime: count.optional(),
  /** Hours for which an instance should be likely to last. */
  minimumInstanceLifetime: count.optional(),
  /** Seconds of failed spot requests after which Spot launches on demand at once. */
  immediateODRecoverThreshold: count.optional(),
  /** The period over which Spot weighs the lifetime of instances, such as `"days"`. */
  lifetimePeriod: text.optional(),
  /** When instances that fell back to on demand return to spot. */
  revertToSpot: z
    .strictObject({
      /** Default: `"always"`. The others need `availabilityOriented`, or persistence. */
      performAt: oneOf("always", "never", "timeWindow").optional(),
      /** For `"timeWindow"`: UTC spans such as `"Mon:03:00-Wed:02:30"`. */
      timeWindows: z.array(text).optional(),
    })
    .optional(),
  /** How the group scales down. */
  scalingStrategy: z
    .strictObject({
      /** Keeps a spare instance until the hour that is paid for ends. */
      terminateAtEndOfBillingHour: z.boolean().optional(),
      /** Which instances go first. Default: `"default"`. */
      terminationPolicy: oneOf("default", "newestInstance").optional(),
      ...extraField,
    })
    .optional(),
  /** Signals that Spot waits for from an instance. */
  signals: z
    .array(
      z.strictObject({
        /** The signal. */
        name: oneOf("INSTANCE_READY", "INSTANCE_READY_TO_SHUTDOWN"),
        /** Seconds to wait for it: 60 to 1800. Default: 1800. */
        timeout: softLimit(count, { min: 60, max: 1800 }).optional(),
      }),
    )
    .optional(),
  /** What outlives an instance. Keeping anything makes the group stateful. */
  persistence: z
    .strictObject({
      /** Keeps the root volume. */
      shouldPersistRootDevice: z.boolean().optional(),
      /** Keeps the data volumes. */
      shouldPersistBlockDevices: z.boolean().optional(),
      /** Keeps the private address. */
      shouldPersistPrivateIp: z.boolean().optional(),
      /** Whether data volumes are moved to the next instance, or made anew from snapshots. */
      blockDevicesMode: oneOf("reattach", "onLaunch").optional(),
    })
    .optional(),
  ...extraField,
});

export function isStateful(strategy: z.infer<typeof strategySchema> | undefined): boolean {
  return Object.values(strategy?.persistence ?? {}).includes(true);
}
