import difference from "lodash/difference";
import { type Advice, listed, type Outlook } from "../core";
import { coincide } from "./cron";
import { movedNumbers } from "./movers";
import { ONLY_NEW } from "./rules";
import type { GroupArgs } from "./schema";
import { timingOf } from "./tasks";

const CLASHES_NAMED = 5;

/** A warning on how things are set up is given when they are new or change, so that an unchanged program is quiet. */
function touches({ applied, changes }: Outlook<GroupArgs>, ...fields: (keyof GroupArgs)[]): boolean {
  return !applied || changes.some(({ path }) => fields.some((field) => field === path[0]));
}

const keptByRunning: Advice<GroupArgs> = ({ args, changes, fields }) => {
  const unrolled = changes.filter(({ reason, effect }) => reason === ONLY_NEW && effect === "inPlace");
  if ("roll" in args || unrolled.length === 0) return undefined;
  return `changes ${fields(unrolled)} for new instances only: running instances keep the old value. Set roll to replace them.`;
};

const overwritten: Advice<GroupArgs> = ({ args, changes, fields }) => {
  const changed = changes.filter(
    ({ path, kind }) => path[0] === "capacity" && kind !== "removed" && kind !== "drifted",
  );
  const moved: readonly unknown[] = changed.length > 0 ? movedNumbers(args, args.capacity) : [];
  const fleeting = changed.filter(({ path }) => moved.includes(path[1]));
  if (fleeting.length === 0) return undefined;
  return `changes ${fields(fleeting)}, within the bounds that hold now. Its schedule or a scaling policy will overwrite that.`;
};

const takenBack: Advice<GroupArgs> = (outlook) => {
  const { args, applied } = outlook;
  if (!applied || !touches(outlook, "scheduling", "scaling")) return undefined;
  const freed = difference(movedNumbers(applied, applied.capacity), movedNumbers(args, args.capacity));
  if (freed.length === 0) return undefined;
  const names = listed(freed.map((number) => `capacity.${number}`));
  return `no longer has a task or a policy that moves ${names}, so this deploy sets what is declared.`;
};

const dueTogether: Advice<GroupArgs> = (outlook) => {
  if (!touches(outlook, "scheduling")) return undefined;
  const { scheduling, scheduleTasks = [] } = outlook.args;
  const tasks = scheduling?.tasks ?? [];
  const timings = tasks.map((task) => (task.isEnabled === false ? undefined : timingOf(task)));
  const raw = tasks.length - scheduleTasks.length;
  const nameOf = (index: number): string => (index < raw ? `scheduling.tasks[${index}]` : "capacitySchedule");
  const clashes = timings.slice(0, raw).flatMap((timing, index) => {
    const other = timings.findIndex((each, at) => at > index && timing && each && coincide(timing, each));
    return other < 0 ? [] : [`${nameOf(index)} and ${nameOf(other)}`];
  });
  if (clashes.length === 0) return undefined;
  const named = clashes.slice(0, CLASHES_NAMED).join("; ") + (clashes.length > CLASHES_NAMED ? "; and more" : "");
  return `has tasks due in the same minute: ${named}. Spot does not say which runs first. Move one of each pair.`;
};

const outOfBounds: Advice<GroupArgs> = (outlook) => {
  if (!touches(outlook, "scheduling", "capacity")) return undefined;
  const { args } = outlook;
  const moved = movedNumbers(args, args.capacity);
  const { minimum = 0, maximum = Infinity } = args.capacity ?? {};
  const index = (args.scheduling?.tasks ?? []).findIndex(
    ({ scaleTargetCapacity: target = NaN, isEnabled }) =>
      isEnabled !== false &&
      ((target < minimum && !moved.includes("minimum")) || (target > maximum && !moved.includes("maximum"))),
  );
  if (index < 0) return undefined;
  return `may never reach the target of scheduling.tasks[${index}], which is outside its bounds. Set scaleMinCapacity and scaleMaxCapacity too.`;
};

export const groupAdvice: readonly Advice<GroupArgs>[] = [
  keptByRunning,
  overwritten,
  takenBack,
  dueTogether,
  outOfBounds,
];
