import { isEqual, keys, toPairs } from "lodash";
import type { UsablePolicies } from "../../api/compute/policies";
import { isObject, type JsonObject, member, type Path, type Value } from "../../diff";
import { MAP_ATTRIBUTE, specPath } from "../../resources/compute/policy-conflicts";
import { parse } from "../../resources/compute/policy-definition";

/** A plain value that a policy sets. An entry of a list goes by its position. */
interface Setting {
  readonly path: Path;
  /** Absent where the policy forbids the field. */
  readonly value: Value;
}

/** A rule such as an allowlist or a range. */
export interface Limit {
  readonly path: Path;
  readonly defaultValue: Value;
  /** If not, a request that omits the field is refused, unless it takes the default. */
  readonly isOptional: boolean;
}

/** What policies have to say in a write that takes a cluster specification from one policy to another, or the same. */
export interface Governed {
  /** The paths that either policy fixes, and the plain fields that it forbids, which the service fills in all the same. */
  readonly decided: readonly Path[];
  /** What the new policy fixes. */
  readonly fixed: readonly Setting[];
  /** What the new policy limits, and leaves to choose. */
  readonly limits: readonly Limit[];
}

export const UNGOVERNED: Governed = { decided: [], fixed: [], limits: [] };

export async function governed(policies: UsablePolicies, live: JsonObject, target: JsonObject): Promise<Governed> {
  const [before, after] = await Promise.all([rulesOf(policies, live.policyId), rulesOf(policies, target.policyId)]);
  const [logKind = ""] = keys(live.clusterLogConf);
  const settings = settingsIn(after, logKind);
  return {
    decided: [...settingsIn(before, logKind), ...settings].map(({ path }) => partAround(path)),
    fixed: settings.filter(({ value }) => value !== undefined),
    limits: limitsIn(after, logKind),
  };
}

/** Whether the new policy fixes this very value. To a policy, a number or a boolean is the same as its text. */
export function isFixedAt(policy: Governed, path: Path, value: Value): boolean {
  const parts = isObject(value) ? toPairs(value) : [];
  if (parts.length > 0) return parts.every(([key, part]) => isFixedAt(policy, [...path, key], part));
  const asText = (scalar: Value): Value => (typeof scalar === "object" ? undefined : String(scalar));
  return policy.fixed.some((setting) => isEqual(setting.path, path) && asText(setting.value) === asText(value));
}

async function rulesOf(policies: UsablePolicies, id: Value): Promise<JsonObject> {
  if (typeof id !== "string") return {};
  // A cluster must be able to leave a policy that its owner may no longer use.
  const policy = await policies.usable(id);
  const rules = parse(policy?.definition ?? "{}");
  return rules instanceof Error || !isObject(rules) ? {} : rules;
}

function limitsIn(rules: JsonObject, logKind: string): Limit[] {
  return toPairs(rules)
    .filter(([path, rule]) => !decides(path, rule))
    .map(([path, rule]) => ({
      path: specPath(path, logKind),
      defaultValue: member(rule, "defaultValue"),
      isOptional: member(rule, "isOptional") === true || member(rule, "type") === "forbidden",
    }));
}

/** The service fills in no forbidden key of a map, so one that is there may be someone's choice, and counts as limited. */
function decides(path: string, rule: Value): boolean {
  const type = member(rule, "type");
  return type === "fixed" || (type === "forbidden" && !MAP_ATTRIBUTE.test(path));
}

function settingsIn(rules: JsonObject, logKind: string): Setting[] {
  return toPairs(rules).flatMap(([path, rule]) => {
    const value = member(rule, "value");
    // Logs that already go to the fixed kind of storage keep their path.
    const isMet = path === "cluster_log_conf.type" && typeof value === "string" && value.toLowerCase() === logKind;
    return decides(path, rule) && !isMet ? [{ path: specPath(path, logKind), value }] : [];
  });
}

/** A script goes whole with any part of it, and so does the place of the logs with its kind or its path. */
export function partAround(path: Path): Path {
  const [field] = path;
  if (field === "initScripts") return path.slice(0, 2);
  return field === "clusterLogConf" && ["type", "destination"].includes(path.at(-1) ?? "") ? [field] : path;
}
