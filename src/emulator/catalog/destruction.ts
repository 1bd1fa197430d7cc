import type { Actor } from "./actor";
import type { Securable } from "./securable";
import type { LostData } from "./state";

const isManaged = ({ fields }: Securable): boolean => (fields.table_type ?? fields.volume_type) === "MANAGED";

/** External tables and volumes leave their files where they are. */
function dataIn(item: Securable): Omit<LostData, "by">[] {
  if (item.type !== "model" && !isManaged(item)) return [];
  if (item.type === "table") return [{ kind: "table", name: item.fullName }];
  const kind = item.type === "model" ? "modelVersion" : "file";
  return [...item.data].map((entry) => ({ kind, name: `${item.fullName}/${entry}` }));
}

/** Notes what goes with one securable: the data that a request destroys, and the storage that is yet to be purged. */
export function recordDestruction({ unity, request }: Actor, item: Securable): void {
  if (request !== undefined) for (const data of dataIn(item)) unity.lost.push({ ...data, by: request });
  const url = item.text("storage_location");
  if (!isManaged(item) || url === undefined) return;
  const hours = item.lineage.map(({ fields }) => Number(fields.custom_max_retention_hours)).find((each) => each > 0);
  const purgedAt = unity.now() + (hours === undefined ? unity.durations.droppedDataRetention : hours * 3_600_000);
  unity.dropped.push({ metastore: item.metastore, type: item.type, url, purgedAt });
}
