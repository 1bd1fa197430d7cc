export { Cluster, type ClusterArgs } from "./cluster";
export { ClusterPolicy, type ClusterPolicyArgs } from "./cluster-policy";
export { InstancePool, type InstancePoolArgs } from "./instance-pool";
export { Library, type LibraryArgs } from "./library";
export type { LibrarySpec } from "./library-spec";
export type { PolicyDefinition } from "./policy-definition";
