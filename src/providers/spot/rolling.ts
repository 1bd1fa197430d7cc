import { LostAnswer, ServiceError } from "../../api/errors";
import { hasCode } from "../../api/spot/groups";
import { isRunning, type Roll, type RollKind, type RollRef } from "../../api/spot/rolls";
import type { PollResult } from "../../api/wait";
import { compact, type JsonObject } from "../../diff";
import { hasEcs } from "../../resources/spot/integrations";
import { clusterRollBody, groupRollBody } from "../../resources/spot/roll";
import { Stale } from "../handler";
import { DUE, hasTurnedSince } from "./capacity";
import type { GroupUpdate } from "./scope";

/** Running instances lack a value that the group has, and no roll is known to be bringing it to them. */
export const ROLL = "roll";

/** A roll takes many minutes. */
const SLOWLY = { slowerBy: 10 };
const LOSSES_BORNE = 3;
const REASONS_SHOWN = 3;

/** The task that stands for a roll that a deploy started, and has not seen finish. */
export const taskOf = ({ id, kind }: RollRef): string => `${kind} ${id}`;

export function startedRollOf({ tasks }: GroupUpdate): RollRef | undefined {
  for (const task of tasks) {
    const [kind, id] = task.split(" ");
    if (id !== undefined && (kind === "roll" || kind === "clusterRoll")) return { kind, id };
  }
  return undefined;
}

/** How a group is rolled. A read shows an integration that is not there as `null` or `{}`. */
export function rollKindOf(group: object): RollKind {
  return hasEcs(compact(group as JsonObject)) ? "clusterRoll" : "roll";
}

/**
 * Makes way for an update, which Spot refuses while a roll runs. A roll that an earlier deploy started is settled
 * here: it has finished, or it is pending again.
 */
export async function clearTheWay(step: GroupUpdate, { willRoll }: { willRoll: boolean }): Promise<Roll | undefined> {
  const { api, id, tasks } = step;
  const latest = await api.rolls.latest(id, rollKindOf(step.live.value));
  if (latest && isRunning(latest)) {
    await follow(step, latest);
    throw new Stale("One roll after another is running in the group. Deploy again when they are done.");
  }

  const started = startedRollOf(step);
  if (started !== undefined) {
    const ours = started.id === latest?.id ? latest : await api.rolls.get(id, started);
    tasks.delete(taskOf(started));
    // A later roll that finished, such as one started by hand, has done the same job.
    if (ours?.status !== "finished" && latest?.status !== "finished") tasks.add(ROLL);
  }
  if (latest?.status === "failed" && (willRoll || tasks.has(ROLL))) {
    const wasBlocking = await api.rolls.stopFailed(id, latest);
    if (wasBlocking) step.tell(`stopped the failed roll ${latest.id}, which blocked new rolls and scaling down.`);
  }
  return latest;
}

/** Replaces the instances, and waits for the end of it. `before` is the latest roll that is not this one. */
export async function rollInstances(step: GroupUpdate, before: Roll | undefined): Promise<void> {
  const roll = await start(step, before);
  step.tasks.delete(ROLL);
  if (roll) await awaitCompletion(step, roll);
}

/** Waits for the end of a roll, and throws unless it finishes. Until then it stays a task. */
export async function awaitCompletion(step: GroupUpdate, roll: Roll): Promise<void> {
  const { api, id, tasks } = step;
  tasks.add(taskOf(roll));

  const ended = await follow(step, roll);
  if (ended.status === "finished") {
    tasks.delete(taskOf(roll));
    return;
  }
  const how = `Its roll ${roll.id} ${ended.status === "failed" ? "failed" : `was ${ended.status}`} at ${percentOf(ended)}`;
  if (ended.status !== "failed") throw new Error(`${how}. The next deploy rolls it again.`);
  // A roll carries no reason of its own. The failure matters more than a log that cannot be read.
  const reasons = await api.groups.troubles(id, Date.parse(ended.createdAt ?? "") || api.now()).catch(() => []);
  const sequel =
    roll.kind === "roll"
      ? "The group cannot scale down until that roll is stopped. The next deploy stops it, and rolls again."
      : "The next deploy rolls again.";
  throw new Error(
    `${how}: ${reasons.slice(0, REASONS_SHOWN).join("; ").replace(/\.$/, "") || "Spot's log gives no reason"}. ` +
      sequel,
  );
}

/** Gives no roll if the group has no instances. */
function start(step: GroupUpdate, before: Roll | undefined): Promise<Roll | undefined> {
  const { api, id, args } = step;
  const kind = rollKindOf(step.target);
  const body = kind === "roll" ? groupRollBody(args.roll) : clusterRollBody(args.roll);
  let losses = 0;
  return step.wait(async (): Promise<PollResult<Roll | undefined>> => {
    // Any roll that began after the update will do: a scheduled one, or ours if its answer was lost.
    const latest = await api.rolls.latest(id, kind);
    if (latest && latest.id !== before?.id) return { done: latest };
    if (!(await api.groups.hasInstances(id))) return { done: undefined };
    try {
      return { done: await api.rolls.start(id, kind, body) };
    } catch (error) {
      if (hasCode(error, "CANT_ROLL_CAPACITY_BELOW_MINIMUM"))
        return { status: "waiting for the minimum capacity, to roll" };
      if (error instanceof LostAnswer && ++losses <= LOSSES_BORNE) return { status: "starting a roll" };
      const rival = error instanceof ServiceError ? await api.rolls.latest(id, kind) : undefined;
      if (rival && rival.id !== before?.id) return { done: rival };
      throw error;
    }
  }, SLOWLY);
}

async function follow(step: GroupUpdate, { id: rollId, kind, createdAt }: Roll): Promise<Roll> {
  const began = Date.parse(createdAt ?? "") || step.api.now();
  const ended = await step.wait<Roll>(async () => {
    const roll = await step.api.rolls.get(step.id, { id: rollId, kind });
    return roll && !isRunning(roll) ? { done: roll } : { status: `roll ${rollId}: ${percentOf(roll)}` };
  }, SLOWLY);
  // Spot takes no change of capacity during a roll, so a task that fell due meanwhile may have been skipped.
  if (hasTurnedSince(step, began)) step.tasks.add(DUE);
  return ended;
}

function percentOf(roll: Roll | undefined): string {
  return `${Math.round(roll?.progress?.value ?? 0)}%`;
}
