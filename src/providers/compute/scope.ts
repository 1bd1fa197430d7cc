import { type Clusters, clustersOf } from "../../api/compute/clusters";
import { type Libraries, librariesOf } from "../../api/compute/libraries";
import { type Policies, policiesOf } from "../../api/compute/policies";
import type { Scope } from "../handler";
import { inWorkspace } from "../scopes";

export interface ComputeApi {
  readonly clusters: Clusters;
  readonly libraries: Libraries;
  readonly policies: Policies;
}

export const computeScope: Scope<ComputeApi> = inWorkspace((http) => ({
  clusters: clustersOf(http),
  libraries: librariesOf(http),
  policies: policiesOf(http),
}));
