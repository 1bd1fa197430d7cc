import { z } from "zod";
import { asSet, inPlace, type Json, keyedBy, ownedByKey, type RuleTable, writeOnly } from "../../diff";
import { count, extraField, oneOf, rulesUnder, softLimit, text, textMap } from "../core";

const pauseField = {
  /** Whether it is paused. If this is not declared, a new one is unpaused, and a pause by hand stays. */
  pauseStatus: oneOf("PAUSED", "UNPAUSED").optional(),
};

const pacingFields = {
  /** The least time between two runs, from 60 up. */
  minTimeBetweenTriggersSeconds: softLimit(count, { min: 60 }).optional(),
  /** How long nothing more must have changed before a run starts, from 60 up. */
  waitAfterLastChangeSeconds: softLimit(count, { min: 60 }).optional(),
};

const zoneField = {
  /** The time zone, such as `"Europe/Paris"` or `"UTC"`. */
  timezoneId: text,
};

const cronFields = {
  /** A Quartz expression, which starts with the seconds: `"0 30 2 * * ?"` is 02:30 every day. */
  quartzCronExpression: text,
  ...zoneField,
};

const continuousFields = {
  /** Whether a failed task is tried again within the run. Default: `"NEVER"`. */
  taskRetryMode: oneOf("NEVER", "ON_FAILURE").optional(),
  /** The hour of the week in which Databricks may start maintenance. Default: any. */
  maintenanceWindow: z
    .strictObject({
      /** The day. */
      dayOfWeek: oneOf("MONDAY", "TUESDAY", "WEDNESDAY", "THURSDAY", "FRIDAY", "SATURDAY", "SUNDAY"),
      /** The hour, from 0 to 23. */
      startHour: count.max(23),
      ...zoneField,
    })
    .optional(),
};

const sqlConditionField = {
  /** A query whose result decides whether a run that is due does start. */
  sqlCondition: z
    .strictObject({
      /** The SQL warehouse that runs it. */
      warehouseId: text,
      /** A saved query. Give this or `file`. */
      sqlQueryId: text.optional(),
      /** A file with one statement. */
      file: z
        .strictObject({
          /** Its path, from `/Workspace` on. */
          path: text,
          /** Where it is. Default: `"WORKSPACE"`, which alone is supported. */
          source: oneOf("WORKSPACE", "GIT").optional(),
        })
        .optional(),
      /** Which result starts a run. Default: `"QUERY_RETURNS_ROWS"`. */
      triggerMode: oneOf("QUERY_RETURNS_ROWS", "RESULT_VALUE_CHANGES").optional(),
    })
    .optional(),
};

const upstreamJob = z.strictObject({
  /** The id of its workspace, which must share this one's metastore. */
  workspaceId: text,
  /** Its id. */
  jobId: text.optional(),
});

const eventFields = {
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
      /** The folder, in a volume or an external location, with a slash at its end. */
      url: text,
      ...pacingFields,
    })
    .optional(),
  /** When tables change. */
  tableUpdate: z
    .strictObject({
      /** Their full names. */
      tableNames: z.array(text).min(1),
      /** Whether one changed table is enough. Several tables need it. Reads hide it, so a change by hand is not seen. */
      condition: oneOf("ANY_UPDATED", "ALL_UPDATED").optional(),
      ...pacingFields,
    })
    .optional(),
  /** When a model changes in Unity Catalog. */
  model: z
    .strictObject({
      /** The change to wait for. */
      condition: oneOf("MODEL_CREATED", "MODEL_VERSION_READY", "MODEL_ALIAS_SET"),
      /** The full name of a model or a schema. Default: the whole metastore. */
      securableName: z.string().optional(),
      /** For `"MODEL_ALIAS_SET"`, the aliases to watch. */
      aliases: z.array(text).optional(),
      ...pacingFields,
    })
    .optional(),
  /** When other jobs have all ended. */
  jobCompletion: z
    .strictObject({
      /** Those jobs. The list is owned whole. */
      jobs: softLimit(z.array(upstreamJob).min(1), { max: 10 }),
      /** How they must have ended. Default: `"SUCCESS"`. */
      ifStatus: oneOf("SUCCESS", "FAILED", "DONE").optional(),
    })
    .optional(),
};

