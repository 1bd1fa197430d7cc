import { cloneDeep, get, isEmpty, mapValues, omit, setWith, unset } from "lodash";
import type { Group } from "../../api/spot/groups";
import { compact, type Edit, isObject, type Json, type JsonObject, type Path, type Value } from "../../diff";
import { withPlainZones } from "../../resources/spot/availability-zones";
import type { Capacity } from "../../resources/spot/capacity";
import { withRegion } from "../../resources/spot/region";
import { OPERANDS_OF_ACTIONS } from "../../resources/spot/scaling";
import { decodeScript, encodeScript, LAUNCH, SCRIPTS } from "../../resources/spot/scripts";
import { taskKey } from "../../resources/spot/tasks";
import { tasksSeen, tasksToSend } from "./group-tasks";
import type { GroupStep, GroupUpdate } from "./scope";

const TASKS = "scheduling.tasks";
const SUBNETS = "compute.subnetIds";
const ZONES = "compute.availabilityZones";
export const SCRIPT_PATHS = SCRIPTS.map((field) => `${LAUNCH}.${field}`);

/** Spot requires these, so a create sends their defaults where the program leaves them out. */
const REQUIRED = ["capacity.unit", "strategy.availabilityVsCost", `${LAUNCH}.monitoring`];

/** Setting one of a pair takes a `null` for the other, also if someone else had set that. */
export const PAIRS = [
  [SUBNETS, ZONES],
  ["compute.instanceTypes.ondemand", "compute.instanceTypes.onDemandTypes"],
  ["compute.instanceTypes.spot", "compute.instanceTypes.resourceRequirements"],
  [`${LAUNCH}.imageId`, `${LAUNCH}.images`],
  [`${LAUNCH}.iamRole.name`, `${LAUNCH}.iamRole.arn`],
].flatMap(([one = "", other = ""]) => [[one, other] as const, [other, one] as const]);

const at = (value: object, path: string | Path): Value => get(value, path) as Value;
const put = (value: JsonObject, path: string | Path, item: Value): void => void setWith(value, path, item, Object);

/** A group as arguments would declare it. */
export function valueOf(step: GroupStep, group: Group): JsonObject {
  const value = withRegion(withPlainZones(compact({ ...(group as JsonObject), accountId: step.args.accountId })));
  // Spot derives zones from the subnets that a group was given, and they go when those do.
  const hasDeclaredSubnets = at(step.args, SUBNETS) ?? at(step.applied ?? {}, SUBNETS);
  if (at(value, SUBNETS) && (hasDeclaredSubnets || step.pendingIn("compute").includes("subnetIds")))
    unset(value, ZONES);
  for (const path of SCRIPT_PATHS) {
    const script = at(value, path);
    if (typeof script === "string") put(value, path, decodeScript(script));
  }
  // Reads may give a volume's type in upper case, and others' volumes are sent back with ours.
  for (const mapping of [at(value, `${LAUNCH}.blockDeviceMappings`) ?? []].flat() as JsonObject[]) {
    const type = at(mapping, "ebs.volumeType");
    if (typeof type === "string") put(mapping, "ebs.volumeType", type.toLowerCase());
  }
  put(value, TASKS, tasksSeen(step, value));
  return value;
}

/** The body of a create. */
export function groupToCreate(step: GroupStep, capacity: Partial<Capacity>): JsonObject {
  const group = cloneDeep(omit(step.declared, "accountId"));
  if (step.args.scheduling) {
    const spent = tasksSeen(step, {}).map(taskKey);
    put(
      group,
      TASKS,
      (at(group, TASKS) as JsonObject[] | undefined)?.filter((task) => !spent.includes(taskKey(task))),
    );
  }
  for (const path of REQUIRED) {
    const { rule } = path.split(".").reduce((above, name) => above.field(name), step.rules);
    put(group, path, at(group, path) ?? rule.absent);
  }
  return compact(toWire(step, { ...group, capacity: { ...(group.capacity as JsonObject), ...capacity } }));
}

/** The body of an update: what the edits touch and no more, with `null` for what goes and has no `clearWith`. */
export function changesToSend(step: GroupUpdate, edits: readonly Edit[]): JsonObject {
  const [live, target] = [step.live.value, step.target];
  const changes: JsonObject = {};
  for (const edit of edits) {
    const prefixes = edit.path.map((_step, depth) => edit.path.slice(0, depth + 1));
    // Spot replaces a list whole, and would keep the shell of a block that is cleared key by key.
    const path =
      prefixes.find((prefix) => Array.isArray(at(target, prefix) ?? at(live, prefix))) ??
      prefixes.find((prefix) => at(target, prefix) === undefined && prefix.join() !== "strategy") ??
      edit.path;
    put(changes, path, cloneDeep(at(target, path)) ?? null);
  }
  for (const [one, other] of PAIRS) if (at(changes, one) && at(live, other)) put(changes, other, null);
  return toWire(step, changes);
}

function toWire(step: GroupStep, group: JsonObject): JsonObject {
  for (const path of SCRIPT_PATHS) {
    const script = at(group, path);
    if (script !== undefined) put(group, path, encodeScript(script));
  }
  const tasks = at(group, TASKS);
  if (Array.isArray(tasks)) put(group, TASKS, tasksToSend(step, tasks as JsonObject[]));
  if (group.scaling) group.scaling = withTextOperands(group.scaling);
  return withNullForEmpty(group) as JsonObject;
}

/** Spot's own clients send operands as text, since they may be expressions. */
function withTextOperands(value: Json, parent?: string): Json {
  if (Array.isArray(value)) return value.map((entry) => withTextOperands(entry));
  if (!isObject(value)) return value;
  const operands: readonly string[] = parent === "action" ? OPERANDS_OF_ACTIONS : ["maxCapacityPerScale"];
  return mapValues(value, (item = null, key) =>
    typeof item === "number" && operands.includes(key) ? String(item) : withTextOperands(item, key),
  );
}

/** Spot does not take `[]` to mean that a list is empty. */
function withNullForEmpty(value: Value): Value {
  if (Array.isArray(value)) return isEmpty(value) ? null : value;
  return isObject(value) ? mapValues(value, withNullForEmpty) : value;
}
