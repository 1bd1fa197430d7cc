import { type ClusterDetails, isStopped } from "../../api/compute/clusters";
import type { LibraryStatus } from "../../api/compute/libraries";
import { compact, type JsonObject } from "../../diff";
import { type ClusterDeclaration, clusterDefinition } from "../../resources/compute/cluster";
import { claimOnLibraries } from "../../resources/compute/library-claims";
import { fromWire } from "../../resources/core";
import type { Live, Step } from "../handler";
import { hasFailed, isLeaving, keyOfStatus } from "./library-states";
import type { ComputeApi } from "./scope";
import { asSent } from "./spec-read";

export type ClusterStep = Step<ClusterDeclaration, ComputeApi>;

export interface RawCluster {
  readonly details: ClusterDetails;
  readonly statuses: readonly LibraryStatus[];
}

export async function readCluster(step: ClusterStep, id: string): Promise<Live<RawCluster> | undefined> {
  const { clusters, libraries } = step.api;
  const [details, listing, isPinned] = await Promise.all([
    clusters.catalogue.read(id, step),
    step.concerns("libraries") ? libraries.catalogue.read(id, step) : undefined,
    step.concerns("isPinned") ? clusters.isPinned(id, step) : undefined,
  ]);
  if (!details) return undefined;

  // A failed library is missing while it is declared, and is there to be removed once it is not.
  const statuses = listing?.library_statuses ?? [];
  const declared = new Set(claimOnLibraries(id, step.args.libraries ?? []).items);
  const present = statuses.filter(
    (status) => !isLeaving(status) && !(hasFailed(status) && declared.has(keyOfStatus(status))),
  );
  return {
    value: compact({
      ...specOf(details, step.declared),
      isPinned,
      libraries: present.map(({ library }) => library as JsonObject),
    }),
    raw: { details, statuses },
    outputs: outputsOf(details),
    isIdle: isStopped(details),
  };
}

/** A cluster as arguments would spell it. */
export function specOf(details: ClusterDetails, declared: JsonObject): JsonObject {
  return asSent(fromWire(clusterDefinition.schema, details), declared, details.default_tags);
}

export function outputsOf(details: ClusterDetails): JsonObject {
  return { state: details.state, defaultTags: details.default_tags ?? {} };
}
