import { difference } from "lodash";
import { type ClusterDetails, isClusterGone, isStopped, isUp, isWrongState } from "../../api/compute/clusters";
import type { LibraryStatus } from "../../api/compute/libraries";
import { unlessMissing } from "../../api/missing";
import { compact, type Edit, type JsonObject } from "../../diff";
import { type ClusterDeclaration, clusterDefinition } from "../../resources/compute/cluster";
import { claimOnLibraries } from "../../resources/compute/library-claims";
import { libraryKey } from "../../resources/compute/library-spec";
import { type Handler, Stale } from "../handler";
import {
  chosenOfCluster,
  type ClusterStep,
  librariesIn,
  outputsOf,
  type RawCluster,
  readCluster,
  specOf,
} from "./cluster-read";
import { AWAIT_START, START, STOP } from "../starting";
import { failureOf, settle, staleIfWrongState } from "./cluster-states";
import { AWAIT_LIBRARIES, noteUnfinished, reportFailedRestart } from "./cluster-tasks";
import { chooseWrite, type ClusterUpdate, requestOf, sendWrite } from "./cluster-write";
import { awaitLibraries, hasFailed, install, InstallFailure, keyOfStatus } from "./library-states";
import { UNGOVERNED } from "./policy-paths";
import { type ComputeApi, computeScope } from "./scope";
import { specToSend } from "./spec-request";

export const cluster: Handler<ClusterDeclaration, ComputeApi, RawCluster> = {
  definition: clusterDefinition,
  scope: computeScope,
  read: readCluster,
  chosen: chosenOfCluster,

  find: ({ api, args }, options) =>
    api.clusters.cache.find((other) => (other.cluster_name ?? "") === args.clusterName, options),

  listing: {
    // Libraries, the pin and the last edit each take a call of their own.
    isFull: false,
    list: async ({ clusters }) =>
      (await clusters.cache.all()).map((summary) => ({
        id: summary.cluster_id,
        name: summary.cluster_name ?? "",
        summary,
      })),
  },

  async create(step) {
    const { api, args, declared } = step;
    const spec = specToSend({ target: declared, live: {}, declared, ...UNGOVERNED });
    const id = await step.once(() => api.clusters.create(requestOf(spec)));
    api.clusters.cache.expect(id);
    api.libraries.cache.expect(id);
    if (!args.noWait) step.tasks.add(AWAIT_START);
    if (args.stopAfterCreate) step.tasks.add(STOP);
    step.made(id, { state: "PENDING", defaultTags: {} });

    if (args.isPinned) await api.clusters.send("pin", id);
    await install(step, id, args.libraries ?? [], []);
    const { details } = await conclude(step, id, { isStarting: true, libraries: args.libraries ?? [] });
    return { id, outputs: details && outputsOf(details) };
  },

  async update(step) {
    const { api, id, live, tasks } = step;
    const { details, statuses } = live.raw;
    noteUnfinished(step);
    if (details.state === "TERMINATING") {
      await settle(step, id);
      throw new Stale(`The cluster ${id} keeps changing its state. Deploy again.`);
    }
    const { write, left } = await chooseWrite(step);
    await reportFailedRestart(step, { willEdit: write !== undefined });
    const libraries = editsOf(step, "libraries");
    const removed = libraries.flatMap(({ value, live: listed }) => (value === undefined ? [listed as object] : []));
    const added = libraries.flatMap(({ value }) => (value === undefined ? [] : [value as object]));

    // A removal must be marked before the restart to take effect in it, and a new version must come after the old has gone.
    await api.libraries.send("uninstall", id, removed);
    if (write) await sendWrite(step, write);
    if (write?.restarts && !step.args.noWait) tasks.add(AWAIT_START);
    step.landed(editsOf(step, "restartOn"));
    await install(step, id, added, write?.restarts ? [] : statuses);
    for (const { value } of editsOf(step, "isPinned")) await api.clusters.send(value ? "pin" : "unpin", id);
    if (tasks.has(AWAIT_START) && isStopped(details) && failureOf(details)) tasks.add(START);
    if (tasks.has(START) && isStopped(details)) await api.clusters.send("start", id).catch(staleIfWrongState);

    const isStarting = write?.restarts === true || tasks.has(START);
    const shared = removalsOfShared(step);
    const settled = [...left, ...shared.values()];
    if (shared.size > 0) step.warn(`keeps ${[...shared.keys()].join(", ")}, which the workspace puts on all clusters.`);
    const failed = statuses.filter(hasFailed).map(keyOfStatus);
    const loaded = difference(claimOnLibraries(id, removed).items, failed, [...shared.keys()]);
    if (loaded.length > 0 && !isStarting && !isStopped(details)) {
      step.warn(`keeps ${loaded.join(", ")} loaded until its next restart.`);
    }
    if (added.length > 0 && !isStarting && isStopped(details)) {
      step.tell(`is stopped, and gets ${claimOnLibraries(id, added).items.join(", ")} at its next start.`);
    }
    const awaitsAll = isStarting || tasks.has(AWAIT_START) || tasks.has(AWAIT_LIBRARIES);
    const isAtRest = !write && !awaitsAll && !tasks.has(STOP) && (added.length === 0 || isStopped(details));
    if (isAtRest) return { settled };
    const seen = await conclude(step, id, {
      isStarting: isStarting || tasks.has(AWAIT_START),
      libraries: awaitsAll ? (step.args.libraries ?? []) : added,
    });
    return { outputs: seen.details && outputsOf(seen.details), value: valueAfter(step, seen), settled };
  },

  delete: (step, id) =>
    step.wait(async () => {
      try {
        await unlessMissing(isClusterGone, step.api.clusters.remove(id));
        return { done: undefined };
      } catch (error) {
        if (isWrongState(error)) return { status: error.detail };
        throw error;
      }
    }),
};

