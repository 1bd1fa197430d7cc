import { isUp } from "../../api/compute/clusters";
import type { LibraryStatus } from "../../api/compute/libraries";
import type { JsonObject } from "../../diff";
import { claimOnLibraries } from "../../resources/compute/library-claims";
import { libraryKey } from "../../resources/compute/library-spec";
import { listed } from "../../resources/core";
import type { Step } from "../handler";
import type { ComputeApi } from "./scope";

type LibraryStep = Pick<Step<unknown, ComputeApi>, "api" | "wait" | "warn">;

const UNSETTLED = ["PENDING", "RESOLVING", "INSTALLING"];
const POLLS_BETWEEN_STATES = 10;

/** A library's fields are spelt alike in arguments and on the wire. */
export function keyOfStatus({ library }: LibraryStatus): string {
  return libraryKey(library as JsonObject);
}

/** The service has given up on a library, so there is nothing more to wait for. */
export class InstallFailure extends Error {}

export function isUnsettled({ status }: LibraryStatus): boolean {
  return UNSETTLED.includes(status);
}

export function isLeaving({ status }: LibraryStatus): boolean {
  return status === "UNINSTALL_ON_RESTART";
}

/** A second version of a loaded package is reported as failed, though the next restart installs it. */
function awaitsRestart({ status, messages }: LibraryStatus): boolean {
  return status === "FAILED" && messages.some((message) => message.includes("has been installed already"));
}

export function hasFailed(status: LibraryStatus): boolean {
  return status.status === "FAILED" && !awaitsRestart(status);
}

/** Installs libraries. Installing one that is listed does nothing, so a failed one is taken off the list first. */
export async function install(
  step: LibraryStep,
  clusterId: string,
  libraries: readonly object[],
  statuses: readonly LibraryStatus[],
): Promise<void> {
  const keys = new Set(claimOnLibraries(clusterId, libraries).items);
  const failed = statuses.filter((status) => hasFailed(status) && keys.has(keyOfStatus(status)));
  await step.api.libraries.send(
    "uninstall",
    clusterId,
    failed.map(({ library }) => library),
  );
  await step.api.libraries.send("install", clusterId, libraries);

  // The install may not take back an uninstall, and there may be no wait to see that.
  const isOurs = (status: LibraryStatus): boolean => keys.has(keyOfStatus(status));
  if (!statuses.filter(isOurs).some(isLeaving)) return;
  const listing = await step.api.libraries.cache.fresh(clusterId);
  warnOfLeaving(step, listing?.library_statuses.filter(isOurs) ?? []);
}

function warnOfLeaving(step: LibraryStep, statuses: readonly LibraryStatus[]): void {
  const leaving = statuses.filter(isLeaving).map(keyOfStatus);
  if (leaving.length > 0)
    step.warn(`has ${listed(leaving)} marked for removal. After the cluster's next restart, deploy with --refresh.`);
}

/**
 * Waits until these libraries have settled on a cluster that is up. Throws with the service's reason if one fails.
 * It gives the statuses of all the cluster's libraries, if it read them.
 */
export async function awaitLibraries(
  step: LibraryStep,
  clusterId: string,
  libraries: readonly object[],
): Promise<LibraryStatus[] | undefined> {
  const keys = new Set(claimOnLibraries(clusterId, libraries).items);
  if (keys.size === 0) return undefined;
  const isOurs = (status: LibraryStatus): boolean => keys.has(keyOfStatus(status));
  let polls = 0;
  const hasStopped = async (): Promise<boolean> =>
    ++polls % POLLS_BETWEEN_STATES === 0 && !isUp(await step.api.clusters.cache.poll(clusterId));
  const all = await step.wait<LibraryStatus[]>(
    async () => {
      const listing = await step.api.libraries.cache.poll(clusterId);
      const current = listing?.library_statuses ?? [];
      const unsettled = current.filter(isOurs).filter(isUnsettled);
      // On a cluster that has stopped meanwhile, a library stays pending until the next start.
      if (unsettled[0] === undefined || (await hasStopped())) return { done: current };
      return { status: `${unsettled[0].status}: ${unsettled.length} of ${keys.size} libraries to go` };
    },
    { isPaced: true },
  );

  const statuses = all.filter(isOurs);
  const names = (found: readonly LibraryStatus[]): string => listed(found.map(keyOfStatus));
  const explained = (status: LibraryStatus): string =>
    `${keyOfStatus(status)}: ${status.messages.join(" ") || "no reason given"}`;
  for (const skipped of statuses.filter(({ status }) => status === "SKIPPED")) step.warn(`skips ${explained(skipped)}`);
  const waiting = statuses.filter(awaitsRestart);
  if (waiting.length > 0)
    step.warn(`gets ${names(waiting)} at the cluster's next restart, as another version is loaded.`);
  warnOfLeaving(step, statuses);
  const failed = statuses.filter(hasFailed);
  if (failed.length > 0) throw new InstallFailure(`Could not install ${failed.map(explained).join("; ")}`);
  return all;
}
