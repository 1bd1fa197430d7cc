import { isEqual } from "lodash";
import type { Path } from "../../../diff";
import type { GroupArgs } from "../schema";
import { isOneOff, slotOf } from "../tasks";
import { capacityDue } from "./compile";

type Scheduled = Pick<GroupArgs, "capacitySchedule" | "scheduleTasks">;

/**
 * Whether a deploy that changes these paths sets the capacity that is due. Preview and the update both ask this. A
 * changed cron always does. A changed closed date does only if it changes what is due at that time, so that adding next
 * year's holidays leaves a policy's target alone.
 */
export function setsDue(args: Scheduled, applied: Scheduled | undefined, paths: readonly Path[], now: number): boolean {
  const slots = new Set(
    paths.filter(([field]) => field === "scheduling").map(([, , key = ""]) => key.replace(/ \(\d+\)$/, "")),
  );
  const changed = [...(args.scheduleTasks ?? []), ...(applied?.scheduleTasks ?? [])].filter((task) =>
    slots.has(slotOf(task)),
  );
  if (!args.capacitySchedule || changed.length === 0) return false;
  if (!applied?.capacitySchedule || !changed.every(isOneOff)) return true;
  return !isEqual(capacityDue(args.capacitySchedule, now), capacityDue(applied.capacitySchedule, now));
}
