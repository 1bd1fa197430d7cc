// The work on a cluster that outlives a deploy. A deploy that fails leaves it in state. One that is killed stores nothing,
// so the next finds its changes already in the cluster, and works out from that what is left.
import { dropWhile, takeWhile } from "lodash";
import { BUSY_STATES, isStopped } from "../../api/compute/clusters";
import { AWAIT_START, START } from "../starting";
import { failureOf, reasonOf } from "./cluster-states";
import type { ClusterUpdate } from "./cluster-write";
import { isUnsettled } from "./library-states";

export const AWAIT_LIBRARIES = "wait for the libraries";
/** The cluster is restarting or has failed, perhaps for the edit of a deploy that was killed. */
const CHECK_RESTART = "check the last restart";

/** Adds the tasks that a killed deploy may have left. It makes no call, as a failure before it would lose them. */
export function noteUnfinished({ args, alreadyLive, live, tasks }: ClusterUpdate): void {
  if (args.noWait || tasks.has(START) || tasks.has(AWAIT_START)) return;
  const { details, statuses } = live.raw;
  // Under any other policy a deploy never restarts the cluster, so a restart is someone else's.
  const mayRestart = (args.restartPolicy ?? "allow") === "allow";
  const hasChanged = mayRestart && alreadyLive.some(({ effect, spared = effect }) => spared === "restart");

  const isFailed = isStopped(details) && failureOf(details) !== undefined;
  if (hasChanged && (isFailed || details.state === "RESTARTING")) tasks.add(CHECK_RESTART);
  if (!isStopped(details) && alreadyLive.some(({ path }) => path[0] !== "isPinned")) {
    if (BUSY_STATES.includes(details.state) || statuses.some(isUnsettled)) tasks.add(AWAIT_LIBRARIES);
  }
}

/** Reports a restart that failed with nobody watching. A deploy with a new edit may hold the fix, so it goes on. */
export async function reportFailedRestart(step: ClusterUpdate, { willEdit }: { willEdit: boolean }): Promise<void> {
  const { alreadyLive, edits, live, tasks } = step;
  const { details } = live.raw;
  const failure = isStopped(details) ? failureOf(details) : undefined;
  const isRestarting = details.state === "RESTARTING";
  const isOurs = tasks.has(CHECK_RESTART) && (failure !== undefined || isRestarting) && (await restartedForEdit(step));
  tasks.delete(CHECK_RESTART);
  if (isOurs && isRestarting) tasks.add(AWAIT_START);
  if (!failure || tasks.has(START) || tasks.has(AWAIT_START)) return;

  if (isOurs && !willEdit) {
    tasks.add(START);
    throw failure;
  }
  if (isOurs && alreadyLive.some(({ effect }) => effect === "restart")) {
    // Preview announced the very restart that failed, so a start does no more than finish it.
    tasks.add(START);
    step.warn(`failed in its last restart (${reasonOf(details)}), and is started after this edit.`);
  } else if (isOurs || edits.some(({ path, effect }) => path[0] === "restartOn" && effect === "restart")) {
    // Nothing tells a restart for `restartOn` from one by hand.
    step.warn(`stopped with a failure (${reasonOf(details)}), and stays stopped. Start it if it should run.`);
  }
}

/** Whether an edit restarted it, and it has neither run nor been edited since. A restart by hand has no edit beside it. */
async function restartedForEdit({ api, id }: ClusterUpdate): Promise<boolean> {
  const restart = ["EDITED", "RESTARTING"];
  const events = await api.clusters.latestEvents(id, [...restart, "RUNNING", "TERMINATING"]);
  const beforeStop = dropWhile(events, (type) => type === "TERMINATING");
  const latest = takeWhile(beforeStop, (type) => restart.includes(type));
  return restart.every((type) => latest.includes(type));
}
