import { z } from "zod";
import { count, eachKnown, exactlyOneOf, oneOf, presenceIn, type Report, reportUnder, text, whenKnown } from "../core";

const column = z.strictObject({
  /** The name of a column in the query's result. */
  name: text,
  /** How the column's rows become one value. Default: the first row counts. */
  aggregation: oneOf("SUM", "COUNT", "COUNT_DISTINCT", "AVG", "MEDIAN", "MIN", "MAX", "STDDEV").optional(),
  /** What notifications call the column. Default: its name. */
  display: text.optional(),
});

const subscription = z.strictObject({
  /** The address of a user of the workspace. Give this or `destinationId`. */
  userEmail: text.optional(),
  /** The id of a notification destination, such as a Slack channel. */
  destinationId: text.optional(),
});

export const alertEvaluation = z.strictObject({
  /** The value that is watched. */
  source: column,
  /** The alert is triggered when this comparison of `source` with `threshold` is true. */
  comparisonOperator: oneOf(
    "LESS_THAN",
    "LESS_THAN_OR_EQUAL",
    "GREATER_THAN",
    "GREATER_THAN_OR_EQUAL",
    "EQUAL",
    "NOT_EQUAL",
    "IS_NULL",
    "IS_NOT_NULL",
  ),
  /** What `source` is compared with. Every operator but `"IS_NULL"` and `"IS_NOT_NULL"` needs one. */
  threshold: z
    .strictObject({
      /** A fixed value. Give this or `column`. */
      value: z
        .strictObject({
          /** For a column of numbers. */
          doubleValue: z.number().optional(),
          /** For a column of text or of timestamps. */
          stringValue: z.string().optional(),
          /** For a column of booleans. */
          boolValue: z.boolean().optional(),
        })
        .optional(),
      /** Another column of the result. */
      column: column.optional(),
    })
    .optional(),
  /** The alert's state when the query gives no row. Default: `"ERROR"`. */
  emptyResultState: oneOf("OK", "TRIGGERED", "ERROR", "UNKNOWN").optional(),
  /** Who is told, and how often. */
  notification: z
    .strictObject({
      /** Who is told. Only the declared entries are owned, so those who subscribe themselves stay. */
      subscriptions: z.array(subscription).optional(),
      /** Also tells them when the alert is back to normal. Default: `false`. */
      notifyOnOk: z.boolean().optional(),
      /** How long a triggered alert waits before it tells them again. Default: 0, which tells them only once. */
      retriggerSeconds: count.optional(),
    })
    .optional(),
});

const WITHOUT_THRESHOLD = ["IS_NULL", "IS_NOT_NULL"];

export function checkEvaluation(evaluation: z.infer<typeof alertEvaluation>, report: Report): void {
  whenKnown(() => {
    const operator = evaluation.comparisonOperator;
    const hasThreshold = "threshold" in evaluation;
    if (hasThreshold && WITHOUT_THRESHOLD.includes(operator))
      report("threshold", "has no use in a test for null. Remove it.");
    // Nothing is known of an operator that the service has added since.
    if (!hasThreshold && /^(LESS_THAN|GREATER_THAN|EQUAL|NOT_EQUAL)/.test(operator))
      report("threshold", "is required for this comparisonOperator. Add one, such as { value: { doubleValue: 0 } }.");
  });
  whenKnown(() => {
    const { threshold } = evaluation;
    if (!threshold) return;
    exactlyOneOf(presenceIn(threshold), ["value", "column"], reportUnder(report, "threshold"));
    const kinds = ["doubleValue", "stringValue", "boolValue"];
    if (threshold.value) exactlyOneOf(presenceIn(threshold.value), kinds, reportUnder(report, "threshold", "value"));
  });
  eachKnown(evaluation.notification?.subscriptions, (entry, index) => {
    const here = reportUnder(report, "notification", "subscriptions", index);
    exactlyOneOf(presenceIn(entry), ["userEmail", "destinationId"], here);
  });
}
