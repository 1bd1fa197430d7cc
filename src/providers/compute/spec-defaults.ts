// A read mixes the values that someone chose with those that a default supplied. Sent back in an edit, the latter would
// count as chosen: they would hide a policy's newer default, and a policy's limits would judge them.
import { get, isEqual } from "lodash";
import { type JsonObject, member, type Path, type Value } from "../../diff";
import { SERVICE_DEFAULTS } from "../../resources/compute/cluster-spec-rules";
import { type Limit, partAround } from "./policy-paths";
import type { SpecSides } from "./spec-sides";

const SIZE = ["numWorkers", "autoscale"];

/** The paths whose value an edit gets again, or gets a newer one for, by leaving them out. */
export function defaultedPaths(sides: SpecSides): Path[] {
  return [...serviceDefaults(sides), ...leftToPolicy(sides)];
}

/** Whether a value that an edit leaves out would be refused as missing, or would give way to the policy's default. */
export function isNeededByPolicy({ target, limits }: SpecSides, path: Path): boolean {
  return limits.some(
    (limit) => isEqual(limit.path.slice(0, path.length), path) && (!limit.isOptional || takesDefault(target, limit)),
  );
}

function serviceDefaults(sides: SpecSides): Path[] {
  const { target, live } = sides;
  const defaults: Record<string, Value> = {
    ...SERVICE_DEFAULTS,
    clusterName: "",
    autoterminationMinutes: 0,
    enableElasticDisk: live.azureAttributes ? true : live.awsAttributes ? false : undefined,
  };
  const paths = Object.entries(defaults)
    .filter(([path, value]) => value !== undefined && get(target, path) === value)
    .map(([path]) => path.split("."));
  const clients = Object.values(member(target.workloadType, "clients") ?? {});
  if (clients.every((isAllowed) => isAllowed === true)) paths.push(["workloadType"]);
  return paths.filter((path) => !isNeededByPolicy(sides, path));
}

/**
 * With `applyPolicyDefaultValues`, a program leaves what it does not declare to the policy. Someone else's choice stays
 * where reads show it to be one, which they never do for a job's cluster.
 */
function leftToPolicy({ target, declared, limits, asked, owner }: SpecSides): Path[] {
  const isUnchosen = (limit: Limit): boolean => {
    const { path, defaultValue, isOptional } = limit;
    const value = get(target, path) as Value;
    if (value === undefined) return false;
    // A resize is not an edit, so nothing shows who chose the size of an all-purpose cluster.
    if (owner === undefined && SIZE.includes(path[0] ?? ""))
      return takesDefault(target, limit) && value === defaultValue;
    if (asked === undefined) return takesDefault(target, limit);
    if (get(asked, path) !== undefined) return false;
    // A default that only the last edit asked for would not come back.
    return takesDefault(target, limit) || (isOptional && !takesDefault(asked, limit));
  };
  const paths = limits.filter(isUnchosen).map(({ path }) => partAround(path));

  // A policy fills in a list by position, so an entry can be left out only with all that follow it.
  return paths.filter(([field = "", position]) => {
    const list = target[field];
    if (!Array.isArray(list)) return true;
    const isLeft = (index: number): boolean => paths.some((path) => isEqual(path, [field, String(index)]));
    return declared[field] === undefined && list.every((_entry, index) => index < Number(position) || isLeft(index));
  });
}

function takesDefault(spec: JsonObject, { defaultValue }: Limit): boolean {
  return spec.applyPolicyDefaultValues === true && defaultValue !== undefined;
}
