// The output `lastSeen` describes the group at the last successful deploy or refresh. What was so then cannot be the work
// of a deploy that was killed since.
import { get, pickBy } from "lodash";
import type { Group } from "../../api/spot/groups";
import type { Roll } from "../../api/spot/rolls";
import { compact, type JsonObject } from "../../diff";
import { rollKindOf } from "./rolling";
import type { GroupStep, GroupUpdate } from "./scope";

export interface LastSeen {
  readonly updatedAt?: string;
  /** The latest roll that needs no more attention. */
  readonly rollId?: string;
  /** The fields of `launchSpecification` that were set. Their values could be secret, so only the names are kept. */
  readonly launchFields?: readonly string[];
}

/** State from an earlier version has none. */
export function lastSeenOf({ outputs }: Pick<GroupStep, "outputs">): LastSeen {
  return (outputs.lastSeen ?? {}) as LastSeen;
}

export function outputsOf(step: GroupStep, group: Group, roll?: Roll): JsonObject {
  // A refresh deals with no roll, so it leaves one that has not finished for the next deploy to find.
  const isSettled = roll !== undefined && (step.phase !== "read" || roll.status === "finished");
  return compact({
    lastSeen: {
      updatedAt: group.updatedAt ?? undefined,
      rollId: isSettled ? roll.id : lastSeenOf(step).rollId,
      launchFields: Object.keys(pickBy(get(group, "compute.launchSpecification") as JsonObject | undefined)).sort(),
    },
  });
}

/** The outputs after a write. All is done by then, so a read that fails leaves the earlier ones and fails no deploy. */
export async function freshOutputs(step: GroupUpdate): Promise<JsonObject | undefined> {
  const { id, target } = step;
  const { groups, rolls } = step.api;
  const [group, roll] = await Promise.all([groups.cache.fresh(id), rolls.latest(id, rollKindOf(target))]).catch(
    () => [],
  );
  return group && outputsOf(step, group, roll);
}
