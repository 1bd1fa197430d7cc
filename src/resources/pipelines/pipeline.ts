import * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { option, UNKNOWN } from "../../diff";
import type { Schema } from "../catalog/schema";
import {
  INSTEAD_OF_PROVIDER_CONFIG,
  pageIn,
  type WorkspaceConnection,
  workspaceField,
  workspaceRule,
} from "../connections";
import {
  type Definition,
  ifExistsOrAnotherField,
  type Inputs,
  type Outputs,
  Resource,
  restartPolicyField,
} from "../core";
import { keepsItsKind, PIPELINE_INSTEAD_OF, pipelineChecks, startsWhenContinuous } from "./checks";
import { PIPELINE_REFERENCES, type Referring } from "./references";
import { pipelineSettings, settingsRules } from "./settings";

const schema = z.strictObject({
  ...workspaceField,
  ...pipelineSettings.shape,
  /**
   * What to do about a change to a continuous pipeline that is running: `"allow"` the restart, `"defer"` the change to a
   * deploy that finds the pipeline stopped, or `"refuse"` before any write. Default: `"allow"`.
   */
  restartPolicy: restartPolicyField.restartPolicy,
  /** Does not wait for a continuous pipeline to be running after a create or an edit. Default: `false`. */
  noWait: z.boolean().optional(),
  /**
   * Lets a removal drop the pipeline's streaming tables and views too. It takes effect once it has been deployed.
   * Default: `false`, and they stay.
   */
  forceDestroy: z.boolean().optional(),
  /** Lets a change delete this pipeline, with the history of its runs, and make a new one. Default: `false`. */
  allowReplace: z.boolean().optional(),
  ...ifExistsOrAnotherField,
});

export type PipelineDeclaration = z.infer<typeof schema>;

const CONTINUOUS_RULES = settingsRules({ isContinuous: true });

export const pipelineDefinition: Definition<PipelineDeclaration> = {
  type: "Pipeline",
  schema,
  rules: {
    workspace: workspaceRule,
    ...settingsRules({ isContinuous: false }),
    restartPolicy: option(),
    noWait: option(),
    forceDestroy: option(),
    allowReplace: option(),
    ifExists: option(),
  },
  rulesFor: ({ continuous }) => (continuous === true || continuous === UNKNOWN ? CONTINUOUS_RULES : {}),
  nameField: "name",
  // The service takes a namesake if asked to, but two pipelines must not write to the same tables at once.
  clashes: (applied, wanted) => applied.name === wanted.name,
  secrets: ["clusters.*.azureAttributes.logAnalyticsInfo.logAnalyticsPrimaryKey"],
  references: PIPELINE_REFERENCES,
  entryNames: { clusters: "label" },
  insteadOf: { ...INSTEAD_OF_PROVIDER_CONFIG, ...PIPELINE_INSTEAD_OF },
  checks: pipelineChecks,
  advice: [startsWhenContinuous],
  objection: keepsItsKind,
};

export interface PipelineArgs extends Inputs<Referring<Omit<PipelineDeclaration, "schema" | "target">, Pipeline>> {
  /** The schema that it publishes to by default: its own name, or the `Schema`, which brings its catalog. */
  schema?: pulumi.Input<string | undefined> | Schema;
  /** In place of `schema`, for a pipeline in the legacy publishing mode. */
  target?: pulumi.Input<string | undefined> | Schema;
}

export interface Pipeline extends Outputs<PipelineDeclaration> {}

/**
 * A declarative pipeline: classic, serverless, or for ingestion. Its tables outlive it, unless `forceDestroy` is set. A
 * continuous one restarts only when preview has said so, and a stopped one ends stopped.
 *
 * @example
 * const orders = new Pipeline("orders", {
 *   catalog: "sales",
 *   schema: "clean",
 *   serverless: true,
 *   libraries: [{ glob: { include: "/Shared/etl/orders/**" } }],
 * });
 */
export class Pipeline extends Resource {
  /** The pipeline's id. */
  readonly pipelineId: pulumi.Output<string>;
  /** The pipeline's page in the workspace. */
  readonly url: pulumi.Output<string>;

  constructor(name: string, args: PipelineArgs, opts?: pulumi.CustomResourceOptions) {
    super(pipelineDefinition, name, withCatalogOfSchema(args), opts);
    this.pipelineId = this.id;
    this.url = pageIn(this.workspace as pulumi.Output<WorkspaceConnection>, "pipelines", this.id);
  }
}

/** With only the schema's own name, the pipeline would publish to the Hive metastore. */
function withCatalogOfSchema(args: PipelineArgs = {}): PipelineArgs {
  const given = args.schema ?? args.target;
  return pulumi.CustomResource.isInstance(given) ? { ...args, catalog: args.catalog ?? given.catalogName } : args;
}
