// A deploy that is killed stores nothing. So the next one finds its changes already in the group, and must work out from
// Spot's own records whether the running instances have them too. A change can be live for other reasons, and a needless
// roll replaces production instances, so where those records leave it open the deploy warns instead.
import { isRunning, type Roll } from "../../api/spot/rolls";
import type { PlannedChange } from "../../diff";
import { ONLY_NEW } from "../../resources/spot/rules";
import { DUE, hasTurnedSince } from "./capacity";
import { lastSeenOf } from "./last-seen";
import { ROLL, awaitCompletion, startedRollOf, taskOf } from "./rolling";
import type { GroupUpdate } from "./scope";

/** Turns an announced roll whose update has already landed into the task that is left of it, if any. */
export async function takeUpRoll(step: GroupUpdate): Promise<void> {
  const { args, applied, alreadyLive, live, tasks } = step;
  // Once `roll` is removed no change rolls, but a roll that failed must still be stopped.
  const hasDroppedRoll = args.roll === undefined && applied?.roll !== undefined;
  const isRolled = ({ effect, reason }: PlannedChange): boolean =>
    effect === "roll" || (hasDroppedRoll && effect === "inPlace" && reason === ONLY_NEW);
  if (alreadyLive.some((change) => isRolled(change) && wasCutOff(step, change))) tasks.add(ROLL);
  // From here on the tasks stand for these changes, also if the update starts over.
  step.landed(alreadyLive.filter(({ effect }) => effect !== "none" && (effect !== "roll" || tasks.has(ROLL))));
  if (!tasks.has(ROLL)) return;

  const roll = rollSinceUpdate(step);
  if (!roll) {
    if (live.raw.latestRoll?.status !== "failed" && (await areInstancesNew(step))) tasks.delete(ROLL);
    return;
  }
  const earlier = startedRollOf(step);
  if (earlier !== undefined) tasks.delete(taskOf(earlier));
  tasks.delete(ROLL);
  tasks.add(taskOf(roll));
  // Spot skips a scheduled task that falls in a roll, and no deploy was there to make up for it.
  if (hasTurnedSince(step, timeOf(roll.createdAt) || step.api.now())) tasks.add(DUE);
}

/** Whether a change that is already live looks like the write of a killed deploy, whose roll is to be seen through. */
function wasCutOff(step: GroupUpdate, { kind, path: [, block, field = ""] }: PlannedChange): boolean {
  const seen = lastSeenOf(step);
  const { updatedAt, latestRoll: roll } = step.live.raw;
  if (seen.updatedAt !== undefined && seen.updatedAt === updatedAt) return false;

  if (kind === "drifted") {
    // Drift that no roll took to the instances needs none to undo it.
    if (!roll) return false;
    if (roll.id !== seen.rollId) return roll.status === "failed" || isRunning(roll);
    return timeOf(roll.createdAt) >= timeOf(seen.updatedAt);
  }
  // The group may always have had a value that is declared for the first time.
  const wasUnset = block === "launchSpecification" && seen.launchFields?.includes(field) === false;
  if (kind === "added" && !wasUnset) return false;
  if (roll?.status !== "finished" || rollSinceUpdate(step)) return true;
  // A roll that nobody saw may be the killed deploy's own, with an edit by hand after it.
  return [seen.rollId, startedRollOf(step)?.id].includes(roll.id) || timeOf(roll.createdAt) < timeOf(seen.updatedAt);
}

/**
 * Any other change that is already live may be an edit by hand. So no roll is started or stopped for it: one that runs is
 * followed, and one that failed or is missing is reported.
 */
export async function reportUnrolled(step: GroupUpdate): Promise<void> {
  const unrolled = step.alreadyLive.filter(({ effect, spared = effect }) => spared === "roll");
  if (unrolled.length === 0) return;
  const { latestRoll } = step.live.raw;
  const failed = latestRoll?.status === "failed" ? latestRoll : undefined;
  const roll = failed ?? rollSinceUpdate(step);
  if (roll?.status === "finished") return;
  if (roll && (isRunning(roll) || (failed && failed.id !== lastSeenOf(step).rollId))) {
    await awaitCompletion(step, roll);
    return;
  }
  if (failed?.kind === "roll")
    step.warn(`cannot scale down until its failed roll ${failed.id} is stopped. Stop it in Spot.`);
  if (!(await areInstancesNew(step))) {
    step.warn(
      `already had ${step.fields(unrolled)} as declared, and is not rolled. As no roll has finished since its last ` +
        "update, running instances may keep an old value. To replace them, start a roll in Spot.",
    );
  }
}

/** The latest roll, if it began after the group's last update. Spot takes no update during a roll, so one that runs did. */
function rollSinceUpdate({ live }: GroupUpdate): Roll | undefined {
  const { latestRoll: roll, updatedAt } = live.raw;
  return roll && (isRunning(roll) || timeOf(roll.createdAt) >= timeOf(updatedAt)) ? roll : undefined;
}

function areInstancesNew({ api, id, live }: GroupUpdate): Promise<boolean> {
  return api.groups.areAllLaunchedAfter(id, timeOf(live.raw.updatedAt));
}

/** If Spot gives no time, this is `NaN`, which is neither earlier nor later than any other. */
function timeOf(text: string | null | undefined): number {
  return Date.parse(text ?? "");
}
