import type { Wire } from "../kernel/wire";
import type { Actor } from "./actor";
import { SYSTEM_USER } from "./principals";
import type { Securable } from "./securable";

const PROPERTIES = {
  "unity.catalog.managed.delta.defaults.delta.enableRowTracking": "true",
  "unity.catalog.managed.iceberg.defaults.delta.enableRowTracking": "true",
};

/** On AWS and GCP, the system adds properties to a catalog or schema a little after its create. */
export function scheduleSystemProperties({ unity }: Actor, item: Securable): void {
  if (item.metastore.fields.cloud === "azure") return;
  item.systemPropertiesAt = unity.now() + unity.durations.catalogSystemProperties;
}

/** Adds them if they are due. Call it before the item's fields are read or changed. */
export function addSystemProperties({ unity }: Actor, item: Securable): void {
  const at = item.systemPropertiesAt;
  if (at === undefined || unity.now() < at) return;
  item.systemPropertiesAt = undefined;
  item.fields.properties = { ...(item.fields.properties as Wire | undefined), ...PROPERTIES };
  item.updated = { at: Math.max(at, item.updated.at), by: SYSTEM_USER.name };
}
