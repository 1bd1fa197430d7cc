import { z } from "zod";
import { count, extraField, oneOf, text } from "../core";

const pauseField = {
  /** Whether it is paused. If this is not declared, a new one is unpaused, and a pause by hand stays. */
  pauseStatus: oneOf("PAUSED", "UNPAUSED").optional(),
};

const pacingFields = {
  /** The least time between two runs. */
  minTimeBetweenTriggersSeconds: count.optional(),
  /** How long nothing more must have changed before a run starts. */
  waitAfterLastChangeSeconds: count.optional(),
};

/** The ways in which a job starts by itself. */
export const triggerFields = {
  /** Runs the job at set times. Give one at most of `schedule`, `trigger` and `continuous`. */
  schedule: z
    .strictObject({
      /** A Quartz expression, which starts with the seconds: `"0 30 2 * * ?"` is 02:30 every day. */
      quartzCronExpression: text,
      /** The time zone, such as `"Europe/Paris"` or `"UTC"`. */
      timezoneId: text,
      ...pauseField,
      ...extraField,
    })
    .optional(),
  /** Runs the job at intervals, or when data arrives. */
  trigger: z
    .strictObject({
      /** At intervals, at times of the service's choosing. */
      periodic: z
        .strictObject({
          /** How many units lie between two runs. */
          interval: count.min(1),
          /** The unit. */
          unit: oneOf("MINUTES", "HOURS", "DAYS", "WEEKS"),
        })
        .optional(),
      /** When files arrive. */
      fileArrival: z
        .strictObject({
          /** The folder, in a volume or an external location. */
          url: text,
          ...pacingFields,
        })
        .optional(),
      /** When tables change. */
      tableUpdate: z
        .strictObject({
          /** Their full names. */
          tableNames: z.array(text).min(1),
          /** Whether one changed table is enough. */
          condition: oneOf("ANY_UPDATED", "ALL_UPDATED").optional(),
          ...pacingFields,
        })
        .optional(),
      ...pauseField,
      ...extraField,
    })
    .optional(),
  /** Keeps one run going at all times. `{}` is enough. */
  continuous: z
    .strictObject({
      /** Whether a failed task is tried again within the run. Default: `"NEVER"`. */
      taskRetryMode: oneOf("NEVER", "ON_FAILURE").optional(),
      ...pauseField,
      ...extraField,
    })
    .optional(),
};

/** Fields that exclude each other. `triggers` and `model` come through `extra`. */
export const STARTS = ["schedule", "trigger", "continuous", "triggers"] as const;
export const TRIGGER_KINDS = ["periodic", "fileArrival", "tableUpdate", "model"] as const;
