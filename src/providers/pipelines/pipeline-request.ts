import type { Policies } from "../../api/compute/policies";
import { compact, type JsonObject } from "../../diff";
import { listed, toWire } from "../../resources/core";
import { labelOf } from "../../resources/pipelines/clusters";
import { libraryKey, mixesGlobs } from "../../resources/pipelines/libraries";
import { type PipelineSettings, pipelineSettings, SENT_DEFAULTS } from "../../resources/pipelines/settings";
import { governed, UNGOVERNED } from "../compute/policy-paths";
import { specToSend } from "../compute/spec-request";
import { Refusal } from "../lifecycle/failure";

export interface PipelineSides {
  /** The live settings with the edits made. */
  readonly target: PipelineSettings;
  readonly live: PipelineSettings;
  readonly declared: PipelineSettings;
}

/**
 * The settings to write, as the API spells them. An edit replaces them all, so they carry whatever others added, known to
 * this library or not. Only what the service derived, or would refuse beside a declared value, is left out.
 */
export async function settingsToSend(policies: Policies, sides: PipelineSides): Promise<JsonObject> {
  const { target, declared } = sides;
  refuseToMixGlobs(sides);
  const settings = {
    ...SENT_DEFAULTS,
    ...target,
    // Of these two, the declared one wins over one that someone else set.
    ...(declared.schema !== undefined && target.schema !== undefined && { target: undefined }),
    ...(declared.target !== undefined && target.target !== undefined && { schema: undefined }),
    eventLog: eventLogToSend(sides),
    clusters: await clustersToSend(policies, sides),
  };
  return toWire(pipelineSettings, compact(settings as JsonObject));
}

/** Dropping someone else's code would take its tables out of the pipeline, so only the user may decide that. */
function refuseToMixGlobs({ target: { libraries = [] }, declared }: PipelineSides): void {
  if (!mixesGlobs(libraries)) return;
  const keysOf = (list: readonly object[] = []): string[] => list.map((library) => libraryKey(library as JsonObject));
  const ours = new Set(keysOf(declared.libraries));
  const theirs = keysOf(libraries).filter((key) => !ours.has(key));
  throw new Refusal(
    `was not changed, as a glob cannot go with a notebook or a file, and it has libraries that the program does not ` +
      `declare (${listed(theirs)}). Remove those in the workspace, or declare libraries of their kind.`,
  );
}

/** The service fills in the pipeline's catalog and schema, and must do so again when those change. */
function eventLogToSend({ target, live, declared }: PipelineSides): PipelineSettings["eventLog"] {
  const homeOf = (settings: PipelineSettings, field: "catalog" | "schema"): string | undefined =>
    (field === "catalog" ? settings.catalog : (settings.schema ?? settings.target))?.toLowerCase();
  const eventLog = target.eventLog && { ...target.eventLog };
  for (const field of ["catalog", "schema"] as const) {
    if (!eventLog || declared.eventLog?.[field] !== undefined) continue;
    const before = homeOf(live, field);
    if (eventLog[field]?.toLowerCase() === before && homeOf(target, field) !== before) eventLog[field] = undefined;
  }
  return eventLog;
}

async function clustersToSend(policies: Policies, sides: PipelineSides): Promise<JsonObject[] | undefined> {
  const clustersOf = ({ clusters = [] }: PipelineSettings): JsonObject[] => clusters as JsonObject[];
  // Serverless compute takes no clusters, whoever added them.
  if (!sides.target.clusters || (sides.declared.serverless && sides.target.serverless)) return undefined;
  const preparing = clustersOf(sides.target).map(async (target) => {
    const label = labelOf(target);
    const find = (side: PipelineSettings): JsonObject | undefined =>
      clustersOf(side).find((other) => labelOf(other) === label);
    const [live, declared = {}] = [find(sides.live), find(sides.declared)];
    const policy = live ? await governed(policies, live, target) : UNGOVERNED;
    return specToSend({ target, live: live ?? {}, declared, ...policy, owner: `cluster "${label}"` });
  });
  return Promise.all(preparing);
}
