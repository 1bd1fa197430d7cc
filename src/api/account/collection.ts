import { z } from "zod";
import { ServiceError } from "../errors";
import type { RestRoutes } from "../rest-collection";

/** An int64, which arrives as a number or, if that would lose digits, as text. */
export const int64 = z.union([z.number(), z.string()]).transform(String);

/** A role that AWS has not spread yet is refused in the same words as a wrong one. */
export const isRoleRefused = (error: unknown): boolean =>
  error instanceof ServiceError && /Failed credentials? validation checks/i.test(error.detail);

/** A network that is in use has been seen to give a bare 409. */
export const isInUse = (error: unknown): boolean =>
  error instanceof ServiceError && (error.status === 409 || error.code === "INVALID_STATE");

/** The refusals that pass, in every collection of an account. */
export const ACCOUNT_RETRIES: Pick<RestRoutes, "retryWrite" | "retryDelete"> = {
  retryWrite: { when: isRoleRefused, forSeconds: 120 },
  // A workspace that has just let go of the object may hold it a little longer.
  retryDelete: { when: isInUse, forSeconds: 30 },
};
