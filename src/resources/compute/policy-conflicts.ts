// Holds a cluster specification against a policy's rules, as far as both can be judged with no call. The service has the
// last word: it also knows the rules of a policy's family, the price of machines, and what `auto:` runtimes stand for.
import { attempt, isError } from "lodash";
import { holdsUnknown, isObject, type JsonObject, member, UNKNOWN, type Value } from "../../diff";
import { camelCase, type Conflict, listed } from "../core";
import { accessMode } from "./cluster-spec-rules";
import { parse } from "./policy-definition";

type Position = Conflict["path"];

/** After the name of a map, the rest of a policy's path is one key, dots and all. */
export const MAP_ATTRIBUTE = /^(spark_conf|spark_env_vars|custom_tags)\.(.+)$/s;

/** The fields of a specification that a policy's attribute stands for. `logKind` is where the cluster's logs go. */
export function specPath(attribute: string, logKind: string): string[] {
  const [, map, key] = MAP_ATTRIBUTE.exec(attribute) ?? [];
  if (map !== undefined && key !== undefined) return [camelCase(map), key];
  if (attribute === "cluster_log_conf.path") return ["clusterLogConf", logKind, "destination"];
  if (attribute === "cluster_log_conf.region") return ["clusterLogConf", "s3", "region"];
  return attribute.split(".").map(camelCase);
}

export function policyConflicts(spec: JsonObject, policy: JsonObject): Conflict[] {
  const text = policy.definition ?? policy.policyFamilyDefinitionOverrides;
  const rules = typeof text === "string" ? parse(text) : undefined;
  if (rules instanceof Error || !isObject(rules)) return [];
  const [logKind = ""] = isObject(spec.clusterLogConf) ? Object.keys(spec.clusterLogConf) : [];
  const pathsOf = (attribute: string): Position[] => expanded(spec, specPath(attribute, logKind));
  const attributes = Object.keys(rules).filter((attribute) => !UNJUDGED.includes(attribute));
  const named = new Set(
    attributes.filter((attribute) => !attribute.includes("*")).flatMap((each) => pathsOf(each).map(String)),
  );

  return attributes.flatMap((rule) =>
    pathsOf(rule).flatMap((path): Conflict[] => {
      // A rule of its own beats one with `*`.
      if (rule.includes("*") && named.has(String(path))) return [];
      const value = valueAt(spec, path);
      const demand = value === undefined ? ifMissing(spec, rule, rules[rule]) : ifDeclared(rules[rule], value);
      return demand === undefined ? [] : [{ path, demand, rule }];
    }),
  );
}

/** No field of a request holds these. */
const UNJUDGED = ["cluster_type", "dbus_per_hour", "cluster_log_conf.type"];

/** The service may fill in any other field by itself, and whether that satisfies a rule is not documented. */
const NEVER_FILLED = /^(custom_tags|spark_conf|spark_env_vars)\.[^*]+$|^instance_pool_id$/;

function ifMissing(spec: JsonObject, attribute: string, rule: Value): string | undefined {
  const takesDefault = member(rule, "defaultValue") !== undefined && Boolean(spec.applyPolicyDefaultValues);
  const isLimit = !["fixed", "forbidden"].includes(member(rule, "type") as string);
  const isRequired = isLimit && member(rule, "isOptional") !== true && !takesDefault;
  return isRequired && NEVER_FILLED.test(attribute) ? "must be set" : undefined;
}

/** To a policy, a number or a boolean is the same as its text. */
function ifDeclared(rule: Value, value: Value): string | undefined {
  const type = member(rule, "type");
  if (value === UNKNOWN) return undefined;
  if (type === "forbidden") return "must be left out";
  if (typeof value === "object" || holdsUnknown(value)) return undefined;
  const text = String(value);
  const named = [member(rule, "value") ?? member(rule, "values") ?? []].flat();
  if (named.some((each) => typeof each === "string" && each.startsWith("auto:"))) return undefined;
  const isNamed = named.some((each) => typeof each !== "object" && String(each) === text);
  // Whether a policy takes an access mode by its other name is not documented.
  if (!isNamed && named.some((each) => typeof each === "string" && accessMode(each) === accessMode(text)))
    return undefined;
  const choices = listed(
    named.map((each) => JSON.stringify(each)),
    "or",
  );

  switch (type) {
    case "fixed":
    case "allowlist":
    case "whitelist":
      return isNamed ? undefined : `must be ${choices || "left out"}`;
    case "blocklist":
    case "blacklist":
      return isNamed ? `must not be ${choices}` : undefined;
    case "regex": {
      const source = member(rule, "pattern") as string;
      // The service's dialect has forms that JavaScript's lacks, and with the flag `u` those fail here.
      const pattern = attempt(() => new RegExp(`^(?:${source})$`, "u"));
      return isError(pattern) || pattern.test(text) ? undefined : `must match ${source}`;
    }
    case "range": {
      const { minValue = -Infinity, maxValue = Infinity } = rule as { minValue?: number; maxValue?: number };
      if (Number(text) < minValue) return `must be at least ${minValue}`;
      return Number(text) > maxValue ? `must be at most ${maxValue}` : undefined;
    }
    default:
      return undefined;
  }
}

/** The path with each `*` replaced by what the specification has there, and with positions in a list as numbers. */
function expanded(value: Value, [step, ...rest]: readonly string[]): Position[] {
  if (step === undefined) return [[]];
  const keys = step !== "*" ? [step] : typeof value === "object" && value !== null ? Object.keys(value) : [];
  return keys
    .map((key) => (Array.isArray(value) ? Number(key) : key))
    .flatMap((key) => expanded(valueAt(value, [key]), rest).map((below) => [key, ...below]));
}

/** Whatever lies in an unknown value is unknown. */
function valueAt(value: Value, path: Position): Value {
  const partOf = (above: Value, step: string | number): Value =>
    above === UNKNOWN ? above : Array.isArray(above) ? above[Number(step)] : member(above, String(step));
  return path.reduce(partOf, value);
}
