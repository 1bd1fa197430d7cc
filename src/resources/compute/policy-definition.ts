import { get } from "lodash";
import { z } from "zod";
import { holdsUnknown, type Json, UNKNOWN, type Value } from "../../diff";
import { evidentlyMeant, listed, type Report, text } from "../core";

const scalar = z.union([z.string(), z.number(), z.boolean()], { error: "must be text, a number, true or false" });

const hidden = {
  /** Hides the attribute in the UI. */
  hidden: z.boolean().optional(),
};

const limiting = {
  ...hidden,
  /** The value of a cluster that declares none, and sets `applyPolicyDefaultValues`. */
  defaultValue: scalar.optional(),
  /** Lets a cluster leave the attribute out. Default: `false`. */
  isOptional: z.boolean().optional(),
};

const RULES = [
  z.strictObject({
    /** The kind of rule. */
    type: z.literal("fixed"),
    /** For `"fixed"`: the attribute's value. */
    value: scalar,
    ...hidden,
  }),
  z.strictObject({ type: z.literal("forbidden"), ...hidden }),
  z.strictObject({
    type: z.literal(["allowlist", "blocklist", "whitelist", "blacklist"]),
    /** For a list: the values that it allows or blocks. */
    values: z.array(scalar),
    ...limiting,
  }),
  z.strictObject({
    type: z.literal("regex"),
    /** For `"regex"`: what the whole value must match. */
    pattern: text,
    ...limiting,
  }),
  z.strictObject({
    type: z.literal("range"),
    /** For `"range"`: the least value. */
    minValue: z.number().optional(),
    /** For `"range"`: the greatest value. */
    maxValue: z.number().optional(),
    ...limiting,
  }),
  z.strictObject({ type: z.literal("unlimited"), ...limiting }),
] as const;

const ALL_TYPES: readonly string[] = RULES.flatMap((rule) => [...rule.shape.type.values]);
const TYPES = ALL_TYPES.filter((type) => !/^(white|black)/.test(type));
const TYPE_FAULT = `must be ${listed(
  TYPES.map((type) => `"${type}"`),
  "or",
)}`;

const rules = z.record(z.string(), z.discriminatedUnion("type", RULES, { error: TYPE_FAULT }));

/** A rule for each attribute path, such as `"autoscale.max_workers"` or `"custom_tags.team"`. */
export type PolicyDefinition = z.infer<typeof rules>;

export const policyDefinition = z.union([text, rules], { error: "must be an object of rules, or its JSON text" });

/** The service stores any text, and finds a fault only when a cluster starts. Text may use keys that are unknown here. */
export function checkDefinitionText(field: string, definition: unknown, report: Report): void {
  if (typeof definition !== "string") return;
  const parsed = parse(definition);
  if (parsed instanceof Error) {
    const position = / at position \d+/.exec(parsed.message)?.[0] ?? "";
    report(field, `is not JSON${position}. Look for a comment, a trailing comma or single quotes.`);
    return;
  }
  for (const { code, path } of rules.safeParse(parsed).error?.issues ?? []) {
    const fault =
      path.length === 0
        ? "must be a JSON object of rules"
        : path.at(-1) === "type"
          ? TYPE_FAULT
          : "is missing, or of the wrong type";
    const isNewKind = path.at(-1) === "type" && isUnknownType(get(parsed, path));
    if (code !== "unrecognized_keys" && !isNewKind) report([field, ...(path as string[])], fault);
  }
}

/** The service may add kinds of rule, so text may name one that is unknown here, unless it is evidently misspelt. */
function isUnknownType(type: unknown): boolean {
  return typeof type === "string" && !ALL_TYPES.includes(type) && evidentlyMeant(type, ALL_TYPES) === undefined;
}

/** Warns of an unknown kind of rule in text that was not deployed before. */
export function unknownTypeAdvice<Args>(field: keyof Args & string, args: Args, applied?: Args): string | undefined {
  const definition = args[field];
  if (typeof definition !== "string" || definition.trim() === applied?.[field]) return undefined;
  const hasOne = Object.values(parse(definition) ?? {}).some((rule) => isUnknownType(get(rule, "type")));
  return hasOne
    ? `has a type of rule in ${field} that this version does not know. It is sent, and the service decides.`
    : undefined;
}

/** A definition as the API takes it. Trimming also drops the byte-order mark of a file. */
export function definitionText(definition: Value): Value {
  if (definition === undefined || typeof definition === "string") return definition?.trim();
  return holdsUnknown(definition) ? UNKNOWN : JSON.stringify(definition);
}

/** What JSON text spells, or why it spells nothing. */
export function parse(definition: string): Json | Error {
  try {
    return JSON.parse(definition.trim()) as Json;
  } catch (error) {
    return error as Error;
  }
}
