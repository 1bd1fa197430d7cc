import { differenceWith, get, isEqual, unset } from "lodash";
import type { JsonObject, Value } from "../../diff";
import { type Limit, partAround } from "./policy-paths";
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
  const defaulted = sides.limits.filter((limit) => isDefaulted(sides, limit)).map(({ path }) => partAround(path));
  for (const path of defaulted.filter((each) => each.length !== 2 || !Array.isArray(spec[each[0] ?? ""])))
    unset(spec, path);
  for (const [field, list] of Object.entries(spec)) {
    // A policy's positions are those of the live list, from which its fixed entries have gone already.
    const entries = defaulted.flatMap((path) => (path[0] === field ? [get(sides.live, path) as Value] : []));
    if (Array.isArray(list)) spec[field] = differenceWith(list, entries, isEqual);
  }
  if (spec.numWorkers === 0) unset(spec, "numWorkers");
  if (sides.live.isSingleNode === true || sides.live.useMlRuntime === true) unset(spec, "kind");
  for (const path of PICKED_BY_SERVICE) if (get(sides.asked, path) === undefined) unset(spec, path);
  return spec;
}

function isDefaulted({ live, asked }: SpecSides, { path, defaultValue }: Limit): boolean {
  const value = get(live, path) as Value;
  if (
    typeof defaultValue === "object" ||
    defaultValue === undefined ||
    typeof value === "object" ||
    value === undefined
  )
    return false;
  // To a policy, a number or a boolean is the same as its text. Only the service knows what an `auto:` runtime stands for.
  if (String(value) === String(defaultValue) || String(defaultValue).startsWith("auto:")) return true;
  // What the last edit left out came from an earlier default. A resize is no edit, so this says nothing of the size.
  return asked !== undefined && get(asked, path) === undefined && !["numWorkers", "autoscale"].includes(path[0] ?? "");
}
