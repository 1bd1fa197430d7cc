import type { Kernel } from "../kernel/kernel";
import type { Service } from "../kernel/service";
import { addClusterRoutes } from "./cluster-routes";
import { computeHandles } from "./handles";
import { addLibraryRoutes } from "./library-routes";
import { addPolicyRoutes } from "./policy-routes";
import { addPoolRoutes } from "./pool-routes";
import { durations, switches } from "./settings";

export type { ClusterHandle } from "./cluster-handle";
export type { PolicyHandle, PoolHandle } from "./handles";

/** Clusters, libraries, cluster policies and instance pools. */
export const compute = {
  switches,
  durations,
  start(kernel: Kernel) {
    addClusterRoutes(kernel);
    addLibraryRoutes(kernel);
    addPolicyRoutes(kernel);
    addPoolRoutes(kernel);
    return { workspaceHandles: computeHandles };
  },
} satisfies Service;
