// A notification has no name, so it goes by its alerts. These keep the recipients that others added all the same.
import { difference, groupBy, uniq } from "lodash";
import type { Edit, JsonObject } from "../../diff";
import { notificationKey, type PipelineSettings } from "../../resources/pipelines/settings";

type Notifications = NonNullable<PipelineSettings["notifications"]>;

/** The service takes several notifications for the same alerts, of which the diff would see only the first. */
export function mergedByAlerts(notifications: readonly JsonObject[]): JsonObject[] {
  return Object.values(groupBy(notifications, notificationKey)).map((alike) => ({
    ...alike[0],
    emailRecipients: uniq(alike.flatMap(({ emailRecipients = [] }) => emailRecipients as string[])),
  }));
}

export function dropsNotification({ path, value }: Edit): boolean {
  return path[0] === "notifications" && path.length === 2 && value === undefined;
}

/** What stays of the notifications that these edits drop: the recipients that were never declared, for the same alerts. */
export function othersNotifications(edits: readonly Edit[], applied: Notifications = []): Notifications {
  return edits.filter(dropsNotification).flatMap(({ live = {} }) => {
    const ours = applied.find((entry) => notificationKey(entry) === notificationKey(live));
    // After a deferred or failed removal, state no longer tells which recipients were declared.
    if (!ours) return [];
    const entry = live as Notifications[number];
    const emailRecipients = difference(entry.emailRecipients, ours.emailRecipients);
    return emailRecipients.length > 0 ? { ...entry, emailRecipients } : [];
  });
}
