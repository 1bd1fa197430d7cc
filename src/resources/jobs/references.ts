import type { Cluster } from "../compute/cluster";
import { CLUSTER_SPEC_REFERENCES, type ClusterSpecReferences } from "../compute/cluster-spec-references";
import type { Optional, Reference, References } from "../core";
import type { Job } from "./job";
import { CLUSTER_PATHS, TASK_PATHS } from "./settings";

interface TaskReferences {
  /** The cluster, in place of `existingClusterId`. It brings its workspace. */
  existingCluster?: Cluster;
}

interface RunJobReferences {
  /** The job, in place of `jobId`. It brings its workspace. */
  job?: Job;
}

type WithResources<Block> = "instancePoolId" extends keyof Block
  ? Block & ClusterSpecReferences
  : "existingClusterId" extends keyof Block
    ? Block & TaskReferences
    : "jobId" | "jobParameters" extends keyof Block
      ? Optional<Block, "jobId" & keyof Block> & RunJobReferences
      : Block;

/** A part of a job in which, at any depth, a resource may stand for its id. */
export type Referring<Part> = Part extends readonly (infer Entry)[]
  ? Referring<Entry>[]
  : Part extends string | number | boolean | undefined
    ? Part
    : string extends keyof Part
      ? Part
      : Part extends object
        ? WithResources<{ [Field in keyof Part]: Referring<Part[Field]> }>
        : Part;

function under(paths: readonly string[], references: References): [string, Reference][] {
  return paths.flatMap((path) =>
    Object.entries(references).map(([field, reference]): [string, Reference] => [`${path}.${field}`, reference]),
  );
}

export const JOB_REFERENCES: References = Object.fromEntries([
  ...under(CLUSTER_PATHS, CLUSTER_SPEC_REFERENCES),
  ...under(TASK_PATHS, {
    existingClusterId: { as: "existingCluster", to: { Cluster: "id" } },
    "runJobTask.jobId": { as: "job", to: { Job: "id" } },
  }),
]);
