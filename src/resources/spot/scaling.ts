import { z } from "zod";
import {
  atMostOneOf,
  count,
  eachKnown,
  exactlyOneOf,
  extraField,
  listed,
  oneOf,
  type Report,
  reportUnder,
  text,
} from "../core";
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
  ...extraField,
});

export type Action = z.infer<typeof action>;

const metricFields = {
  /** The CloudWatch metric, or the name of an expression in `multipleMetrics`. Default: `"CPUUtilization"`. */
  metricName: text.optional(),
  /** The metric's namespace. Default: `"AWS/EC2"`. */
  namespace: text.optional(),
  /** How the metric's samples are combined. Default: `"average"`. */
  statistic: oneOf("average", "sum", "sampleCount", "maximum", "minimum", "percentile").optional(),
  /** The percentile, such as `"p95"`, where `statistic` is `"percentile"`. */
  extendedStatistic: text.optional(),
  /** The metric's unit, such as `"percent"` or `"bytes/second"`. */
  unit: text.optional(),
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
};

const policyFields = {
  /** The policy's name, by which it is told from those that others add. */
  policyName: text,
  ...metricFields,
  /** Where the metric comes from. Default: `"cloudWatch"`. */
  source: text.optional(),
  /** Seconds over which the statistic is taken: a multiple of 60. Default: 300. */
  period: z.int().min(1).optional(),
  /** How many periods must agree. Default: 1. */
  evaluationPeriods: z.int().min(1).optional(),
  /** Seconds after scaling in which the policy rests. Default: 300. */
  cooldown: count.optional(),
  ...extraField,
};

const simplePolicy = z.strictObject({
  ...policyFields,
  /** The value of the metric at which the policy acts. */
  threshold: z.number().optional(),
  /** How the metric is compared with the threshold. Default: `"gte"` for scaling up, and `"lte"` for scaling down. */
  operator: oneOf("gt", "gte", "lt", "lte").optional(),
  /** Whether the policy acts. Default: `true`. */
  isEnabled: z.boolean().optional(),
  /** What it does at the threshold. */
  action: action.optional(),
  /** The instances to add or remove, the older form of `action`. */
  adjustment: count.optional(),
  /** The least target that scaling up leaves, the older form of `action`. */
  minTargetCapacity: count.optional(),
  /** The greatest target that scaling down leaves, the older form of `action`. */
  maxTargetCapacity: count.optional(),
  /** Resumes the paused instances of a stateful group before it launches new ones. */
  shouldResumeStateful: z.boolean().optional(),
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
  ...policyFields,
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

const multipleMetrics = z.strictObject({
  /** The metrics that expressions use. */
  metrics: z
    .array(
      z.strictObject({
        /** The name that expressions know it by. */
        name: text,
        ...metricFields,
        ...extraField,
      }),
    )
    .optional(),
  /** Values that are worked out from those metrics. */
  expressions: z
    .array(
      z.strictObject({
        /** The name that a policy gives as its `metricName`. */
        name: text,
        /** The formula, such as `"requests / hosts"`. */
        expression: text,
      }),
    )
    .optional(),
});

export const scalingSchema = z.strictObject({
  /** Policies that add instances. */
  up: z.array(simplePolicy).optional(),
  /** Policies that remove instances. */
  down: z.array(simplePolicy).optional(),
  /** Policies that hold a metric at a value. */
  target: z.array(targetPolicy).optional(),
  /** Metrics that are combined, for policies to follow. */
  multipleMetrics: multipleMetrics.optional(),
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

const WAYS_TO_ACT = ["action", "stepAdjustments", "adjustment", "minTargetCapacity", "maxTargetCapacity"];

export function checkPolicies(policies: Scaling["up"], report: Report): void {
  eachKnown(policies, (policy, index) => {
    const here = reportUnder(report, index);
    if (!WAYS_TO_ACT.some((field) => field in policy)) here([], "would do nothing. Set action or stepAdjustments.");
    atMostOneOf(policy, ["action", "stepAdjustments"], here);
    exactlyOneOf(policy, ["threshold", "stepAdjustments"], here);
    if (policy.action) checkAction(policy.action, reportUnder(here, "action"));
    eachKnown(policy.stepAdjustments, (step, position) =>
      checkAction(step.action, reportUnder(here, "stepAdjustments", position, "action")),
    );
  });
}

function checkAction(given: Action, report: Report): void {
  const operands = Object.hasOwn(OPERANDS, given.type) ? OPERANDS[given.type] : undefined;
  if (operands && !operands.some((field) => field in given))
    report([], `would do nothing. Set ${listed(operands, "or")}.`);
  checkOrder(given, NUMBERS, report);
}

export const OPERANDS_OF_ACTIONS = [...new Set(Object.values(OPERANDS).flat())];
