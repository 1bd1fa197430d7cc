import { atMostOneOf, type Check, eachKnown, evidentlyMeant, type Report, reportUnder, whenKnown } from "../core";
import { isTimeZone, quartzFault } from "./quartz";
import { firesFrom } from "./quartz-dates";
import type { JobSettings } from "./settings";
import { LISTED_TRIGGER_KINDS, STARTS, TRIGGER_KINDS } from "./triggers";

type Schedule = Pick<NonNullable<JobSettings["schedule"]>, "quartzCronExpression" | "timezoneId">;

export function checkSchedule(schedule: Schedule | undefined, report: Report): void {
  if (!schedule) return;
  whenKnown(() => {
    const fault = quartzFault(schedule.quartzCronExpression);
    if (fault) report("quartzCronExpression", fault);
  });
  const zone = schedule.timezoneId;
  if (isTimeZone(zone)) return;
  // The service may know a newer zone than Node.js does. Such a zone has the form Area/Place, and gets a warning.
  if (!zone.includes("/") || evidentlyMeant(zone, Intl.supportedValuesOf("timeZone")) !== undefined)
    report("timezoneId", `is not a time zone. Give one such as "Europe/Paris" or "UTC".`);
}

export const triggerChecks: readonly Check<JobSettings>[] = [
  (job, report) => {
    const given = STARTS.filter((field) => field !== "triggers" || job.triggers?.length !== 0);
    atMostOneOf(job, given, report);
  },
  ({ trigger }, report) => trigger && atMostOneOf(trigger, TRIGGER_KINDS, reportUnder(report, "trigger")),
  ({ schedule }, report) => checkSchedule(schedule, reportUnder(report, "schedule")),
  ({ triggers }, report) =>
    eachKnown(triggers, (trigger, index) => {
      atMostOneOf(trigger, LISTED_TRIGGER_KINDS, reportUnder(report, "triggers", index));
      checkSchedule(trigger.schedule, reportUnder(report, "triggers", index, "schedule"));
    }),
];

function schedulesOf({ schedule, triggers = [] }: JobSettings): Schedule[] {
  return [schedule, ...triggers.map((trigger) => trigger.schedule)].filter((each) => each !== undefined);
}

/** Each says what is suspect about the settings, if anything is. */
export const triggerWarnings: readonly ((job: JobSettings) => string | undefined)[] = [
  (job) =>
    schedulesOf(job).some(({ timezoneId }) => !isTimeZone(timezoneId))
      ? "has a time zone that this machine does not know. It is sent, and the service decides."
      : undefined,
  (job) =>
    schedulesOf(job).some(({ quartzCronExpression }) => !firesFrom(new Date().getFullYear(), quartzCronExpression))
      ? "has a schedule that never fires, as its years have passed. Check the last field of quartzCronExpression."
      : undefined,
  ({ trigger, triggers = [] }) =>
    [trigger, ...triggers].some((each) => each?.fileArrival?.url.endsWith("/") === false)
      ? "has a fileArrival.url that does not end in a slash, which the service requires. Add one."
      : undefined,
];
