import type { Cluster } from "../compute/cluster";
import type { ClusterSpecReferences } from "../compute/cluster-spec-references";
import type { Optional } from "../core";

interface TaskReferences {
  /** The cluster, in place of `existingClusterId`. It brings its workspace. */
  existingCluster?: Cluster;
}

interface RunJobReferences<Job> {
  /** The job, in place of `jobId`. It brings its workspace. */
  job?: Job;
}

type WithResources<Block, Job> = "instancePoolId" extends keyof Block
  ? Block & ClusterSpecReferences
  : "existingClusterId" extends keyof Block
    ? Block & TaskReferences
    : "jobId" | "jobParameters" extends keyof Block
      ? Optional<Block, "jobId" & keyof Block> & RunJobReferences<Job>
      : Block;

/** A part of a job in which, at any depth, a resource may stand for its id. `Job` is the class of that name. */
export type Referring<Part, Job> = Part extends readonly (infer Entry)[]
  ? Referring<Entry, Job>[]
  : Part extends string | number | boolean | undefined
    ? Part
    : string extends keyof Part
      ? Part
      : Part extends object
        ? WithResources<{ [Field in keyof Part]: Referring<Part[Field], Job> }, Job>
        : Part;
