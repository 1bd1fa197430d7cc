import { z } from "zod";
import { atMostOneOf, exactlyOneOf, oneOf, presenceIn, type Report, reportUnder, text } from "../core";

const precisionField = {
  /** How exactly the date is written into the query. Default: `"DAY_PRECISION"`. */
  precision: oneOf("DAY_PRECISION", "MINUTE_PRECISION", "SECOND_PRECISION").optional(),
};

const selectionFields = {
  /** The values that are selected. */
  values: z.array(z.string()).optional(),
  /** Lets a user select several values, and says how they are joined. */
  multiValuesOptions: z
    .strictObject({
      /** What goes before each value. */
      prefix: z.string().optional(),
      /** What goes between two values. Default: a comma. */
      separator: z.string().optional(),
      /** What goes after each value. */
      suffix: z.string().optional(),
    })
    .optional(),
};

// prettier-ignore
const dynamicRange = oneOf(
  "TODAY", "YESTERDAY", "THIS_WEEK", "THIS_MONTH", "THIS_YEAR", "LAST_WEEK", "LAST_MONTH", "LAST_YEAR", "LAST_HOUR",
  "LAST_8_HOURS", "LAST_24_HOURS", "LAST_7_DAYS", "LAST_14_DAYS", "LAST_30_DAYS", "LAST_60_DAYS", "LAST_90_DAYS",
  "LAST_12_MONTHS",
);

export const queryParameter = z.strictObject({
  /** The name by which the query's text refers to the parameter. */
  name: text,
  /** The label of the parameter's widget. */
  title: z.string().optional(),
  /** Makes it a text. */
  textValue: z
    .strictObject({
      /** The text, which Databricks puts in quotes. */
      value: z.string(),
    })
    .optional(),
  /** Makes it a number. */
  numericValue: z
    .strictObject({
      /** The number. */
      value: z.number(),
    })
    .optional(),
  /** Makes it a choice from a fixed list. */
  enumValue: z
    .strictObject({
      /** The choices, one on a line. */
      enumOptions: z.string().optional(),
      ...selectionFields,
    })
    .optional(),
  /** Makes it a choice from the results of another query. */
  queryBackedValue: z
    .strictObject({
      /** The id of that query. */
      queryId: text,
      ...selectionFields,
    })
    .optional(),
  /** Makes it a date. */
  dateValue: z
    .strictObject({
      /** A fixed date, such as `"2026-01-31"` or `"2026-01-31 18:00"`. Give this or `dynamicDateValue`. */
      dateValue: text.optional(),
      /** A date that is worked out when the query runs. */
      dynamicDateValue: oneOf("NOW", "YESTERDAY").optional(),
      ...precisionField,
    })
    .optional(),
  /** Makes it a range of dates. */
  dateRangeValue: z
    .strictObject({
      /** A fixed range. Give this or `dynamicDateRangeValue`. */
      dateRangeValue: z
        .strictObject({
          /** The first date, such as `"2026-01-01"`. */
          start: text,
          /** The last date. */
          end: text,
        })
        .optional(),
      /** A range that is worked out when the query runs. */
      dynamicDateRangeValue: dynamicRange.optional(),
      /** The day on which a week starts, from 0 for Sunday to 6. Default: 0. */
      startDayOfWeek: z.int().min(0).max(6).optional(),
      ...precisionField,
    })
    .optional(),
});

const VALUE_FIELDS = ["textValue", "numericValue", "enumValue", "queryBackedValue", "dateValue", "dateRangeValue"];

export function checkParameters(parameters: z.infer<typeof queryParameter>[] | undefined, report: Report): void {
  parameters?.forEach((parameter, index) => {
    const here = reportUnder(report, "parameters", index);
    exactlyOneOf(presenceIn(parameter), VALUE_FIELDS, here);
    const { name, dateValue, dateRangeValue } = parameter;
    if (dateValue) atMostOneOf(dateValue, ["dateValue", "dynamicDateValue"], reportUnder(here, "dateValue"));
    if (dateRangeValue) {
      atMostOneOf(dateRangeValue, ["dateRangeValue", "dynamicDateRangeValue"], reportUnder(here, "dateRangeValue"));
    }
    if (parameters.findIndex((other) => other.name === name) < index)
      here("name", "is that of an earlier parameter. Keep one of the two.");
  });
}
