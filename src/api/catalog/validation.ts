import { ServiceError } from "../errors";
import type { Call } from "../http";

const CLOUD_REFUSALS = [
  /\b(role|credential|identity|service account) does not have [\w, ]+ permissions/i,
  /non self-assuming/i,
  /sts:AssumeRole/,
  /failed to (access cloud storage|get credentials)/i,
];

/** The service tried a credential's identity, and the cloud refused it. It says nothing of the caller's own rights. */
export function isRefusedByCloud(error: unknown): error is ServiceError {
  return (
    error instanceof ServiceError &&
    (error.status === 400 || error.status === 403) &&
    CLOUD_REFUSALS.some((words) => words.test(error.detail))
  );
}

/** A cloud takes a while to spread a new role or policy, and until then refuses in the same words as for a lasting fault. */
export const WHILE_IAM_CATCHES_UP: Call["retry"] = { when: isRefusedByCloud, forSeconds: 120 };
