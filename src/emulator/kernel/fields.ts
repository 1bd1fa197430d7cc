import _ from "lodash";
import { z } from "zod";
import { invalidParameter } from "./reply";
import { isWire } from "./wire";

/** An integer, which protocol buffers' JSON and query strings may also give as text. */
export function integer(min = Number.MIN_SAFE_INTEGER, max = Number.MAX_SAFE_INTEGER): z.ZodType<number> {
  const digits = z.string().regex(/^-?\d+$/);
  return z.union([z.number(), digits.transform(Number)], "expected an integer").pipe(z.int().min(min).max(max));
}

/** A boolean, also as the text `true` or `false`. */
export const flag: z.ZodType<boolean> = z.union(
  [z.boolean(), z.stringbool({ truthy: ["true"], falsy: ["false"] })],
  "expected a boolean",
);

function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  return isWire(value)
    ? _.mapValues(
        _.omitBy(value, (field) => field == null),
        withoutNulls,
      )
    : value;
}

/** Reads a body or query as Databricks does: `null` counts as absent, and the first bad field gives a 400. */
export function readFields<T>(schema: z.ZodType<T>, sent: unknown): T {
  const fields = withoutNulls(sent ?? {});
  const result = schema.safeParse(fields);
  if (result.success) return result.data;
  const { path = [], message = "" } = result.error.issues[0] ?? {};
  if (path.length === 0) throw invalidParameter(`Invalid request: ${message}`);
  const name = path.join(".");
  throw invalidParameter(
    _.has(fields, path) ? `Invalid value for ${name}: ${message}` : `Missing required field: ${name}`,
  );
}
