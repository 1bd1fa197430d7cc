import type { References } from "../core";
import type { ClusterPolicy } from "./cluster-policy";
import type { InstancePool } from "./instance-pool";
import { policyConflicts } from "./policy-conflicts";

/** The resources that a cluster specification takes in place of ids. */
export interface ClusterSpecReferences {
  /** The policy, in place of `policyId`. It brings its workspace. */
  policy?: ClusterPolicy;
  /** The workers' pool, in place of `instancePoolId`. It brings its workspace. */
  instancePool?: InstancePool;
  /** The driver's pool, in place of `driverInstancePoolId`. */
  driverInstancePool?: InstancePool;
}

export const CLUSTER_SPEC_REFERENCES: References = {
  policyId: { as: "policy", to: { ClusterPolicy: "id" }, conflicts: policyConflicts },
  instancePoolId: { as: "instancePool", to: { InstancePool: "id" } },
  driverInstancePoolId: { as: "driverInstancePool", to: { InstancePool: "id" } },
};
