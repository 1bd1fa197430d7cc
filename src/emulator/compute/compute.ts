import { perWorkspace } from "../kernel/workspace";
import { Clusters } from "./clusters";
import { SpecSources } from "./spec-sources";

/** Everything that the compute service keeps for one workspace. */
export class Compute extends SpecSources {
  readonly clusters = new Clusters(this);
}

export const computeOf = perWorkspace((workspace) => new Compute(workspace));
