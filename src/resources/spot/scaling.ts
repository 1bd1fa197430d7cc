import { z } from "zod";
import { count, eachKnown, exactlyOneOf, extraField, listed, oneOf, type Report, reportUnder, text } from "../core";
import { checkOrder, NUMBERS } from "./capacity";

const operand = z.union([count, text], "must be a whole number, or an expression as text");

const action = z.strictObject({
  /** What the policy does. `setMinTarget` is for scaling up, and `setMaxTarget` for scaling down. */
  type: oneOf("adjustment", "percentageAdjustment", "setMinTarget", "setMaxTarget", "updateCapacity"),
  /** The instances, or the percentage, to add or remove: a number, or an expression over `currCapacity` and `value`. */
  adjustment: operand.optional(),
  /** The least target that `setMinTarget` leaves. */
  minTargetCapacity: operand.optional(),
  /** The greatest target that `setMaxTarget` leaves. */
  maxTargetCapacity: operand.optional(),
  /** The minimum that `updateCapacity` sets. Default: unchanged. */
  minimum: operand.optional(),
  /** The target that `updateCapacity` sets. Default: unchanged. */
  target: operand.optional(),
  /** The maximum that `updateCapacity` sets. Default: unchanged. */
  maximum: operand.optional(),
});

export type Action = z.infer<typeof action>;

const metricFields = {
  /** The policy's name, by which it is told from those that others add. */
  policyName: text,
  /** The CloudWatch metric, such as `"CPUUtilization"`. */
  metricName: text,
  /** The metric's namespace, such as `"AWS/EC2"`. */
  namespace: text,
  /** How the metric's samples are combined. Default: `"average"`. */
  statistic: oneOf("average", "sum", "sampleCount", "maximum", "minimum", "percentile").optional(),
  /** The percentile, such as `"p95"`, where `statistic` is `"percentile"`. */
  extendedStatistic: text.optional(),
  /** The metric's unit, such as `"percent"` or `"bytes/second"`. */
  unit: text.optional(),
  /** Where the metric comes from. Default: `"cloudWatch"`. */
  source: text.optional(),
  /** The metric's dimensions. */
  dimensions: z
    .array(
      z.strictObject({
        /** The dimension, such as `"InstanceId"`. */
        name: text,
        /** Its value. */
        value: z.string().optional(),
      }),
    )
    .optional(),
  /** Seconds over which the statistic is taken: a multiple of 60. Default: 300. */
  period: z.int().min(60).multipleOf(60, "must be a multiple of 60").optional(),
  /** How many periods must agree. Default: 1. */
  evaluationPeriods: z.int().min(1).optional(),
  /** Seconds after scaling in which the policy rests. Default: 300. */
  cooldown: count.optional(),
  ...extraField,
};

const simplePolicy = z.strictObject({
  ...metricFields,
  /** The value of the metric at which the policy acts. */
  threshold: z.number().optional(),
  /** How the metric is compared with the threshold. Default: `"gte"` for scaling up, and `"lte"` for scaling down. */
  operator: oneOf("gt", "gte", "lt", "lte").optional(),
  /** Whether the policy acts. Default: `true`. */
  isEnabled: z.boolean().optional(),
  /** What it does at the threshold. */
  action: action.optional(),
  /** Several thresholds with an action each, in place of `threshold` and `action`. */
  stepAdjustments: z
    .array(
      z.strictObject({
        /** The value of the metric at which this step acts. */
        threshold: z.number(),
        /** What it does. */
        action,
      }),
    )
    .optional(),
});

const targetPolicy = z.strictObject({
  ...metricFields,
  /** The value to hold the metric at. */
  target: z.number(),
  /** The most instances that one scaling removes. */
  maxCapacityPerScale: operand.optional(),
  /** Scales ahead of the load, by a forecast. */
  predictive: z
    .strictObject({
      /** Whether the forecast is acted on. */
      mode: oneOf("FORECAST_AND_SCALE", "FORECAST_ONLY"),
    })
    .optional(),
});

export const scalingSchema = z.strictObject({
  /** Policies that add instances. */
  up: z.array(simplePolicy).optional(),
  /** Policies that remove instances. */
  down: z.array(simplePolicy).optional(),
  /** Policies that hold a metric at a value. */
  target: z.array(targetPolicy).optional(),
  ...extraField,
});

export type Scaling = z.infer<typeof scalingSchema>;

/** Each type of action needs one of these. */
const OPERANDS: Readonly<Record<string, readonly (keyof Action)[]>> = {
  adjustment: ["adjustment"],
  percentageAdjustment: ["adjustment"],
  setMinTarget: ["minTargetCapacity"],
  setMaxTarget: ["maxTargetCapacity"],
  updateCapacity: NUMBERS,
};

export function checkPolicies(policies: Scaling["up"], report: Report): void {
  eachKnown(policies, (policy, index) => {
    const here = reportUnder(report, index);
    exactlyOneOf(policy, ["action", "stepAdjustments"], here);
    exactlyOneOf(policy, ["threshold", "stepAdjustments"], here);
    if (policy.action) checkAction(policy.action, reportUnder(here, "action"));
    eachKnown(policy.stepAdjustments, (step, position) =>
      checkAction(step.action, reportUnder(here, "stepAdjustments", position, "action")),
    );
  });
}

function checkAction(given: Action, report: Report): void {
  const operands = OPERANDS[given.type] ?? [];
  if (!operands.some((field) => field in given)) report([], `would do nothing. Set ${listed(operands, "or")}.`);
  checkOrder(given, NUMBERS, report);
}

export const OPERANDS_OF_ACTIONS = [...new Set(Object.values(OPERANDS).flat())];
