import _ from "lodash";
import { isInteger, isSafeNumber, parse, stringify } from "lossless-json";

/** A JSON object as it travels. Integers beyond 2^53 are bigints, and `undefined` members are left out. */
export type Wire = Record<string, unknown>;

export function isWire(value: unknown): value is Wire {
  return _.isPlainObject(value);
}

export function parseJson(text: string): unknown {
  return parse(text, null, (digits) => (isInteger(digits) && !isSafeNumber(digits) ? BigInt(digits) : Number(digits)));
}

export function toJson(value: unknown): string {
  return stringify(value) ?? "";
}

/** A copy of the object as a client would receive it. */
export function asReceived(value: object): Wire {
  return parseJson(toJson(value)) as Wire;
}

/** Databricks leaves an empty list or map out of its answers. */
export function unlessEmpty<T extends object>(collection: T | undefined): T | undefined {
  return _.isEmpty(collection) ? undefined : collection;
}

/** JSON Merge Patch (RFC 7386): objects merge, `null` removes, anything else replaces. */
export function mergePatch(target: Wire, patch: Wire): Wire {
  const patched = _.mapValues(patch, (value, key) => {
    const before = target[key];
    return isWire(value) ? mergePatch(isWire(before) ? before : {}, value) : value;
  });
  return _.omitBy({ ...target, ...patched }, (value) => value == null);
}
