import { z } from "zod";
import { inPlace, keyedBy, member, ownedByEntry, ownedByKey, type Rule } from "../../diff";
import { count, oneOf, softLimit, text } from "../core";

const webhook = z.strictObject({
  /** The id of a notification destination. */
  id: text,
});

const addresses = z.array(text).optional();
const webhooks = softLimit(z.array(webhook), { max: 3 }).optional();

const emailNotifications = z.strictObject({
  /** Written to when a run starts. */
  onStart: addresses,
  /** Written to when a run succeeds. */
  onSuccess: addresses,
  /** Written to when a run fails. */
  onFailure: addresses,
  /** Written to when a run outlasts the `RUN_DURATION_SECONDS` rule of `health`. */
  onDurationWarningThresholdExceeded: addresses,
  /** Written to when a stream falls further behind than a rule of `health` allows. */
  onStreamingBacklogExceeded: addresses,
  /** Written to when Databricks starts maintenance of a continuous job. */
  onMaintenanceStart: addresses,
  /** Written to when that maintenance ends. */
  onMaintenanceComplete: addresses,
});

const webhookNotifications = z.strictObject({
  /** Called when a run starts. */
  onStart: webhooks,
  /** Called when a run succeeds. */
  onSuccess: webhooks,
  /** Called when a run fails. */
  onFailure: webhooks,
  /** Called when a run outlasts the `RUN_DURATION_SECONDS` rule of `health`. */
  onDurationWarningThresholdExceeded: webhooks,
  /** Called when a stream falls further behind than a rule of `health` allows. */
  onStreamingBacklogExceeded: webhooks,
  /** Called when Databricks starts maintenance of a continuous job. */
  onMaintenanceStart: webhooks,
  /** Called when that maintenance ends. */
  onMaintenanceComplete: webhooks,
});

export const notificationSettings = z.strictObject({
  /** Does not count a skipped run as a failure. Default: `false`. */
  noAlertForSkippedRuns: z.boolean().optional(),
  /** Does not count a cancelled run as a failure. Default: `false`. */
  noAlertForCanceledRuns: z.boolean().optional(),
});

/** One who gets the result of an alert or a dashboard. */
export const subscriber = z.strictObject({
  /** A user. Give this or `destinationId`. */
  userName: text.optional(),
  /** A notification destination. */
  destinationId: text.optional(),
});

export const subscribersRule = inPlace({
  as: keyedBy((entry) => (member(entry, "userName") ?? member(entry, "destinationId") ?? "") as string),
});

const healthRule = z.strictObject({
  /** What is measured. */
  metric: oneOf(
    "RUN_DURATION_SECONDS",
    "STREAMING_BACKLOG_BYTES",
    "STREAMING_BACKLOG_FILES",
    "STREAMING_BACKLOG_RECORDS",
    "STREAMING_BACKLOG_SECONDS",
  ),
  /** How it is compared. */
  op: oneOf("GREATER_THAN"),
  /** The threshold. */
  value: count,
});

/** What a job and each of its tasks have alike. */
export const monitoringFields = {
  /** Ends a run after so many seconds. Default: 0, for never. */
  timeoutSeconds: count.optional(),
  /** E-mail addresses, by event. Only the declared ones are owned. */
  emailNotifications: emailNotifications.optional(),
  /** Notification destinations, by event, three at most for each. Only the declared ones are owned. */
  webhookNotifications: webhookNotifications.optional(),
  /** Thresholds past which a run counts as unhealthy. */
  health: z
    .strictObject({
      /** One rule for each metric. Only the declared ones are owned. */
      rules: z.array(healthRule),
    })
    .optional(),
};

export const monitoringRules = {
  timeoutSeconds: inPlace({ absent: 0, reason: "it also holds for runs that are under way" }),
  emailNotifications: inPlace({ as: ownedByKey }),
  "emailNotifications.*": inPlace({ as: ownedByEntry }),
  webhookNotifications: inPlace({ as: ownedByKey }),
  "webhookNotifications.*": inPlace({ as: keyedBy("id") }),
  notificationSettings: inPlace({ as: ownedByKey }),
  "notificationSettings.*": inPlace({ absent: false }),
  health: inPlace({ as: ownedByKey }),
  "health.rules": inPlace({ as: keyedBy("metric") }),
} satisfies Record<string, Rule>;
