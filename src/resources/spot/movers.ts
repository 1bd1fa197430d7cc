import type { Path } from "../../diff";
import { type CapacityNumber, NUMBERS } from "./capacity";
import type { Action } from "./scaling";
import type { GroupArgs } from "./schema";
import { SCALE_FIELDS, STATEFUL_FIELDS, type Task } from "./tasks";

/** The numbers that one task or action sets, with NaN for a value that depends on the moment. */
type Move = Partial<Record<CapacityNumber, number>>;

type Movers = Pick<GroupArgs, "scheduling" | "scaling">;

const RELATIVE = ["scaleUp", "scaleDown", "percentageScaleUp", "percentageScaleDown"];

export function enabled<T extends { isEnabled?: boolean }>(entries: readonly T[] = []): T[] {
  return entries.filter(({ isEnabled }) => isEnabled !== false);
}

/** The numbers that an enabled task or policy can change, in a group that is declared with this capacity. */
export function movedNumbers({ scheduling, scaling }: Movers, capacity: GroupArgs["capacity"]): CapacityNumber[] {
  const actions = enabled([...(scaling?.up ?? []), ...(scaling?.down ?? [])]).flatMap(
    ({ action, stepAdjustments = [] }) => action ?? stepAdjustments.map((step) => step.action),
  );
  const moves = [
    ...enabled(scheduling?.tasks).map(moveOfTask),
    ...actions.map(moveOfAction),
    ...(scaling?.target ?? []).map((): Move => ({ target: NaN })),
  ];
  return NUMBERS.filter((number) => moves.some((move) => move[number] !== undefined || pushes(move, number, capacity)));
}

/** A bound that is set past another number takes it along. One whose value is not known is taken to move the target. */
function pushes(
  { minimum = 0, maximum = Infinity }: Move,
  number: CapacityNumber,
  capacity: GroupArgs["capacity"],
): boolean {
  const declared = capacity?.[number] ?? NaN;
  return declared < minimum || declared > maximum || (number === "target" && Number.isNaN(minimum + maximum));
}

/** What Spot moves by itself in a group: its capacity, and its image while a backup task is on. */
export function floatingPaths(group: Movers, { capacity }: GroupArgs): Path[] {
  const isBackedUp = enabled(group.scheduling?.tasks).some(({ taskType }) => taskType === "backup_ami");
  return [
    ...movedNumbers(group, capacity).map((number) => ["capacity", number]),
    ...(isBackedUp ? [["compute", "launchSpecification", "imageId"]] : []),
  ];
}

function moveOfTask(task: Task): Move {
  if (RELATIVE.includes(task.taskType)) return { target: NaN };
  if (task.taskType !== "scale" && task.taskType !== "statefulUpdateCapacity") return {};
  const [minimum, target, maximum] = (task.taskType === "scale" ? SCALE_FIELDS : STATEFUL_FIELDS).map(
    (field) => task[field],
  );
  return { minimum, target, maximum };
}

function moveOfAction(action: Action): Move {
  // Spot's sources disagree on whether these two move the bound as well as the target.
  if (action.type === "setMinTarget") return { target: NaN, minimum: NaN };
  if (action.type === "setMaxTarget") return { target: NaN, maximum: NaN };
  if (action.type !== "updateCapacity") return { target: NaN };
  return Object.fromEntries(
    NUMBERS.filter((number) => number in action).map((number) => [number, Number(action[number])]),
  );
}
