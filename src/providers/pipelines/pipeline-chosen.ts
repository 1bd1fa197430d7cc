import { omit } from "lodash";
import type { PipelineDetails } from "../../api/pipelines/pipelines";
import type { JsonObject } from "../../diff";
import { governed } from "../compute/policy-paths";
import { specAsChosen } from "../compute/spec-chosen";
import type { Live } from "../handler";
import { hasChosenIdentity } from "./pipeline-read";
import type { PipelinesApi } from "./scope";

/** What people chose of a live pipeline. */
export async function chosenOfPipeline(
  { policies }: PipelinesApi,
  { value, raw }: Live<PipelineDetails>,
): Promise<JsonObject> {
  const clusters = ((value.clusters ?? []) as JsonObject[]).map(async (live) => {
    const spec = specAsChosen({
      target: live,
      live,
      declared: {},
      ...(await governed(policies.asLastRead, live, live)),
    });
    // The service picks a machine where none is asked for, and no read tells its choice from a person's.
    return omit(spec, "nodeTypeId");
  });
  return { ...value, clusters: await Promise.all(clusters), runAs: hasChosenIdentity(raw) ? value.runAs : undefined };
}
