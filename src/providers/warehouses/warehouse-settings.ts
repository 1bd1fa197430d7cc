// Turns what the service shows of a warehouse into arguments, and arguments into the body of a create or an edit.
import { isEqual, omit, toLower } from "lodash";
import type { WarehouseDetails } from "../../api/warehouses/warehouses";
import { compact, type JsonObject } from "../../diff";
import { fromWire, toWire } from "../../resources/core";
import {
  CURRENT_CHANNEL,
  CUSTOM_CHANNEL,
  SIZES,
  type WarehouseSettings,
  warehouseSettings,
} from "../../resources/warehouses/settings";
import type { UpdateStep } from "../handler";
import { Refusal } from "../lifecycle/failure";

/** What a read shows and no write sets. `size` is another spelling of `cluster_size`, and would contradict a new one. */
const READ_ONLY = [
  "creator_id",
  "creator_name",
  "customer_version_label",
  "health",
  "id",
  "jdbc_url",
  "num_active_sessions",
  "num_clusters",
  "odbc_params",
  "size",
  "state",
];

/** The settings as arguments spell them, with the fields that the library does not know, as an edit sends those back. */
export function settingsOf(details: WarehouseDetails): JsonObject {
  const { name = CURRENT_CHANNEL, dbsql_version } = details.channel ?? {};
  const tags = details.tags?.custom_tags ?? [];
  return compact(
    fromWire(warehouseSettings, {
      auto_stop_mins: 0,
      enable_serverless_compute: false,
      ...omit(details, READ_ONLY),
      // On any other channel a version is the service's, and moves with each release.
      channel: { name, dbsql_version: name === CUSTOM_CHANNEL ? dbsql_version : undefined },
      tags: Object.fromEntries(tags.map(({ key, value = "" }) => [key, value])),
    }),
  );
}

export function settingsToCreate(declared: JsonObject): WarehouseSettings {
  return completed(declared as WarehouseSettings, declared);
}

/**
 * What an edit sends, or `undefined` if it would change nothing. It is not known whether the service keeps or resets a
 * field that an edit leaves out, so this holds every setting, and the default of each that is no longer declared.
 */
export function settingsToEdit(
  step: Pick<UpdateStep<unknown, unknown, unknown>, "declared" | "edits" | "ignores" | "live" | "target">,
): WarehouseSettings | undefined {
  if (step.edits.every(({ effect }) => effect === "none")) return undefined;
  const live = step.live.value as WarehouseSettings;
  const target = { tags: {}, ...step.target } as WarehouseSettings;
  const isMaximumFree = step.declared.maxNumClusters === undefined && !step.ignores("maxNumClusters");
  const { minNumClusters = 1, maxNumClusters = minNumClusters } = target;
  if (!isMaximumFree && minNumClusters > maxNumClusters) {
    throw new Refusal(
      "would have a minNumClusters above its maxNumClusters, as one of them was set outside the program. Nothing was " +
        "written. Declare both.",
    );
  }
  // A maximum that is not declared follows the minimum, unless someone has set it higher.
  if (isMaximumFree && (live.maxNumClusters === live.minNumClusters || minNumClusters > maxNumClusters))
    delete target.maxNumClusters;

  const settings = completed(target, step.declared);
  return isEqual(requestOf(settings), requestOf(live)) ? undefined : settings;
}

/** Fills in the settings that follow from others, where the service would refuse them as they are. */
function completed(settings: WarehouseSettings, declared: Partial<WarehouseSettings>): WarehouseSettings {
  const isClassic = settings.warehouseType === "CLASSIC";
  const isServerless = isClassic && declared.warehouseType === "CLASSIC" ? false : settings.enableServerlessCompute;
  const usualType = isServerless === undefined ? undefined : isServerless ? "PRO" : "CLASSIC";
  return {
    ...settings,
    // The documentation gives this default, but a create without the field is refused.
    maxNumClusters: settings.maxNumClusters ?? settings.minNumClusters ?? 1,
    enableServerlessCompute: isServerless,
    warehouseType: isClassic ? usualType : (settings.warehouseType ?? usualType),
  };
}

export function requestOf({ tags, clusterSize, ...others }: WarehouseSettings): JsonObject {
  const size = SIZES.find((known) => toLower(known) === toLower(clusterSize)) ?? clusterSize;
  return compact({
    ...toWire(warehouseSettings, { ...others, clusterSize: size }),
    tags: tags && { custom_tags: Object.entries(tags).map(([key, value]) => ({ key, value })) },
  });
}
