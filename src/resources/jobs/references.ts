import { CLUSTER_SPEC_REFERENCES } from "../compute/cluster-spec-references";
import type { Reference, References } from "../core";
import { CLUSTER_PATHS, TASK_PATHS } from "./settings";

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
