import { type ClusterDetails, isStopped } from "../../api/compute/clusters";
import type { LibraryStatus } from "../../api/compute/libraries";
import type { UsablePolicies } from "../../api/compute/policies";
import { compact, isObject, type JsonObject, member, type Value } from "../../diff";
import { type ClusterDeclaration, clusterDefinition } from "../../resources/compute/cluster";
import { anyZoneIfAuto } from "../../resources/compute/cluster-spec-rules";
import { claimOnLibraries } from "../../resources/compute/library-claims";
import { fromWire } from "../../resources/core";
import type { Live, Step } from "../handler";
import { hasFailed, isLeaving, keyOfStatus } from "./library-states";
import { governed } from "./policy-paths";
import type { ComputeApi } from "./scope";
import { specAsChosen } from "./spec-chosen";
import { asSent } from "./spec-read";

export type ClusterStep = Step<ClusterDeclaration, ComputeApi>;

export interface RawCluster {
  readonly details: ClusterDetails;
  readonly statuses: readonly LibraryStatus[];
}

export async function readCluster(step: ClusterStep, id: string): Promise<Live<RawCluster> | undefined> {
  const { clusters, libraries } = step.api;
  const [details, listing, isPinned] = await Promise.all([
    clusters.cache.read(id, step),
    step.concerns("libraries") ? libraries.cache.read(id, step) : undefined,
    step.concerns("isPinned") ? clusters.isPinned(id, step) : undefined,
  ]);
  if (!details) return undefined;

  const statuses = listing?.library_statuses ?? [];
  return {
    value: compact({
      ...(await withZoneAsAsked(step, details)),
      isPinned,
      libraries: librariesIn(step, id, statuses),
    }),
    raw: { details, statuses },
    outputs: outputsOf(details),
    isIdle: isStopped(details),
  };
}

/** A failed library is missing while it is declared, and is there to be removed once it is not. */
export function librariesIn({ args }: ClusterStep, id: string, statuses: readonly LibraryStatus[]): JsonObject[] {
  const declared = new Set(claimOnLibraries(id, args.libraries ?? []).items);
  return statuses
    .filter((status) => !isLeaving(status) && !(hasFailed(status) && declared.has(keyOfStatus(status))))
    .map(({ library }) => library as JsonObject);
}

export async function chosenOfCluster(step: ClusterStep, live: Live<RawCluster>): Promise<JsonObject> {
  const { api } = step;
  const { value, raw } = live;
  // A read leaves out the libraries of a cluster that declares none. The workspace's list names only clusters that have some.
  const statuses = step.concerns("libraries")
    ? raw.statuses
    : ((await api.libraries.cache.asListed(raw.details.cluster_id))?.library_statuses ?? []);
  const policies = api.policies.asLastRead;
  // Only a single read shows the last edit, and no call is made for it here.
  const asked = raw.details.spec ? await lastAskedFor(api, raw.details) : undefined;
  const spec = specAsChosen({
    target: value,
    live: value,
    declared: {},
    asked,
    ...(await governed(policies, value, value)),
  });
  const own = await ownLibraries(policies, { value, raw: { ...raw, statuses } });
  return { ...spec, libraries: own.map(({ library }) => library as JsonObject) };
}

/** The libraries that are there for this cluster's sake: not those of its policy, or of every cluster. */
export async function ownLibraries(
  policies: UsablePolicies,
  { value, raw }: Live<RawCluster>,
): Promise<LibraryStatus[]> {
  const policy = typeof value.policyId === "string" ? await policies.usable(value.policyId) : undefined;
  const imposed = claimOnLibraries(raw.details.cluster_id, (policy?.libraries ?? []) as object[]).items;
  return raw.statuses.filter(
    (status) => !isLeaving(status) && !status.is_library_for_all_clusters && !imposed.includes(keyOfStatus(status)),
  );
}

/** The last create or edit, which lacks the service's defaults. No list shows it, and not every cluster has it whole. */
export async function lastAskedFor({ clusters }: ComputeApi, details: ClusterDetails): Promise<JsonObject | undefined> {
  const spec = details.spec ?? (await clusters.get(details.cluster_id))?.spec;
  if (!isObject(spec) || (spec.spark_version ?? spec.policy_id) === undefined) return undefined;
  return fromWire(clusterDefinition.schema, spec);
}

/**
 * Reads show the zone `auto` as it was sent, so a named zone in its place is someone's change. Were it the service's own
 * choice, putting it back would restart the cluster at every deploy, so the last edit is consulted first.
 */
async function withZoneAsAsked(step: ClusterStep, details: ClusterDetails): Promise<JsonObject> {
  const spec = specOf(details, step.declared);
  const cloud = spec.gcpAttributes ? "gcpAttributes" : "awsAttributes";
  const zoneIn = (value: unknown): Value => member(member(value as Value, cloud), "zoneId");
  const isAuto = (value: unknown): boolean => anyZoneIfAuto(zoneIn(value) ?? null);
  if (!isAuto(step.declared) || isAuto(spec)) return spec;
  const asked = (await lastAskedFor(step.api, details)) ?? step.applied;
  return isAuto(asked) ? { ...spec, [cloud]: { ...(spec[cloud] as JsonObject), zoneId: zoneIn(asked) } } : spec;
}

/** A cluster as arguments would spell it. */
export function specOf(details: ClusterDetails, declared: JsonObject): JsonObject {
  return asSent(fromWire(clusterDefinition.schema, details), declared, details.default_tags);
}

export function outputsOf(details: ClusterDetails): JsonObject {
  return { state: details.state, defaultTags: details.default_tags ?? {} };
}