function editsOf({ edits }: ClusterUpdate, field: keyof ClusterDeclaration): Edit[] {
  return edits.filter(({ path }) => path[0] === field);
}

/** The removals of libraries that are set for all clusters, by key. Reads go on listing those after an uninstall. */
function removalsOfShared(step: ClusterUpdate): Map<string, Edit> {
  const shared = step.live.raw.statuses.filter((status) => status.is_library_for_all_clusters).map(keyOfStatus);
  const removals = editsOf(step, "libraries").filter(({ value }) => value === undefined);
  return new Map(
    removals.map((edit) => [libraryKey(edit.live ?? null), edit] as const).filter(([key]) => shared.includes(key)),
  );
}

/** What the last polls showed. */
interface Seen {
  readonly details?: ClusterDetails;
  readonly statuses?: readonly LibraryStatus[];
}

/** The cluster after an update, if the polls showed all that it changed. That saves reading it back. */
function valueAfter(step: ClusterUpdate, { details, statuses }: Seen): JsonObject | undefined {
  const isUnseen = editsOf(step, "isPinned").length > 0 || (!statuses && editsOf(step, "libraries").length > 0);
  if (!details || isUnseen) return undefined;
  const { isPinned, libraries } = step.live.value;
  return compact({
    ...specOf(details, step.declared),
    isPinned,
    libraries: statuses ? librariesIn(step, step.id, statuses) : libraries,
  });
}

/** Sees the writes through: the cluster up, its libraries in, and stopped again if it was only just made. */
async function conclude(
  step: ClusterStep,
  id: string,
  { isStarting, libraries }: { isStarting: boolean; libraries: readonly object[] },
): Promise<Seen> {
  const { api, args, tasks } = step;
  const poll = async (): Promise<ClusterDetails | undefined> =>
    args.noWait ? api.clusters.cache.fresh(id) : settle(step, id);

  if (!args.noWait) tasks.add(isStarting ? AWAIT_START : AWAIT_LIBRARIES);
  let details = await poll();
  tasks.delete(AWAIT_START);
  tasks.delete(AWAIT_LIBRARIES);
  const failure = details && isStarting && !args.noWait ? failureOf(details) : undefined;
  if (failure) {
    tasks.add(START);
    throw failure;
  }
  tasks.delete(START);
  let statuses: Seen["statuses"];
  if (isUp(details) && !args.noWait) {
    statuses = await awaitLibraries(step, id, libraries).catch((error: unknown) => {
      if (!(error instanceof InstallFailure)) tasks.add(AWAIT_LIBRARIES);
      throw error;
    });
  }

  if (tasks.has(STOP) && args.stopAfterCreate) {
    await api.clusters.send("delete", id);
    details = await poll();
  }
  tasks.delete(STOP);
  return { details, statuses };
}
