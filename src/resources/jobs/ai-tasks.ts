import { z } from "zod";
import { asSet, inPlace, jsonText, keyedBy, type RuleTable } from "../../diff";
import { count, extraField, oneOf, softLimit, text } from "../core";
import { sourceField } from "./code-source";

const modelFields = {
  /** The version of the function, such as `"2.1"`. */
  version: text,
  /** What the model should know of the task and its field. */
  instructions: z.string().optional(),
  /** Adds a measure of confidence to each result. Default: `false`. */
  enableConfidenceScores: z.boolean().optional(),
};

const label = z.strictObject({
  /** What the function returns for it. */
  name: text,
  /** What belongs under it. */
  description: z.string().optional(),
});

const aiFunctionTask = z.strictObject({
  /** Gives each input a label. Give one of `aiClassify`, `aiExtract` and `aiParseDocument`. */
  aiClassify: z
    .strictObject({
      ...modelFields,
      /** The labels to choose from. */
      inlineLabels: z
        .strictObject({
          /** Only the declared ones are owned. */
          labels: softLimit(z.array(label), { max: 10 }),
        })
        .optional(),
      /** Allows several labels for one input. Default: `false`. */
      multilabel: z.boolean().optional(),
      /** Adds the reason for each label. Default: `false`. */
      enableRationales: z.boolean().optional(),
    })
    .optional(),
  /** Extracts fields from each input. */
  aiExtract: z
    .strictObject({
      ...modelFields,
      /** The fields, as JSON text: a list of names, or an object with the type of each. */
      schema: text.optional(),
      /** Asks for the more precise mode. Default: the standard one. */
      mode: oneOf("MODE_PRECISION").optional(),
      /** Adds where each value was found. Default: `false`. */
      enableCitations: z.boolean().optional(),
    })
    .optional(),
  /** Turns each document into structured text. */
  aiParseDocument: z
    .strictObject({
      /** The version of the result's schema, such as `"2.0"`. */
      version: text,
      /** The pages to parse, such as `"1,3,5-10"`. */
      pageRange: text.optional(),
      /** The elements that get a generated description. Default: none. */
      descriptionElementTypes: z
        .array(oneOf("DESCRIPTION_ELEMENT_TYPE_ALL", "DESCRIPTION_ELEMENT_TYPE_FIGURE"))
        .optional(),
      /** A folder in a volume, for images of the pages. */
      imageOutputPath: text.optional(),
    })
    .optional(),
  /** Takes each row of a table as an input. Give this or `volume`. */
  deltaTable: z
    .strictObject({
      /** The table's full name. */
      tableName: text,
      /** The column with the content. */
      inputColumn: text,
      /** The columns that identify a row from one run to the next. */
      mergeKeyColumns: z.array(text).optional(),
    })
    .optional(),
  /** Takes each file of a folder as an input. */
  volume: z
    .strictObject({
      /** The folder, from `/Volumes` on. */
      volumePath: text,
    })
    .optional(),
  /** The table for the results. */
  output: z.strictObject({
    /** Its catalog. */
    catalog: text.optional(),
    /** Its schema. */
    schema: text.optional(),
    /** Its name. Default: one that the service derives from the task. */
    table: text.optional(),
  }),
  ...extraField,
});

const deployment = z.strictObject({
  /** A name for logs and the browser. */
  name: text.optional(),
  /** The workspace path of the script that each node runs. */
  commandPath: text.optional(),
  /** The GPUs. */
  compute: z.strictObject({
    /** The kind of node. */
    acceleratorType: oneOf("GPU_1xA10", "GPU_1xH100", "GPU_1xRTX6000", "GPU_8xH100", "GPU_8xB300"),
    /** The number of GPUs on all nodes together. */
    acceleratorCount: count.min(1),
    /** The GPU pool to take them from. */
    acceleratorPoolId: text.optional(),
    /** The older name of `acceleratorPoolId`. */
    provisionedCapacityId: text.optional(),
  }),
  ...extraField,
});

const aiRuntimeTask = z.strictObject({
  /** The name of the MLflow experiment, which is made if it is missing. */
  experiment: text,
  /** Groups of nodes that run one command. They are matched by position. */
  deployments: softLimit(z.array(deployment), { max: 1 }),
  /** The path of an archive of code, which is unpacked on each node. */
  codeSourcePath: text.optional(),
  /** A container image to run in, as `organization/repository:tag`. */
  dockerImageUrl: text.optional(),
  /** A container image in Unity Catalog, as `catalog.schema.image:tag`. */
  unityCatalogImagePath: text.optional(),
  /** The workspace folder of the experiment. Default: the user's home folder. */
  mlflowExperimentDirectory: text.optional(),
  /** Where the run's artifacts go. */
  mlflowArtifactLocation: text.optional(),
  /** The name of the MLflow run. */
  mlflowRun: text.optional(),
  /** Its rank among the work that waits for a GPU pool. */
  priorityClass: oneOf("HIGH", "NORMAL", "PREEMPTABLE").optional(),
  ...extraField,
});

const genAiComputeTask = z.strictObject({
  /** The runtime's image. */
  dlRuntimeImage: text,
  /** The path of the script: absolute in the workspace, relative in Git. */
  trainingScriptPath: text.optional(),
  /** The program that runs it, such as `"python"`. */
  command: text.optional(),
  /** The GPUs. */
  compute: z
    .strictObject({
      /** How many. */
      numGpus: count,
      /** Of which type. */
      gpuType: text.optional(),
      /** From which pool. */
      gpuNodePoolId: text.optional(),
    })
    .optional(),
  /** The name of the MLflow experiment, which is made if it is missing. */
  mlflowExperimentName: text.optional(),
  /** The script's parameters, as YAML. */
  yamlParameters: z.string().optional(),
  /** A file with those parameters, in place of `yamlParameters`. */
  yamlParametersFilePath: text.optional(),
  ...sourceField,
  ...extraField,
});

/** The kinds of task that train or apply a model. */
export const aiTaskFields = {
  /** Applies an AI function to rows or files. */
  aiFunctionTask: aiFunctionTask.optional(),
  /** Runs a command on several GPUs. */
  aiRuntimeTask: aiRuntimeTask.optional(),
  /** The older form of `aiRuntimeTask`. */
  genAiComputeTask: genAiComputeTask.optional(),
};

const offByDefault = inPlace({ absent: false });

export const aiTaskRules: RuleTable = {
  "aiFunctionTask.aiClassify.inlineLabels.labels": inPlace({ as: keyedBy("name") }),
  "aiFunctionTask.aiClassify.multilabel": offByDefault,
  "aiFunctionTask.aiClassify.enableRationales": offByDefault,
  "aiFunctionTask.aiClassify.enableConfidenceScores": offByDefault,
  "aiFunctionTask.aiExtract.schema": inPlace({ as: jsonText }),
  "aiFunctionTask.aiExtract.enableCitations": offByDefault,
  "aiFunctionTask.aiExtract.enableConfidenceScores": offByDefault,
  "aiFunctionTask.aiParseDocument.descriptionElementTypes": inPlace({ as: asSet }),
  "aiRuntimeTask.deployments": inPlace({ as: keyedBy(() => "deployment", { ordered: true }) }),
};
