import get from "lodash/get";
import unset from "lodash/unset";
import type { JsonObject } from "../../diff";
import { specLessDerived } from "./spec-request";
import type { SpecSides } from "./spec-sides";

/** The service may pick a value for each of these, so one counts as chosen only where a read shows that it was asked for. */
const PICKED_BY_SERVICE = [
  ["awsAttributes", "zoneId"],
  ["dataSecurityMode"],
  ["singleUserName"],
  ["dependencyMode"],
  ["sparkConf", "spark.databricks.delta.preview.enabled"],
];

/** What people chose of a live specification. A value that equals its policy's default counts as the policy's. */
export function specAsChosen(sides: SpecSides): JsonObject {
  // With this flag, any value that has a default would be left to the policy, also one that someone has changed.
  const spec = specLessDerived({ ...sides, target: { ...sides.target, applyPolicyDefaultValues: undefined } });
  for (const { path, defaultValue } of sides.limits) {
    const value: unknown = get(spec, path);
    if (defaultValue !== undefined && JSON.stringify(value) === JSON.stringify(defaultValue)) unset(spec, path);
  }
  for (const path of PICKED_BY_SERVICE) if (get(sides.asked, path) === undefined) unset(spec, path);
  return spec;
}
