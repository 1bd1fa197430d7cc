// The work on a cluster that outlives a deploy. A deploy that fails leaves it in state. One that is killed stores nothing,
// so the next finds its changes already in the cluster, and works out from that what is left.
import takeWhile from "lodash/takeWhile";
import { BUSY_STATES, isStopped } from "../../api/compute/clusters";
import { failureOf, reasonOf } from "./cluster-states";
import type { ClusterUpdate } from "./cluster-write";
import { isUnsettled } from "./library-states";

/** The cluster was meant to come up, and has not been seen to. */
export const START = "start";
/** `stopAfterCreate` is still to be honoured. */
export const STOP = "stop";
/** Nobody has seen how the wait ended. */
export const AWAIT_START = "wait for the start";
export const AWAIT_LIBRARIES = "wait for the libraries";
/** The cluster has failed, perhaps in the restart of a deploy that was killed. */
const CHECK_RESTART = "check the last restart";

/** Adds the tasks that a killed deploy may have left. It makes no call, as a failure before it would lose them. */
export function noteUnfinished({ args, alreadyLive, edits, live, tasks }: ClusterUpdate): void {
  if (args.noWait || tasks.has(START) || tasks.has(AWAIT_START)) return;
  const { details, statuses } = live.raw;
  // Under any other policy a deploy never restarts the cluster, so a restart is someone else's.
  const mayRestart = (args.restartPolicy ?? "allow") === "allow";
  const hasChanged = mayRestart && alreadyLive.some(({ effect, spared = effect }) => spared === "restart");

  if (isStopped(details)) {
    // No read shows `restartOn`, so it is never found to be live.
    const wasAsked = mayRestart && edits.some(({ path, effect }) => path[0] === "restartOn" && effect === "restart");
    if ((hasChanged || wasAsked) && failureOf(details)) tasks.add(CHECK_RESTART);
  } else if (hasChanged && details.state === "RESTARTING") {
    tasks.add(AWAIT_START);
  } else if (alreadyLive.some(({ path }) => path[0] !== "isPinned")) {
    if (BUSY_STATES.includes(details.state) || statuses.some(isUnsettled)) tasks.add(AWAIT_LIBRARIES);
  }
}

/** Reports a restart that failed with nobody watching. A deploy with a new edit may hold the fix, so it goes on. */
export async function reportFailedRestart(step: ClusterUpdate, { willEdit }: { willEdit: boolean }): Promise<void> {
  const { live, tasks } = step;
  if (!tasks.has(CHECK_RESTART)) return;
  const failure = isStopped(live.raw.details) ? failureOf(live.raw.details) : undefined;
  const hasFailed = failure !== undefined && (await endedInRestart(step));
  tasks.delete(CHECK_RESTART);
  if (!hasFailed) return;
  tasks.add(START);
  if (!willEdit) throw failure;
  step.warn(`failed in its last restart (${reasonOf(live.raw.details)}), and is started after this edit.`);
}

/** Whether it has not run since a restart. One that was edited after it stopped was not brought down by that edit. */
async function endedInRestart({ api, id }: ClusterUpdate): Promise<boolean> {
  const events = await api.clusters.latestEvents(id, ["EDITED", "RESTARTING", "RUNNING", "TERMINATING"]);
  return events[0] !== "EDITED" && takeWhile(events, (type) => type !== "RUNNING").includes("RESTARTING");
}
