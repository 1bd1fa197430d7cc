import { groupBy, isEqual, pick, sortBy } from "lodash";
import type { Edit, JsonObject } from "../../diff";
import type { GroupArgs } from "../../resources/spot/schema";
import { isSpent, OPERAND_FIELDS, slotOf, type Task, taskKey } from "../../resources/spot/tasks";
import type { GroupStep } from "./scope";

type Entry = Task & JsonObject & { repeat?: number; isSpent?: true };

const tasksOf = (args: Pick<GroupArgs, "scheduling"> | undefined): Entry[] => (args?.scheduling?.tasks ?? []) as Task[];

/**
 * The live tasks as the diff needs them. Spot deletes a one-off task once it has run, so a declared one whose time is
 * past counts as there.
 */
export function tasksSeen(step: GroupStep, live: Pick<GroupArgs, "scheduling">): JsonObject[] {
  const [applied, declared] = [tasksOf(step.applied), tasksOf(step.args)];
  const present = withRepeats(tasksOf(live), [...applied, ...declared]);
  const keys = new Set(present.map(taskKey));
  const spent = declared.filter((task) => isSpent(task, step.api.now()) && !keys.has(taskKey(task)));
  // A closed date that is past is no mistake, so only raw tasks are warned of.
  const raw = declared.slice(0, declared.length - (step.args.scheduleTasks?.length ?? 0));
  for (const task of raw.filter((each) => spent.includes(each) && !applied.map(taskKey).includes(taskKey(each)))) {
    step.warn(`does not send scheduling.tasks[${declared.indexOf(task)}], as its startTime is past.`);
  }
  return [...present, ...spent.map((task) => ({ ...task, isSpent: true }))];
}

/**
 * The tasks as Spot takes them. Whether it runs one that does not say `isEnabled` is not documented, so the declared ones
 * say it. Those of others go back as they are.
 */
export function tasksToSend({ args }: GroupStep, tasks: readonly JsonObject[]): JsonObject[] {
  const ours = new Set(tasksOf(args).map(taskKey));
  const unspent = (tasks as Entry[]).filter((entry) => !entry.isSpent);
  return sortBy(unspent, ({ repeat = 1 }) => repeat).map((entry) => {
    const { repeat: _repeat, ...task } = entry;
    return ours.has(taskKey(entry)) ? { isEnabled: true, ...task } : task;
  });
}

/** A task that no longer declares `isEnabled` is sent as enabled, so reads go on showing the field. */
export function dropsIsEnabled({ path, value }: Edit): boolean {
  return path[0] === "scheduling" && path.at(-1) === "isEnabled" && value === undefined;
}

/** Of the live tasks in one slot, one with the numbers of a declared task is that task, wherever a read puts it. */
function withRepeats(live: readonly Entry[], ours: readonly Entry[]): Entry[] {
  const taken = new Set<string>();
  const take = (task: Entry, repeat: number | undefined): Entry | undefined => {
    const entry = repeat === undefined ? task : { ...task, repeat };
    if (taken.has(taskKey(entry))) return undefined;
    taken.add(taskKey(entry));
    return entry;
  };
  const bySlot = groupBy(ours, slotOf);
  const matched = live.map((task) => {
    const twins = bySlot[slotOf(task)]?.filter((each) =>
      isEqual(pick(each, OPERAND_FIELDS), pick(task, OPERAND_FIELDS)),
    );
    return twins?.reduce<Entry | undefined>((found, twin) => found ?? take(task, twin.repeat), undefined);
  });
  return live.map((task, index) => {
    let entry = matched[index] ?? take(task, undefined);
    for (let repeat = 2; !entry; repeat++) entry = take(task, repeat);
    return entry;
  });
}
