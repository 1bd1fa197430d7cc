// A deploy that is killed stores nothing. So the next one finds its changes already in the group, and must work out from
// Spot's own records whether the running instances have them too.
import { isRunning, type Roll } from "../../api/spot/rolls";
import type { PlannedChange } from "../../diff";
import { ONLY_NEW } from "../../resources/spot/rules";
import { DUE, hasTurnedSince } from "./capacity";
import { ROLL, seeThrough, startedRollOf, taskOf } from "./rolling";
import type { GroupUpdate } from "./scope";

/** Turns an announced roll whose update has already landed into the task that is left of it, if any. */
export async function takeUpRoll(step: GroupUpdate): Promise<void> {
  const { args, applied, alreadyLive, tasks } = step;
  // Once `roll` is removed no change rolls, but a roll that failed must still be stopped.
  const hasDroppedRoll = args.roll === undefined && applied?.roll !== undefined;
  const isRolled = ({ effect, reason }: PlannedChange): boolean =>
    effect === "roll" || (hasDroppedRoll && effect === "inPlace" && reason === ONLY_NEW);
  if (alreadyLive.some(isRolled)) tasks.add(ROLL);
  // From here on the tasks stand for these changes, also if the update starts over.
  step.landed(alreadyLive.filter(({ effect }) => effect !== "none"));
  if (!tasks.has(ROLL)) return;

  const roll = await rollSinceUpdate(step);
  if (!roll) {
    if (await areInstancesNew(step)) tasks.delete(ROLL);
    return;
  }
  const earlier = startedRollOf(step);
  if (earlier !== undefined) tasks.delete(taskOf({ id: earlier }));
  tasks.delete(ROLL);
  tasks.add(taskOf(roll));
  // Spot skips a scheduled task that falls in a roll, and no deploy was there to make up for it.
  if (hasTurnedSince(step, Date.parse(roll.createdAt ?? "") || step.api.now())) tasks.add(DUE);
}

/**
 * A change that a refresh has seen may be an edit by hand, and preview told of no roll for it. So none is started or
 * stopped here: one that runs is followed, and one that failed or is missing is reported.
 */
export async function reportUnrolled(step: GroupUpdate): Promise<void> {
  const spared = step.alreadyLive.filter(({ spared }) => spared === "roll");
  if (spared.length === 0) return;
  const roll = await rollSinceUpdate(step);
  if (roll?.status === "finished") return;
  if (roll && roll.status !== "stopped") {
    await seeThrough(step, roll);
  } else if (!(await areInstancesNew(step))) {
    step.warn(
      `already had the new ${step.fields(spared)}, and no roll has finished since, so running instances may keep the old value. ` +
        "To replace them, start a roll in Spot.",
    );
  }
}

/** The latest roll, if it began after the group's last update. Spot takes no update during a roll, so one that runs did. */
async function rollSinceUpdate(step: GroupUpdate): Promise<Roll | undefined> {
  const roll = await step.api.rolls.latest(step.id);
  return roll && (isRunning(roll) || Date.parse(roll.createdAt ?? "") >= updateTimeOf(step)) ? roll : undefined;
}

function areInstancesNew(step: GroupUpdate): Promise<boolean> {
  return step.api.groups.areAllLaunchedAfter(step.id, updateTimeOf(step));
}

/** If Spot gives no time, this is `NaN`, and nothing counts as later. */
function updateTimeOf({ live }: GroupUpdate): number {
  return Date.parse(live.raw.updatedAt ?? "");
}
