import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import type { JobDetails } from "../api/jobs/jobs";
import { workspaceField } from "../resources/connections";
import { exactlyOneOf, fromWire, type Inputs, numericId, text } from "../resources/core";
import { JOB_SECRETS, type JobSettings, jobSettings } from "../resources/jobs/settings";
import { findObject } from "./find";
import { type Lookup, type LookupOptions, lookUp, lookUpOutput, withoutSecrets } from "./lookup";

const schema = z.strictObject({
  ...workspaceField,
  /** The job's name, which must be that of no other job. Give one of the four. */
  jobName: text.optional(),
  /** The same as `jobName`. */
  name: text.optional(),
  /** The job's id, as a number or as text. */
  jobId: numericId.optional(),
  /** The same as `jobId`. */
  id: numericId.optional(),
});

export type GetJobArgs = z.infer<typeof schema>;

export interface GetJobResult {
  /** As text: it may have more digits than a number holds. */
  readonly id: string;
  /** The same as `id`. */
  readonly jobId: string;
  /** Its name in the workspace. */
  readonly name: string;
  /** The same as `name`. */
  readonly jobName: string;
  /** Its settings, and who made it. */
  readonly jobSettings: {
    /** In milliseconds since 1970. */
    readonly createdTime?: number;
    /** Absent once that user is deleted. */
    readonly creatorUserName?: string;
    readonly runAsUserName?: string;
    /** The settings as the service reports them, with what it filled in and without passwords. */
    readonly settings: JobSettings;
  };
}

const lookup: Lookup<GetJobArgs, GetJobResult> = {
  name: "getJob",
  schema,
  checks: [(args, report) => exactlyOneOf(args, ["jobName", "name", "jobId", "id"], report)],
  async find(args, runtime) {
    const wanted = args.jobName ?? args.name;
    const job = await findObject<JobDetails>(runtime, {
      type: "Job",
      noun: "job",
      place: { workspace: args.workspace },
      by: wanted === undefined ? { id: String(args.jobId ?? args.id) } : { name: wanted },
    });
    const id = job.job_id;
    const name = job.settings.name ?? "";
    return {
      id,
      jobId: id,
      name,
      jobName: name,
      jobSettings: {
        createdTime: job.created_time,
        creatorUserName: job.creator_user_name,
        runAsUserName: job.run_as_user_name,
        settings: withoutSecrets(fromWire(jobSettings, job.settings), JOB_SECRETS),
      },
    };
  },
};

/**
 * Finds a job by its name or id.
 *
 * @example
 * const jobId = getJobOutput({ name: "nightly" }).id;
 */
export function getJob(args: GetJobArgs): Promise<GetJobResult> {
  return lookUp(lookup, args);
}

/** {@link getJob}, for arguments that may be outputs. */
export function getJobOutput(args: Inputs<GetJobArgs>, opts?: LookupOptions): pulumi.Output<GetJobResult> {
  return lookUpOutput(lookup, args, opts);
}
