import { unlessEmpty, type Wire } from "../kernel/wire";
import type { Warehouse } from "./warehouse";
import type { Warehouses } from "./warehouses";

/** A warehouse as a read or a list shows it. */
export function viewOf({ on, workspace }: Warehouses, warehouse: Warehouse): Wire {
  const { id, settings, state } = warehouse;
  const { hostname } = new URL(workspace.kernel.url);
  const path = `/sql/1.0/warehouses/${id}`;
  const { channel, tags } = settings;
  const isCurrent = (channel.name ?? "CHANNEL_NAME_CURRENT") === "CHANNEL_NAME_CURRENT";
  const custom_tags = unlessEmpty(on.warehouseTagsReordered ? tags.custom_tags.toReversed() : tags.custom_tags);
  return {
    id,
    ...settings,
    // No client's model has this field. It spells "2X-Small" as "XXSMALL".
    size: settings.cluster_size
      .replace(/^\dX/, (prefix) => "X".repeat(parseInt(prefix)))
      .replace("-", "")
      .toUpperCase(),
    channel: isCurrent ? (on.warehouseChannelAbsent ? undefined : {}) : channel,
    tags: custom_tags || !on.warehouseTagsReordered ? { custom_tags } : undefined,
    instance_profile_arn: settings.instance_profile_arn || undefined,
    state,
    creator_name: warehouse.creator,
    num_clusters: warehouse.isUp ? settings.min_num_clusters : 0,
    num_active_sessions: 0,
    health: healthOf(warehouse),
    jdbc_url: `jdbc:spark://${hostname}:443/default;transportMode=http;ssl=1;AuthMech=3;httpPath=${path};`,
    odbc_params: { hostname, path, protocol: "https", port: 443 },
  };
}

function healthOf({ state, failure }: Warehouse): Wire | undefined {
  if (failure === undefined) return state === "RUNNING" ? { status: "HEALTHY" } : undefined;
  const failure_reason = { code: "CLOUD_PROVIDER_LAUNCH_FAILURE", type: "CLOUD_FAILURE" };
  return { status: "FAILED", summary: failure, failure_reason };
}
