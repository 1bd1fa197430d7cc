import isEqual from "lodash/isEqual";
import keys from "lodash/keys";
import toPairs from "lodash/toPairs";
import type { Policies } from "../../api/compute/policies";
import { isObject, type JsonObject, member, type Path, type Value } from "../../diff";
import { parse } from "../../resources/compute/policy-definition";
import { camelCase } from "../../resources/core";

/** A plain value that a policy sets. An entry of a list goes by its position. */
interface Setting {
  readonly path: Path;
  /** Absent where the policy forbids the field. */
  readonly value: Value;
}

/** What policies have to say in a write that takes a cluster specification from one policy to another, or the same. */
export interface Governed {
  /** The paths that either policy fixes, and the plain fields that it forbids, which the service fills in all the same. */
  readonly decided: readonly Path[];
  /** What the new policy fixes. */
  readonly fixed: readonly Setting[];
}

/** After the name of a map, the rest of a policy's path is one key, dots and all. */
const MAP = /^(spark_conf|spark_env_vars|custom_tags)\.(.+)$/s;

export async function governed(policies: Policies, live: JsonObject, target: JsonObject): Promise<Governed> {
  const [before, after] = await Promise.all([
    settingsOf(policies, live.policyId, live),
    settingsOf(policies, target.policyId, live),
  ]);
  return {
    decided: [...before, ...after].map(({ path }) => partAround(path)),
    fixed: after.filter(({ value }) => value !== undefined),
  };
}

/** Whether the new policy fixes this very value. To a policy, a number or a boolean is the same as its text. */
export function isFixedAt(policy: Governed, path: Path, value: Value): boolean {
  const parts = isObject(value) ? toPairs(value) : [];
  if (parts.length > 0) return parts.every(([key, part]) => isFixedAt(policy, [...path, key], part));
  const asText = (scalar: Value): Value => (typeof scalar === "object" ? undefined : String(scalar));
  return policy.fixed.some((setting) => isEqual(setting.path, path) && asText(setting.value) === asText(value));
}

async function settingsOf(policies: Policies, id: Value, live: JsonObject): Promise<Setting[]> {
  if (typeof id !== "string") return [];
  // A cluster must be able to leave a policy that its owner may no longer use.
  const policy = await policies.usable(id);
  const rules = parse(policy?.definition ?? "{}");
  const [logKind = ""] = keys(live.clusterLogConf);
  return toPairs(isObject(rules) ? rules : {}).flatMap(([path, rule]) => {
    const type = member(rule, "type");
    const isDecided = type === "fixed" || (type === "forbidden" && !MAP.test(path));
    const value = member(rule, "value");
    // Logs that already go to the fixed kind of storage keep their path.
    const isMet = path === "cluster_log_conf.type" && typeof value === "string" && value.toLowerCase() === logKind;
    return isDecided && !isMet ? [{ path: specPath(path, logKind), value }] : [];
  });
}

function specPath(path: string, logKind: string): Path {
  const [, map, key] = MAP.exec(path) ?? [];
  if (map !== undefined && key !== undefined) return [camelCase(map), key];
  if (path === "cluster_log_conf.path") return ["clusterLogConf", logKind, "destination"];
  if (path === "cluster_log_conf.region") return ["clusterLogConf", "s3", "region"];
  return path.split(".").map(camelCase);
}

/** A script goes whole with any part of it, and so does the place of the logs with its kind or its path. */
function partAround(path: Path): Path {
  const [field] = path;
  if (field === "initScripts") return path.slice(0, 2);
  return field === "clusterLogConf" && ["type", "destination"].includes(path.at(-1) ?? "") ? [field] : path;
}
