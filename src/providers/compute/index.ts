import { type ResourceType, resourceType } from "../lifecycle/provider";
import { cluster } from "./cluster";
import { clusterPolicy } from "./cluster-policy";
import { instancePool } from "./instance-pool";
import { library } from "./library";

export const compute: readonly ResourceType[] = [
  resourceType(cluster),
  resourceType(clusterPolicy),
  resourceType(instancePool),
  resourceType(library),
];
