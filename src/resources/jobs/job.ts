import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { option } from "../../diff";
import {
  INSTEAD_OF_PROVIDER_CONFIG,
  pageIn,
  type WorkspaceConnection,
  workspaceField,
  workspaceRule,
} from "../connections";
import { type Definition, ifExistsOrAnotherField, type Inputs, type Outputs, Resource } from "../core";
import { jobAdvice } from "./job-advice";
import { JOB_INSTEAD_OF, jobChecks } from "./job-checks";
import { JOB_REFERENCES } from "./references";
import type { Referring } from "./referring";
import { JOB_SECRETS, jobSettings, jobSettingsRules, overriddenInClusters } from "./settings";
import type { Task } from "./task";

const schema = z.strictObject({
  ...workspaceField,
  ...jobSettings.shape,
  /** Also removes the tasks that others added, and names each. Default: `false`. */
  exclusive: z.boolean().optional(),
  ...ifExistsOrAnotherField,
});

export type JobDeclaration = z.infer<typeof schema>;

export const jobDefinition: Definition<JobDeclaration> = {
  type: "Job",
  schema,
  rules: { workspace: workspaceRule, ...jobSettingsRules, exclusive: option(), ifExists: option() },
  serverManaged: overriddenInClusters,
  nameField: "name",
  secrets: JOB_SECRETS,
  references: JOB_REFERENCES,
  collection: "tasks",
  entryNames: {
    tasks: "taskKey",
    jobClusters: "jobClusterKey",
    environments: "environmentKey",
    environmentVariables: "environmentVariablesKey",
    parameters: "name",
  },
  insteadOf: { ...INSTEAD_OF_PROVIDER_CONFIG, ...JOB_INSTEAD_OF },
  checks: jobChecks,
  advice: jobAdvice,
};

export interface JobArgs extends Inputs<Referring<JobDeclaration, Job>> {}

/** One entry of `tasks`, for programs that build them apart from the job. */
export type JobTask = Inputs<Referring<Task, Job>>;

export interface Job extends Outputs<JobDeclaration> {}

/**
 * A job. Every setting changes in place, so its id and the history of its runs last.
 *
 * @example
 * const nightly = new Job("nightly", {
 *   schedule: { quartzCronExpression: "0 30 2 * * ?", timezoneId: "UTC" },
 *   tasks: [
 *     { taskKey: "load", notebookTask: { notebookPath: "/Shared/etl/load" } },
 *     { taskKey: "report", dependsOn: [{ taskKey: "load" }], notebookTask: { notebookPath: "/Shared/etl/report" } },
 *   ],
 * });
 */
export class Job extends Resource {
  /** The job's id, as text: it may have more digits than a number holds. */
  readonly jobId: pulumi.Output<string>;
  /** The job's page in the workspace. */
  readonly url: pulumi.Output<string>;

  constructor(name: string, args: JobArgs, opts?: pulumi.CustomResourceOptions) {
    super(jobDefinition, name, args, opts);
    this.jobId = this.id;
    this.url = pageIn(this.workspace as pulumi.Output<WorkspaceConnection>, "jobs", this.id);
  }
}
