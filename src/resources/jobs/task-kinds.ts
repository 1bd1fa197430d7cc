import { z } from "zod";
import { extraField, numericId, oneOf, text, textMap } from "../core";

const sourceField = {
  /** Where the code is. Default: `"GIT"` if the job has a `gitSource`, else `"WORKSPACE"`. */
  source: oneOf("WORKSPACE", "GIT").optional(),
};

const argumentsField = {
  /** The command line's arguments. */
  parameters: z.array(z.string()).optional(),
};

const subscriptionFields = {
  /** Who gets the result. */
  subscriptions: z
    .array(
      z.strictObject({
        /** A user. Give this or `destinationId`. */
        userName: text.optional(),
        /** A notification destination. */
        destinationId: text.optional(),
      }),
    )
    .optional(),
  /** Sends nothing to the subscribers. Default: `false`. */
  pauseSubscriptions: z.boolean().optional(),
};

const sqlTask = z.strictObject({
  /** The SQL warehouse that runs it. */
  warehouseId: text,
  /** Values for the query's parameters. Only the declared keys are owned. */
  parameters: textMap.optional(),
  /** A saved query. Give one of `query`, `file`, `alert` and `dashboard`. */
  query: z
    .strictObject({
      /** The query's id. */
      queryId: text,
    })
    .optional(),
  /** A file of SQL statements. */
  file: z
    .strictObject({
      /** Its path: absolute in the workspace, relative in Git. */
      path: text,
      ...sourceField,
    })
    .optional(),
  /** An alert to evaluate. */
  alert: z
    .strictObject({
      /** The alert's id. */
      alertId: text,
      ...subscriptionFields,
    })
    .optional(),
  /** A legacy dashboard to refresh. */
  dashboard: z
    .strictObject({
      /** The dashboard's id. */
      dashboardId: text,
      /** The subject of the e-mail to its subscribers. */
      customSubject: z.string().optional(),
      ...subscriptionFields,
    })
    .optional(),
  ...extraField,
});

export const SQL_KINDS = ["query", "file", "alert", "dashboard"] as const;

/** What a task can run, but for another task. */
export const taskKindFields = {
  /** Runs a notebook. */
  notebookTask: z
    .strictObject({
      /** Its path: absolute in the workspace, relative in Git. */
      notebookPath: text,
      /** Values for its widgets. Only the declared keys are owned. */
      baseParameters: textMap.optional(),
      /** The SQL warehouse that runs a notebook of SQL cells. */
      warehouseId: text.optional(),
      ...sourceField,
      ...extraField,
    })
    .optional(),
  /** Runs a Python file. */
  sparkPythonTask: z
    .strictObject({
      /** Its path or URL: absolute in the workspace, relative in Git. */
      pythonFile: text,
      ...argumentsField,
      ...sourceField,
      ...extraField,
    })
    .optional(),
  /** Calls an entry point of a Python wheel, which `libraries` or the task's environment installs. */
  pythonWheelTask: z
    .strictObject({
      /** The package. */
      packageName: text,
      /** An entry point of the package's metadata, or else a function of the package. */
      entryPoint: text,
      ...argumentsField,
      /** Arguments passed as `--name=value`, in place of `parameters`. Only the declared keys are owned. */
      namedParameters: textMap.optional(),
      ...extraField,
    })
    .optional(),
  /** Runs a class of a JAR, which `libraries` installs. */
  sparkJarTask: z
    .strictObject({
      /** The full name of the class with the `main` method. */
      mainClassName: text,
      ...argumentsField,
      ...extraField,
    })
    .optional(),
  /** Runs SQL on a warehouse. */
  sqlTask: sqlTask.optional(),
  /** Runs dbt. */
  dbtTask: z
    .strictObject({
      /** The commands, in order, such as `"dbt run"`. */
      commands: z.array(text).min(1),
      /** The project's folder. Default: the root of the Git repository. */
      projectDirectory: z.string().optional(),
      /** The folder of `profiles.yml`, if there is no `warehouseId`. */
      profilesDirectory: z.string().optional(),
      /** The SQL warehouse for which a profile is generated. */
      warehouseId: text.optional(),
      /** The catalog to write to, with `warehouseId`. */
      catalog: text.optional(),
      /** The schema to write to, with `warehouseId`. Default: `"default"`. */
      schema: text.optional(),
      ...sourceField,
      ...extraField,
    })
    .optional(),
  /** Starts an update of a pipeline. */
  pipelineTask: z
    .strictObject({
      /** The pipeline's id. */
      pipelineId: text,
      /** Computes its tables from scratch. Default: `false`. */
      fullRefresh: z.boolean().optional(),
      ...extraField,
    })
    .optional(),
  /** Runs another job. */
  runJobTask: z
    .strictObject({
      /** That job's id, as a number or as text. */
      jobId: numericId,
      /** Values for its parameters. Only the declared keys are owned. */
      jobParameters: textMap.optional(),
      ...extraField,
    })
    .optional(),
  /** Compares two values. Other tasks depend on its `outcome`. */
  conditionTask: z
    .strictObject({
      /** A value, or a reference such as `{{job.parameters.mode}}`. */
      left: z.string(),
      /** The comparison: of text for the first two, of numbers for the others. */
      op: oneOf("EQUAL_TO", "NOT_EQUAL", "GREATER_THAN", "GREATER_THAN_OR_EQUAL", "LESS_THAN", "LESS_THAN_OR_EQUAL"),
      /** The value to compare it with. */
      right: z.string(),
    })
    .optional(),
};

/** The fields of a task that say what it runs, those given in `extra` too. */
export function kindsOf(task: object): string[] {
  return Object.keys(task).filter((field) => /(Task|_task)$/.test(field));
}
