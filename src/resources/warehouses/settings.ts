import { z } from "zod";
import { anyCaseOf, type Check, count, oneOf, softLimit, text } from "../core";

/** As the API spells them. */
export const SIZES = [
  "2X-Small",
  "X-Small",
  "Small",
  "Medium",
  "Large",
  "X-Large",
  "2X-Large",
  "3X-Large",
  "4X-Large",
  "5X-Large",
] as const;

export const CURRENT_CHANNEL = "CHANNEL_NAME_CURRENT";
export const CUSTOM_CHANNEL = "CHANNEL_NAME_CUSTOM";

/** The API and `@pulumi/databricks` take tags as a list inside `customTags`. */
const tagValue = z.string({
  error: ({ input }) => (Array.isArray(input) ? 'is a list. Give tags as a map, as in { team: "data" }' : undefined),
});

export const warehouseSettings = z.strictObject({
  /** The name, which no other warehouse of the workspace may have. Default: the Pulumi name. */
  name: softLimit(text, { max: 100 }).optional(),
  /** The size of each of its clusters, from `"2X-Small"` to `"5X-Large"`, in any case. */
  clusterSize: anyCaseOf(...SIZES),
  /** The fewest clusters that it runs with: 1 to 30. Default: 1. */
  minNumClusters: softLimit(z.int().min(1), { max: 30 }).optional(),
  /** The most clusters that it scales out to: up to 40. Default: `minNumClusters`. */
  maxNumClusters: softLimit(z.int().min(1), { max: 40 }).optional(),
  /**
   * Stops the warehouse after so many idle minutes: at least 10, at least 1 if it is serverless, or 0 for never. Default:
   * 120, though a new serverless warehouse may get less.
   */
  autoStopMins: count.optional(),
  /** Runs it on serverless compute. Default: `false`, though some older workspaces make a new one serverless. */
  enableServerlessCompute: z.boolean().optional(),
  /** The tier. Default: `"PRO"` if it is serverless, and else `"CLASSIC"`. */
  warehouseType: oneOf("CLASSIC", "PRO", "REALTIME").optional(),
  /** Uses the Photon engine. Default: `true`. */
  enablePhoton: z.boolean().optional(),
  /** `"RELIABILITY_OPTIMIZED"` uses no spot instances. Default: `"COST_OPTIMIZED"`. */
  spotInstancePolicy: oneOf("COST_OPTIMIZED", "RELIABILITY_OPTIMIZED").optional(),
  /** The release of Databricks SQL that it runs. Default: the current one. */
  channel: z
    .strictObject({
      /** The channel to follow. */
      name: oneOf(CURRENT_CHANNEL, "CHANNEL_NAME_PREVIEW", "CHANNEL_NAME_PREVIOUS", CUSTOM_CHANNEL),
      /** The version to stay on, with `"CHANNEL_NAME_CUSTOM"`. */
      dbsqlVersion: text.optional(),
    })
    .optional(),
  /** Tags for its cloud resources and its usage records: up to 44. Those that others add stay. */
  tags: softLimit(z.record(z.string(), tagValue), { max: 44 }).optional(),
  /** Cancels a statement after so many seconds. Default: 0, for no limit of the warehouse's own. */
  statementTimeout: count.optional(),
  /** The most DBUs an hour that a `"REALTIME"` warehouse scales up to. */
  maxDbu: z.int().min(1).optional(),
  /** The AWS instance profile of its clusters. Databricks has deprecated it. */
  instanceProfileArn: text.optional(),
});

export type WarehouseSettings = z.infer<typeof warehouseSettings>;

export const warehouseChecks: readonly Check<WarehouseSettings>[] = [
  ({ minNumClusters = 1, maxNumClusters = Infinity }, report) => {
    if (minNumClusters > maxNumClusters)
      report("minNumClusters", "is above maxNumClusters. Lower it, or raise maxNumClusters.");
  },
  ({ warehouseType, enableServerlessCompute }, report) => {
    if (warehouseType === "CLASSIC" && enableServerlessCompute) {
      report(
        "warehouseType",
        'cannot be "CLASSIC" on serverless compute. Set it to "PRO", or set enableServerlessCompute: false.',
      );
    }
    if (warehouseType === "REALTIME" && !enableServerlessCompute)
      report("warehouseType", 'can be "REALTIME" only on serverless compute. Set enableServerlessCompute: true.');
  },
  ({ warehouseType, enablePhoton }, report) => {
    if (warehouseType === "REALTIME" && enablePhoton === false)
      report("enablePhoton", 'cannot be false for a "REALTIME" warehouse. Remove it.');
  },
  ({ autoStopMins = 0, enableServerlessCompute }, report) => {
    if (autoStopMins > 0 && autoStopMins < 10 && !enableServerlessCompute)
      report("autoStopMins", "must be 0, for never, or at least 10. For less, set enableServerlessCompute: true.");
  },
  ({ channel }, report) => {
    if (channel && (channel.name === CUSTOM_CHANNEL) !== (channel.dbsqlVersion !== undefined))
      report("channel.dbsqlVersion", `goes with the name "${CUSTOM_CHANNEL}". Give both, or neither.`);
  },
];
