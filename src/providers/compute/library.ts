import { isClusterGone, isStopped, isUp } from "../../api/compute/clusters";
import type { LibraryStatus } from "../../api/compute/libraries";
import { unlessMissing } from "../../api/missing";
import { digest } from "../../diff";
import { type LibraryDeclaration, libraryDefinition } from "../../resources/compute/library";
import { libraryIn } from "../../resources/compute/library-claims";
import { libraryKey } from "../../resources/compute/library-spec";
import type { Handler, Step } from "../handler";
import { settle } from "./cluster-states";
import { awaitLibraries, hasFailed, install, isLeaving, keyOfStatus } from "./library-states";
import { type ComputeApi, computeScope } from "./scope";

type LibraryStep = Step<LibraryDeclaration, ComputeApi>;

/** The library is listed, but has failed. */
const INSTALL = "install";

export const library: Handler<LibraryDeclaration, ComputeApi, LibraryStatus> = {
  definition: libraryDefinition,
  scope: computeScope,

  async read(step) {
    const status = await statusOf(step);
    if (!status || isLeaving(status)) return undefined;
    if (hasFailed(status)) step.tasks.add(INSTALL);
    else step.tasks.delete(INSTALL);
    return { value: step.declared, raw: status };
  },

  async create(step) {
    const spec = libraryIn(step.args);
    // A library's name may be a secret, and an id is never encrypted.
    const id = `${step.args.clusterId}/${digest(libraryKey(spec))}`;
    const status = await statusOf(step);
    if (!status || isLeaving(status)) step.making(id);
    await put(step, status);
    step.made(id);
    await awaitCompletion(step);
    return { id };
  },

  async update(step) {
    await put(step, step.live.raw);
    await awaitCompletion(step);
    step.tasks.delete(INSTALL);
    return {};
  },

  async delete(step) {
    const { api, args } = step;
    const status = await statusOf(step);
    if (!status || isLeaving(status)) return;
    await unlessMissing(isClusterGone, api.libraries.send("uninstall", args.clusterId, [status.library]));
    if (status.status === "INSTALLED" || status.status === "RESTORED")
      step.tell("stays loaded until the cluster's next restart.");
  },
};

async function statusOf(step: LibraryStep): Promise<LibraryStatus | undefined> {
  const key = libraryKey(libraryIn(step.args));
  const listing = await step.api.libraries.cache.read(step.args.clusterId, step);
  return listing?.library_statuses.find((status) => keyOfStatus(status) === key);
}

async function put(step: LibraryStep, status: LibraryStatus | undefined): Promise<void> {
  if (status && !isLeaving(status) && !hasFailed(status)) return;
  await install(step, step.args.clusterId, [libraryIn(step.args)], status ? [status] : []);
}

async function awaitCompletion(step: LibraryStep): Promise<void> {
  const { clusterId } = step.args;
  const now = await step.api.clusters.cache.fresh(clusterId);
  const cluster = now && (isUp(now) || isStopped(now)) ? now : await settle(step, clusterId);
  if (isUp(cluster)) await awaitLibraries(step, clusterId, [libraryIn(step.args)]);
  else step.tell("is installed at the cluster's next start.");
}
