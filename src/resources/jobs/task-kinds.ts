import { z } from "zod";
import { inPlace, isObject, keyedBy, ownedByKey, type RuleTable } from "../../diff";
import { extraField, oneOf, softLimit, text, textMap } from "../core";
import { aiTaskFields, aiTaskRules } from "./ai-tasks";
import { sourceField } from "./code-source";
import { runTaskFields, runTaskRules } from "./run-tasks";
import { sqlTaskFields, sqlTaskRules } from "./sql-tasks";

const argumentsField = {
  /** The command line's arguments. */
  parameters: z.array(z.string()).optional(),
};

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
  /** Runs `spark-submit`. Prefer `sparkJarTask`. */
  sparkSubmitTask: z.strictObject({ ...argumentsField, ...extraField }).optional(),
  /** Runs a Python operator. */
  pythonOperatorTask: z
    .strictObject({
      /** The full name of its class or function. */
      main: text.optional(),
      /** Its parameters, in order. Only the declared ones are owned. */
      parameters: z
        .array(
          z.strictObject({
            /** The parameter's name. */
            name: text.optional(),
            /** Its value. */
            value: z.string().optional(),
          }),
        )
        .optional(),
      ...extraField,
    })
    .optional(),
  /** Runs dbt. */
  dbtTask: z
    .strictObject({
      /** The commands, in order, such as `"dbt run"`. */
      commands: softLimit(z.array(text).min(1), { max: 10 }),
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
  ...sqlTaskFields,
  ...runTaskFields,
  ...aiTaskFields,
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

export const taskKindRules: RuleTable = {
  "notebookTask.baseParameters": inPlace({ as: ownedByKey }),
  "pythonWheelTask.namedParameters": inPlace({ as: ownedByKey }),
  "pythonOperatorTask.parameters": inPlace({ as: keyedBy("name", { ordered: true }) }),
  ...sqlTaskRules,
  ...runTaskRules,
  ...aiTaskRules,
};

/** The fields of a task that say what it runs. One that this library does not know is a block whose name ends in `_task`. */
export function kindsOf(task: object): string[] {
  return Object.keys(task).filter(
    (field) => field.endsWith("Task") || (field.endsWith("_task") && isObject(Reflect.get(task, field))),
  );
}
