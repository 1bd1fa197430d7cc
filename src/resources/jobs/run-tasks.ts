import { z } from "zod";
import { inPlace, numberOrText, ownedByKey, type RuleTable } from "../../diff";
import { extraField, numericId, text, textMap } from "../core";

const refreshFields = {
  /** Computes its tables from scratch. Default: `false`. */
  fullRefresh: z.boolean().optional(),
  /** Updates only these tables. */
  refreshSelection: z.array(text).optional(),
  /** Computes these tables from scratch. */
  fullRefreshSelection: z.array(text).optional(),
  /** Updates these flows, beside the selected tables. */
  refreshFlowSelection: z.array(text).optional(),
  /** Resets the checkpoints of these streaming flows, and keeps their data. */
  resetCheckpointSelection: z.array(text).optional(),
};

const words = z.array(z.string()).optional();

const runJobTask = z.strictObject({
  /** That job's id, as a number or as text. */
  jobId: numericId,
  /** Values for its parameters. Only the declared keys are owned. */
  jobParameters: textMap.optional(),
  /** How its pipeline tasks refresh. */
  pipelineParams: z.strictObject(refreshFields).optional(),
  /** Values for its notebooks' widgets. Prefer `jobParameters`. */
  notebookParams: textMap.optional(),
  /** Arguments for its Python files. Prefer `jobParameters`. */
  pythonParams: words,
  /** Named arguments for its wheels. Prefer `jobParameters`. */
  pythonNamedParams: textMap.optional(),
  /** Arguments for its JARs. Prefer `jobParameters`. */
  jarParams: words,
  /** Arguments for its `spark-submit` tasks. Prefer `jobParameters`. */
  sparkSubmitParams: words,
  /** Values for its queries. Prefer `jobParameters`. */
  sqlParams: textMap.optional(),
  /** Commands for its dbt tasks. Prefer `jobParameters`. */
  dbtCommands: words,
  ...extraField,
});

const dbtConnectionField = {
  /** The Unity Catalog connection that signs in to dbt. */
  connectionResourceName: text.optional(),
};

/** The kinds of task that start something which is defined elsewhere. */
export const runTaskFields = {
  /** Starts an update of a pipeline. */
  pipelineTask: z
    .strictObject({
      /** The pipeline's id. */
      pipelineId: text,
      /** Values for its parameters. Only the declared keys are owned. */
      parameters: textMap.optional(),
      ...refreshFields,
      ...extraField,
    })
    .optional(),
  /** Runs another job. */
  runJobTask: runJobTask.optional(),
  /** Runs a job of the dbt platform. */
  dbtPlatformTask: z
    .strictObject({
      /** That job's id. */
      dbtPlatformJobId: text.optional(),
      ...dbtConnectionField,
      ...extraField,
    })
    .optional(),
  /** The older form of `dbtPlatformTask`. */
  dbtCloudTask: z
    .strictObject({
      /** That job's id, as a number or as text. */
      dbtCloudJobId: numericId.optional(),
      ...dbtConnectionField,
      ...extraField,
    })
    .optional(),
  /** Runs a notebook of a clean room. */
  cleanRoomsNotebookTask: z
    .strictObject({
      /** The clean room. */
      cleanRoomName: text,
      /** The notebook. */
      notebookName: text,
      /** The checksum of the notebook's version that may run. */
      etag: text.optional(),
      /** Values for its widgets. Only the declared keys are owned. */
      notebookBaseParameters: textMap.optional(),
      ...extraField,
    })
    .optional(),
};

export const runTaskRules: RuleTable = {
  "pipelineTask.parameters": inPlace({ as: ownedByKey }),
  "pipelineTask.fullRefresh": inPlace({ absent: false }),
  "runJobTask.jobId": inPlace({ as: numberOrText }),
  "runJobTask.jobParameters": inPlace({ as: ownedByKey }),
  "runJobTask.notebookParams": inPlace({ as: ownedByKey }),
  "runJobTask.pythonNamedParams": inPlace({ as: ownedByKey }),
  "runJobTask.sqlParams": inPlace({ as: ownedByKey }),
  "runJobTask.pipelineParams.fullRefresh": inPlace({ absent: false }),
  "dbtCloudTask.dbtCloudJobId": inPlace({ as: numberOrText }),
  "cleanRoomsNotebookTask.notebookBaseParameters": inPlace({ as: ownedByKey }),
};
