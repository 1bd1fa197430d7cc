import { groupBy, omit } from "lodash";
import { holdsUnknown, isObject, type JsonObject, member, stableText } from "../../diff";

/**
 * One spelling for a group's zones: an entry for each zone, with its subnets in `subnetIds`. The older form has an entry
 * for each subnet, and a read repeats the first subnet as `subnetId`, which would be stale if it were sent back.
 */
export function withPlainZones(group: JsonObject): JsonObject {
  const { compute } = group;
  const zones = member(compute, "availabilityZones");
  if (!isObject(compute) || !Array.isArray(zones) || !zones.every(isObject) || holdsUnknown(zones)) return group;
  const withoutSubnets = (zone: JsonObject | undefined): JsonObject => omit(zone, "subnetId", "subnetIds");
  const availabilityZones = Object.values(groupBy(zones, (zone) => stableText(withoutSubnets(zone)))).map((alike) => {
    const subnetIds = [
      ...new Set(alike.flatMap((zone) => (zone.subnetIds ?? zone.subnetId ?? []) as string | string[])),
    ];
    return { ...withoutSubnets(alike[0]), ...(subnetIds.length > 0 && { subnetIds }) };
  });
  return { ...group, compute: { ...compute, availabilityZones } };
}

/** A zone that is listed with several placement groups cannot be known by its name. */
export function repeatsZone({ compute }: JsonObject): boolean {
  const zones = member(compute, "availabilityZones");
  return Array.isArray(zones) && new Set(zones.map((zone) => member(zone, "name"))).size < zones.length;
}
