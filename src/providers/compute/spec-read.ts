import { mapKeys } from "lodash";
import { isObject, type JsonObject, member, type Value } from "../../diff";

/** A cluster specification that was read, spelt as it was sent. `reserved` has the keys of tags that may have clashed. */
export function asSent(spec: JsonObject, declared: Value, reserved: Value): JsonObject {
  // A tag that clashes with one of the service's own comes back with a prefix.
  const keyAsSent = (_value: unknown, key: string): string =>
    key.startsWith("x_") &&
    member(reserved, key.slice(2)) !== undefined &&
    member(member(declared, "customTags"), key) === undefined
      ? key.slice(2)
      : key;
  return {
    ...spec,
    // Beside `autoscale`, it is only how many workers there happen to be.
    numWorkers: spec.autoscale ? undefined : spec.numWorkers,
    customTags: isObject(spec.customTags) ? mapKeys(spec.customTags, keyAsSent) : undefined,
  };
}
