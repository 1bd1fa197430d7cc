import type { PermissionsApi } from "../../api/access/permissions";
import { ServiceError } from "../../api/errors";
import type { JobDetails } from "../../api/jobs/jobs";
import { compact, type JsonObject } from "../../diff";
import { identityNamed } from "./job-read";

/** Whom a job with no `runAs` runs as: its owner, or its creator in a workspace that has no access control for jobs. */
export async function defaultIdentity(permissions: PermissionsApi, job: JobDetails): Promise<JsonObject | undefined> {
  try {
    const grants = await permissions.read({ type: "jobs", id: job.job_id });
    const owner = grants?.direct.find(({ permissionLevel }) => permissionLevel === "IS_OWNER");
    return owner && compact({ userName: owner.userName, servicePrincipalName: owner.servicePrincipalName });
  } catch (error) {
    if (!(error instanceof ServiceError) || error.code !== "FEATURE_DISABLED") throw error;
    return job.creator_user_name === undefined ? undefined : identityNamed(job.creator_user_name);
  }
}
