import { listed } from "../../resources/core";
import type { GroupArgs } from "../../resources/spot/schema";
import { DELETED_BY } from "../../resources/spot/stateful";
import { isStateful } from "../../resources/spot/strategy";
import type { GroupStep } from "./scope";

/** Someone else may have made a group stateful, so this is asked of what Spot holds. */
export function isStatefulGroup(group: object): boolean {
  return isStateful((group as Pick<GroupArgs, "strategy">).strategy);
}

/** Deletes a group. What a stateful one has in AWS goes only as far as `statefulDeallocation` asks. */
export async function deleteGroup(step: GroupStep, id: string): Promise<void> {
  const { groups } = step.api;
  const { statefulDeallocation: asked } = step.args;
  const group = await groups.cache.fresh(id);
  const wasStateful = isStatefulGroup(group ?? step.args);
  // Every flag is sent, as Spot deletes network interfaces unless it is told not to.
  const statefulDeallocation = Object.fromEntries(DELETED_BY.map(([flag]) => [flag, asked?.[flag] ?? false]));
  await groups.remove(id, wasStateful || asked ? { statefulDeallocation } : undefined);

  const kept = DELETED_BY.flatMap(([flag, words]) => (asked?.[flag] ? [] : [words]));
  if (group && wasStateful && kept.length > 0) {
    step.warn(
      `was stateful, so any ${listed(kept)} that ${id} had stay in AWS, and may cost money. Delete them there. To ` +
        "have them go with a group, deploy it with statefulDeallocation first.",
    );
  }
}
