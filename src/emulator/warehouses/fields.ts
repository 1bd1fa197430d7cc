import { z } from "zod";
import { flag, integer, readFields } from "../kernel/fields";
import { invalidParameter } from "../kernel/reply";
import type { Wire } from "../kernel/wire";
import type { switches } from "./settings";

export type Switches = Readonly<Record<keyof typeof switches, boolean>>;

const SIZES = /^(2X-Small|X-Small|Small|Medium|Large|([2-5]?X)-Large)$/;

/** What a create and an edit take. Any other field is ignored. */
const Sent = z.object({
  name: z.string().min(1).max(100),
  cluster_size: z.string().regex(SIZES, "not a cluster size"),
  min_num_clusters: integer(1, 30).default(1),
  max_num_clusters: integer().default(0),
  auto_stop_mins: integer(0).optional(),
  enable_serverless_compute: flag.optional(),
  warehouse_type: z.enum(["CLASSIC", "PRO", "REALTIME"]).optional(),
  enable_photon: flag.default(true),
  spot_instance_policy: z.enum(["COST_OPTIMIZED", "RELIABILITY_OPTIMIZED"]).default("COST_OPTIMIZED"),
  channel: z
    .object({
      name: z
        .enum(["CHANNEL_NAME_CURRENT", "CHANNEL_NAME_CUSTOM", "CHANNEL_NAME_PREVIEW", "CHANNEL_NAME_PREVIOUS"])
        .optional(),
      dbsql_version: z.string().optional(),
    })
    .default({}),
  tags: z
    .object({
      custom_tags: z
        .array(z.object({ key: z.string().min(1), value: z.string().optional() }))
        .max(44)
        .default([]),
    })
    .prefault({}),
  instance_profile_arn: z.string().optional(),
  statement_timeout: integer(0).optional(),
  max_dbu: integer(1).optional(),
  reyden_cluster_size_multiplier: z.number().optional(),
});

export type Settings = z.infer<typeof Sent> & { auto_stop_mins: number };

/** The settings with the service's defaults. It throws a `Refusal` at any that the service refuses. */
export function admit(fields: Wire, on: Switches): Settings {
  const sent = readFields(Sent, fields);
  const { min_num_clusters: min, max_num_clusters: max } = sent;
  // The documented default for the maximum is not applied.
  if (max < min || max > 40) {
    throw invalidParameter(
      `${max} is not a valid value for max_num_clusters. The value must be at least min_num_clusters, and at most 40.`,
    );
  }
  const isServerless = sent.enable_serverless_compute ?? on.warehousesServerlessByDefault;
  const type = sent.warehouse_type ?? (isServerless ? "PRO" : "CLASSIC");
  if (isServerless && type === "CLASSIC")
    throw invalidParameter("Invalid warehouseType: Serverless is only available for PRO warehouses.");
  if (type === "REALTIME" && !(isServerless && sent.enable_photon))
    throw invalidParameter("A REALTIME warehouse requires serverless compute and Photon.");
  const idleMinutes = sent.auto_stop_mins ?? (isServerless && on.serverlessWarehouseStopsSooner ? 10 : 120);
  if (!isServerless && idleMinutes > 0 && idleMinutes < 10)
    throw invalidParameter(`${idleMinutes} is not a valid value for auto_stop_mins. It must be 0, or at least 10.`);
  if (sent.channel.name === "CHANNEL_NAME_CUSTOM" && sent.channel.dbsql_version === undefined)
    throw invalidParameter("CHANNEL_NAME_CUSTOM requires dbsql_version.");

  const isTuningIgnored = isServerless && on.serverlessWarehouseIgnoresTuning;
  return {
    ...sent,
    ...(isTuningIgnored && { enable_photon: true, spot_instance_policy: "COST_OPTIMIZED" }),
    auto_stop_mins: idleMinutes,
    enable_serverless_compute: isServerless,
    warehouse_type: type,
  };
}
