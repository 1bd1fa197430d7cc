import { ComputeEnvironment } from "./environment";
import { Policies } from "./policies";
import { Pools } from "./pools";

/** All that a cluster's specification draws on. */
export class SpecSources extends ComputeEnvironment {
  readonly policies = new Policies(this);
  readonly pools = new Pools(this);
}
