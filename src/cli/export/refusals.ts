import { isForbidden } from "../../api/access/scim-endpoint";
import { isUnfederated } from "../../api/account/permission-assignments";
import { ServiceError } from "../../api/errors";

/**
 * Whether a call failed because the caller lacks a right, or the place lacks a feature. An export goes on without what
 * that call would have shown. After any other failure it would be incomplete by chance, and so it ends.
 */
export function isDenied(error: unknown): error is Error {
  if (!(error instanceof ServiceError)) return error instanceof Error && isDenied(error.cause);
  const isAbsent = error.status === 404 || error.code === "FEATURE_DISABLED" || isUnfederated(error);
  return isAbsent || isForbidden(error);
}
