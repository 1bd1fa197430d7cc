import type { Advice } from "../core";
import type { JobSettings } from "./settings";
import { triggerWarnings } from "./trigger-checks";

const MAX_TAGS = 25;

const warnings: typeof triggerWarnings = [
  ...triggerWarnings,
  ({ tags = {} }) =>
    Object.keys(tags).length > MAX_TAGS
      ? `has more than ${MAX_TAGS} tags, which is the documented limit. They are sent, and the service decides.`
      : undefined,
  ({ jobClusters = [] }) =>
    jobClusters.filter((cluster) => cluster.serverlessCompute ?? cluster.serverlessComputeId).length > 1
      ? "has more than one serverless job cluster, which is the documented limit. They are sent, and the service decides."
      : undefined,
];

/** Warnings of what the service will probably refuse. One that also fitted the last deploy is not repeated. */
export const jobAdvice: readonly Advice<JobSettings>[] = warnings.map(
  (warningOf) =>
    ({ args, applied }) =>
      applied && warningOf(applied) ? undefined : warningOf(args),
);
