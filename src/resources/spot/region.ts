import { type JsonObject, member, UNKNOWN, type Value } from "../../diff";

/** A region that is left out is that of the zones, so that naming it changes nothing, and leaving it replaces. */
export function withRegion(group: JsonObject): JsonObject {
  const region = group.region ?? regionOfZones(group.compute);
  return region === undefined ? group : { ...group, region };
}

function regionOfZones(compute: Value): Value {
  const zones = member(compute, "availabilityZones");
  const zone = Array.isArray(zones) ? zones[0] : zones;
  const name = member(zone, "name");
  if (typeof name !== "string") return [compute, zone].includes(UNKNOWN) ? UNKNOWN : undefined;
  return name === UNKNOWN ? UNKNOWN : /^[a-z]+(-[a-z]+)+-\d+/.exec(name)?.[0];
}