const listedTrigger = z.strictObject({
  /** At set times. */
  schedule: z.strictObject(cronFields).optional(),
  /** Whenever no run is going. `{}` is enough. */
  continuous: z.strictObject(continuousFields).optional(),
  ...eventFields,
  ...sqlConditionField,
  /** What differs in the runs that this trigger starts. */
  overrides: z
    .strictObject({
      /** Values for the job's parameters. Only the declared keys are owned. */
      jobParameters: textMap.optional(),
    })
    .optional(),
  ...pauseField,
  ...extraField,
});

/** The ways in which a job starts by itself. */
export const triggerFields = {
  /** Runs the job at set times. Give one at most of `schedule`, `trigger`, `continuous` and `triggers`. */
  schedule: z.strictObject({ ...cronFields, ...sqlConditionField, ...pauseField, ...extraField }).optional(),
  /** Runs the job at intervals, or when data arrives. */
  trigger: z.strictObject({ ...eventFields, ...sqlConditionField, ...pauseField, ...extraField }).optional(),
  /** Keeps one run going at all times. `{}` is enough. */
  continuous: z.strictObject({ ...continuousFields, ...pauseField, ...extraField }).optional(),
  /** Several triggers, of one kind each. They are matched by kind and then by position. Only the declared ones are owned. */
  triggers: z.array(listedTrigger).optional(),
};

/** Fields that exclude each other. */
export const STARTS = ["schedule", "trigger", "continuous", "triggers"] as const;

/** The kinds of `trigger` that are known to exclude each other. Whether `jobCompletion` excludes them is not known. */
export const TRIGGER_KINDS = ["periodic", "fileArrival", "tableUpdate", "model"] as const;

export const LISTED_TRIGGER_KINDS = ["schedule", "continuous", ...TRIGGER_KINDS, "jobCompletion"] as const;

function kindOf(trigger: Json): string {
  const fields = Object.keys(trigger ?? {});
  return LISTED_TRIGGER_KINDS.find((kind) => fields.includes(kind)) ?? "other";
}

const gateRules: RuleTable = {
  pauseStatus: inPlace({ absent: "UNPAUSED" }),
  "sqlCondition.triggerMode": inPlace({ absent: "QUERY_RETURNS_ROWS" }),
  "sqlCondition.file.source": inPlace({ absent: "WORKSPACE" }),
};

const eventRules: RuleTable = {
  ...gateRules,
  "tableUpdate.tableNames": inPlace({ as: asSet }),
  "tableUpdate.condition": inPlace({ as: writeOnly }),
  "model.aliases": inPlace({ as: asSet }),
  "model.securableName": inPlace({ absent: "" }),
  "jobCompletion.jobs": inPlace({ as: asSet }),
  "jobCompletion.ifStatus": inPlace({ absent: "SUCCESS" }),
};

export const triggerRules = {
  schedule: inPlace(),
  ...rulesUnder("schedule", gateRules),
  trigger: inPlace(),
  ...rulesUnder("trigger", eventRules),
  continuous: inPlace({ isAlwaysShown: true }),
  "continuous.pauseStatus": inPlace({ absent: "UNPAUSED" }),
  "continuous.taskRetryMode": inPlace({ absent: "NEVER" }),
  triggers: inPlace({ as: keyedBy(kindOf, { ordered: true }) }),
  ...rulesUnder("triggers", eventRules),
  "triggers.continuous": inPlace({ isAlwaysShown: true }),
  "triggers.continuous.taskRetryMode": inPlace({ absent: "NEVER" }),
  "triggers.overrides.jobParameters": inPlace({ as: ownedByKey }),
} satisfies RuleTable;
