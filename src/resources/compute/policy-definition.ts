import { z } from "zod";
import { holdsUnknown, type Json, UNKNOWN, type Value } from "../../diff";
import { listed, type Report, text } from "../core";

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

const TYPES = RULES.flatMap((rule) => [...rule.shape.type.values]).filter((type) => !/^(white|black)/.test(type));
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
    if (code !== "unrecognized_keys") report([field, ...(path as string[])], fault);
  }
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
