import { omit } from "lodash";
import { hasChosenIdentity } from "../../../providers/pipelines/pipeline-read";
import type { PipelineDetails } from "../../../api/pipelines/pipelines";
import { type JsonObject, member } from "../../../diff";
import { governed } from "../../../providers/compute/policy-paths";
import { specLessDerived } from "../../../providers/compute/spec-request";
import type { PipelinesApi } from "../../../providers/pipelines/scope";
import { exported } from "../exported-type";

export const pipelines = exported<PipelinesApi, PipelineDetails>({
  type: "Pipeline",

  objectionToLive({ raw }) {
    const { deployment, pipeline_type: type } = raw.spec as JsonObject;
    if (member(deployment, "kind")) return "is deployed by a bundle.";
    return type === "DBSQL" ? "is what Databricks made for a materialized view or a streaming table." : undefined;
  },

  async chosen({ value, raw }, { policies }) {
    const clusters = ((value.clusters ?? []) as JsonObject[]).map(async (spec) =>
      specLessDerived({ target: spec, live: spec, declared: {}, ...(await governed(policies.asLastRead, spec, spec)) }),
    );
    const isOwnStorage = value.storage === `dbfs:/pipelines/${raw.pipeline_id}`;
    const filledIn = [...(isOwnStorage ? ["storage"] : []), ...(hasChosenIdentity(raw) ? [] : ["runAs"])];
    return { ...omit(value, filledIn), clusters: await Promise.all(clusters) };
  },
});
