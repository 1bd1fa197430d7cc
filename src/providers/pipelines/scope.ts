import { type Policies, policiesOf } from "../../api/compute/policies";
import { Pipelines } from "../../api/pipelines/pipelines";
import type { Scope } from "../handler";
import { inWorkspace } from "../scopes";

export interface PipelinesApi {
  readonly pipelines: Pipelines;
  readonly policies: Policies;
}

export const pipelinesScope: Scope<PipelinesApi> = inWorkspace((http) => ({
  pipelines: new Pipelines(http),
  policies: policiesOf(http),
}));
