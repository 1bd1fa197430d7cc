import _ from "lodash";
import { computeOf } from "../compute/compute";
import { unlessEmpty, type Wire } from "../kernel/wire";
import type { Pipeline, Pipelines } from "./pipelines";

export function identityOf({ runAs, creator }: Pipeline): string {
  return runAs?.user_name ?? runAs?.service_principal_name ?? runAs?.group_name ?? creator;
}

/** A pipeline in a list. */
export function summary(pipeline: Pipeline): Wire {
  const { id, spec, runs, creator, isDeleted } = pipeline;
  return {
    pipeline_id: id,
    name: spec.name,
    state: isDeleted ? "DELETED" : runs.state,
    creator_user_name: creator,
    run_as_user_name: identityOf(pipeline),
    latest_updates: unlessEmpty(runs.latest()),
  };
}

export function details({ switches, workspace }: Pipelines, pipeline: Pipeline): Wire {
  const { spec, runs, runAs, parameters, lastModified } = pipeline;
  const clusters = spec.clusters?.map((cluster) => computeOf(workspace).withoutPasswords(cluster));
  return {
    ...summary(pipeline),
    spec: _.omitBy({ ...spec, clusters }, (value) => _.isObject(value) && _.isEmpty(value)),
    cause: runs.cause,
    run_as: switches.pipelineRunAsHidden ? undefined : runAs,
    parameters: unlessEmpty(parameters),
    last_modified: lastModified,
    effective_publishing_mode: spec.schema === undefined ? "LEGACY_PUBLISHING_MODE" : "DEFAULT_PUBLISHING_MODE",
  };
}
