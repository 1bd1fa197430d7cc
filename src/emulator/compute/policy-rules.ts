import _ from "lodash";
import { z } from "zod";
import { invalidParameter } from "../kernel/reply";
import { parseJson, toJson, type Wire } from "../kernel/wire";
import {
  expandWildcard,
  inWritingOrder,
  isMapPath,
  isWildcard,
  readAttribute,
  removeAttribute,
  writeAttribute,
} from "./policy-paths";
import { resolveSymbolic, type Runtime } from "./runtimes";

const scalar = z.union([z.string(), z.number(), z.boolean()]);
const limiting = { defaultValue: scalar.optional(), isOptional: z.boolean().optional() };
const pattern = z.string().refine((source) => !_.isError(_.attempt(() => new RegExp(source))));

const Rule = z.discriminatedUnion("type", [
  z.object({ type: z.literal("fixed"), value: scalar, defaultValue: z.never().optional() }),
  z.object({ type: z.literal("forbidden") }),
  z.object({ type: z.enum(["allowlist", "whitelist"]), values: z.array(scalar), ...limiting }),
  z.object({ type: z.enum(["blocklist", "blacklist"]), values: z.array(scalar), ...limiting }),
  z.object({ type: z.literal("regex"), pattern, ...limiting }),
  z.object({ type: z.literal("range"), minValue: z.number().optional(), maxValue: z.number().optional(), ...limiting }),
  z.object({ type: z.literal("unlimited"), ...limiting }),
]);
type Rule = z.infer<typeof Rule>;
export type Rules = Record<string, Rule>;

/** Attributes that a policy can limit but that no request carries. */
export interface Virtual {
  cluster_type: "all-purpose" | "job" | "dlt";
  dbus_per_hour: number;
}
const isVirtual = (path: string): path is keyof Virtual => path === "cluster_type" || path === "dbus_per_hour";

/** A definition is stored unchecked, so a bad one fails only here, when a cluster uses it. */
export function readRules(definition: string, runtimes: readonly Runtime[]): Rules {
  const { data: rules } = z.record(z.string(), Rule).safeParse(_.attempt(parseJson, definition));
  if (!rules) throw invalidParameter("Cluster validation error: malformed policy definition");
  if (rules.spark_version) {
    const resolve = (value: unknown): unknown => (_.isString(value) ? resolveSymbolic(runtimes, value) : undefined);
    rules.spark_version = _.cloneDeepWith(rules.spark_version, resolve) as Rule;
  }
  return rules;
}

function suppliedBy(rule: Rule | undefined, withDefaults: boolean): z.infer<typeof scalar> | undefined {
  if (rule?.type === "fixed") return rule.value;
  return withDefaults && rule?.type !== "forbidden" ? rule?.defaultValue : undefined;
}

const withoutHoles = (spec: Wire): Wire =>
  _.mapValues(spec, (value) => (Array.isArray(value) ? _.without(value, undefined) : value));

/** Fills what the specification omits with fixed values and, if asked, with defaults. */
export function inject(rules: Rules, sent: Wire, withDefaults: boolean): Wire {
  const spec = _.cloneDeep(sent);
  for (const path of inWritingOrder(Object.keys(rules))) {
    const value = suppliedBy(rules[path], withDefaults);
    if (value === undefined || isVirtual(path) || isWildcard(path)) continue;
    if (readAttribute(spec, path) === undefined) writeAttribute(spec, path, value);
  }
  return withoutHoles(spec);
}

/** Each attribute with the rule that governs it. A rule of its own beats one with `*`. */
function rulesByAttribute(rules: Rules, spec: Wire): [string, Rule][] {
  return Object.entries(rules).flatMap(([path, rule]) => {
    const paths = isWildcard(path) ? _.difference(expandWildcard(spec, path), Object.keys(rules)) : [path];
    return paths.map((each): [string, Rule] => [each, rule]);
  });
}

/** Corrects what differs from a fixed value, and removes what is forbidden. */
export function withoutConflicts(rules: Rules, sent: Wire): Wire {
  const spec = _.cloneDeep(sent);
  for (const [path, rule] of rulesByAttribute(rules, sent)) {
    const value = readAttribute(spec, path);
    if (value === undefined || violation(path, rule, value) === undefined) continue;
    if (rule.type === "fixed") writeAttribute(spec, path, rule.value);
    if (rule.type === "forbidden") removeAttribute(spec, path);
  }
  return withoutHoles(spec);
}

/** What the rule requires, if the value breaks it. Values compare as text. */
function unmetRequirement(rule: Rule, value: string | undefined): string | undefined {
  if (rule.type === "forbidden") return value === undefined ? undefined : "must be absent";
  if (rule.type === "fixed") return value === String(rule.value) ? undefined : `must be ${String(rule.value)}`;
  if (value === undefined) return rule.isOptional ? undefined : "must be present";
  switch (rule.type) {
    case "allowlist":
    case "whitelist":
      return rule.values.map(String).includes(value) ? undefined : `must be one of [${rule.values.join(", ")}]`;
    case "blocklist":
    case "blacklist":
      return rule.values.map(String).includes(value) ? `must not be one of [${rule.values.join(", ")}]` : undefined;
    case "regex":
      return new RegExp(`^(?:${rule.pattern})$`).test(value) ? undefined : `must match ${rule.pattern}`;
    case "range": {
      const { minValue = -Infinity, maxValue = Infinity } = rule;
      if (Number.isNaN(Number(value))) return "must be a number";
      if (Number(value) < minValue) return `must be at least ${minValue}`;
      return Number(value) > maxValue ? `must be at most ${maxValue}` : undefined;
    }
    case "unlimited":
      return undefined;
  }
}

function violation(path: string, rule: Rule, value: unknown): string | undefined {
  const text = value === undefined || _.isString(value) ? value : toJson(value);
  const unmet = unmetRequirement(rule, text ?? (rule.type === "fixed" && rule.value === "NONE" ? "NONE" : undefined));
  if (unmet === undefined) return undefined;
  const subject = isMapPath(path) ? path.replace(".", ", ") : `${path}, the value`;
  return `Validation failed for ${subject} ${unmet}${text === undefined ? "" : ` (is "${text}")`}`;
}

/** A message for each attribute that breaks its rule. Like the service's, it echoes the value. */
export function violations(rules: Rules, spec: Wire, virtual: Virtual): Record<string, string> {
  const found: Record<string, string> = {};
  for (const [path, rule] of rulesByAttribute(rules, spec)) {
    const message = violation(path, rule, isVirtual(path) ? virtual[path] : readAttribute(spec, path));
    if (message !== undefined) found[path] = message;
  }
  return found;
}
