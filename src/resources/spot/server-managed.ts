import type { Path } from "../../diff";
import { type CapacityNumber, NUMBERS } from "./capacity";
import { hasAutoscaler } from "./integrations";
import type { Action, Scaling } from "./scaling";
import type { GroupArgs } from "./schema";
import { isKnownType, SCALE_FIELDS, STATEFUL_FIELDS, type Task } from "./tasks";

/** The numbers that one task or action sets, with NaN for a value that depends on the moment. */
type Move = Partial<Record<CapacityNumber, number>>;

type Automation = Pick<GroupArgs, "scheduling" | "scaling" | "thirdPartiesIntegration">;

/** A task or an action of a type that this library does not know may set any number. */
const ANY_MOVE: Move = { minimum: NaN, target: NaN, maximum: NaN };

const RELATIVE = ["scaleUp", "scaleDown", "percentageScaleUp", "percentageScaleDown"];

export function enabled<T extends { isEnabled?: boolean }>(entries: readonly T[] = []): T[] {
  return entries.filter(({ isEnabled }) => isEnabled !== false);
}

/** The numbers that an enabled task, policy or autoscaler can change, in a group that is declared with this capacity. */
export function movedNumbers(group: Automation, capacity: GroupArgs["capacity"]): CapacityNumber[] {
  const { scheduling, scaling } = group;
  const followsLoad =
    enabled(scaling?.target as { isEnabled?: boolean }[] | undefined).length > 0 || hasAutoscaler(group);
  const moves: Move[] = [
    ...enabled(scheduling?.tasks).map(moveOfTask),
    ...enabled([...(scaling?.up ?? []), ...(scaling?.down ?? [])]).flatMap(movesOfPolicy),
    ...(followsLoad ? [{ target: NaN }] : []),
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

/** What Spot moves by itself in a group: its capacity, and its image while a backup task or the ECS integration renews it. */
export function serverManagedPaths(group: Automation, { capacity }: GroupArgs): Path[] {
  const isBackedUp = enabled(group.scheduling?.tasks).some(({ taskType }) => taskType === "backup_ami");
  const isOptimized = group.thirdPartiesIntegration?.ecs?.optimizeImages?.shouldOptimizeEcsAmi === true;
  return [
    ...movedNumbers(group, capacity).map((number) => ["capacity", number]),
    ...(isBackedUp || isOptimized ? [["compute", "launchSpecification", "imageId"]] : []),
  ];
}

function moveOfTask(task: Task): Move {
  if (!isKnownType(task.taskType)) return ANY_MOVE;
  if (RELATIVE.includes(task.taskType)) return { target: NaN };
  if (task.taskType !== "scale" && task.taskType !== "statefulUpdateCapacity") return {};
  const [minimum, target, maximum] = (task.taskType === "scale" ? SCALE_FIELDS : STATEFUL_FIELDS).map(
    (field) => task[field],
  );
  return { minimum, target, maximum };
}

function movesOfPolicy(policy: NonNullable<Scaling["up"]>[number]): Move[] {
  const { action, stepAdjustments = [] } = policy;
  const actions = action ? [action] : stepAdjustments.map((step) => step.action);
  if (actions.length > 0) return actions.map(moveOfAction);
  // The older form has its operand on the policy itself.
  if ("minTargetCapacity" in policy) return [moveOfAction({ type: "setMinTarget" })];
  return [moveOfAction({ type: "maxTargetCapacity" in policy ? "setMaxTarget" : "adjustment" })];
}

function moveOfAction(action: Action): Move {
  // Spot's sources disagree on whether these two move the bound as well as the target.
  if (action.type === "setMinTarget") return { target: NaN, minimum: NaN };
  if (action.type === "setMaxTarget") return { target: NaN, maximum: NaN };
  if (action.type === "adjustment" || action.type === "percentageAdjustment") return { target: NaN };
  if (action.type !== "updateCapacity") return ANY_MOVE;
  return Object.fromEntries(
    NUMBERS.filter((number) => number in action).map((number) => [number, Number(action[number])]),
  );
}
