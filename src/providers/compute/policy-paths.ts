import isEqual from "lodash/isEqual";
import toPairs from "lodash/toPairs";
import type { Policies } from "../../api/compute/policies";
import { isObject, type JsonObject, member, type Path, type Value } from "../../diff";
import { parse } from "../../resources/compute/policy-definition";
import { camelCase } from "../../resources/core";

/** A value that a policy sets. An entry of a list goes by its position. */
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
    settingsOf(policies, live.policyId),
    settingsOf(policies, target.policyId),
  ]);
  return {
    decided: [...before, ...after].map(({ path }) => path),
    fixed: after.filter(({ value }) => value !== undefined),
  };
}

/** Whether the new policy fixes this very value. To a policy, a number or a boolean is the same as its text. */
export function isFixedAt({ fixed }: Governed, path: Path, value: Value): boolean {
  const asText = (scalar: Value): Value => (typeof scalar === "object" ? undefined : String(scalar));
  return fixed.some((setting) => isEqual(setting.path, path) && asText(setting.value) === asText(value));
}

async function settingsOf(policies: Policies, id: Value): Promise<Setting[]> {
  if (typeof id !== "string") return [];
  // A cluster must be able to leave a policy that its owner may no longer use.
  const policy = await policies.usable(id);
  const rules = parse(policy?.definition ?? "{}");
  return toPairs(isObject(rules) ? rules : {}).flatMap(([path, rule]) => {
    const type = member(rule, "type");
    const isDecided = type === "fixed" || (type === "forbidden" && !MAP.test(path));
    return isDecided ? [{ path: specPath(path), value: member(rule, "value") }] : [];
  });
}

function specPath(path: string): Path {
  const [, map, key] = MAP.exec(path) ?? [];
  if (map !== undefined && key !== undefined) return [camelCase(map), key];
  // A policy names the log's type, path and region, where the specification has one block.
  if (path.startsWith("cluster_log_conf.")) return ["clusterLogConf"];
  const steps = path.split(".").map(camelCase);
  return steps[0] === "initScripts" ? steps.slice(0, 2) : steps;
}
