import { difference } from "lodash";
import { type Advice, listed, type Outlook } from "../core";
import { formatCapacity, NUMBERS } from "./capacity";
import { coincide } from "./cron";
import { hasAutoscaler, hasEcs } from "./integrations";
import { movedNumbers } from "./server-managed";
import { unusedByClusterRoll } from "./roll";
import { ONLY_NEW } from "./rules";
import { capacityDue } from "./schedule/compile";
import { setsDue } from "./schedule/due";
import { describeMoment } from "./schedule/describe";
import type { GroupArgs } from "./schema";
import { isBase64, LAUNCH, SCRIPTS } from "./scripts";
import { CANNOT_ROLL, noLongerKept } from "./stateful";
import { isStateful } from "./strategy";
import { isSpent, timingOf } from "./tasks";

const CLASHES_NAMED = 5;

/** A warning on how things are set up is given when they are new or change, so that an unchanged program is quiet. */
function touches({ applied, changes }: Outlook<GroupArgs>, ...fields: (keyof GroupArgs)[]): boolean {
  return !applied || changes.some(({ path }) => fields.some((field) => field === path[0]));
}

const keptByRunning: Advice<GroupArgs> = ({ args, changes, fields }) => {
  const unrolled = changes.filter(({ reason, effect }) => reason === ONLY_NEW && effect === "inPlace");
  if ("roll" in args || unrolled.length === 0) return undefined;
  const remedy = isStateful(args.strategy) ? "Recycle them in Spot" : "Set roll";
  return `changes ${fields(unrolled)} for new instances only: running instances keep the old value. ${remedy} to replace them.`;
};

const uselessRoll: Advice<GroupArgs> = (outlook) => {
  const { args } = outlook;
  if (!touches(outlook, "roll", "strategy") || !("roll" in args) || !isStateful(args.strategy)) return undefined;
  return `has roll, but ${CANNOT_ROLL}`;
};

const unusedRollSettings: Advice<GroupArgs> = (outlook) => {
  const { args } = outlook;
  if (!touches(outlook, "roll", "thirdPartiesIntegration") || !args.roll || !hasEcs(args)) return undefined;
  const unused = unusedByClusterRoll(args.roll).map((field) => `roll.${field}`);
  if (unused.length === 0) return undefined;
  return `is rolled through its ECS cluster, which takes no ${listed(unused, "or")}. Remove what it does not take.`;
};

/** The Base64 of all gzip data starts so. */
const GZIP = "H4sI";

/** The first words by which cloud-init and Windows know a script. Text that merely decodes may be meant as it is. */
const SCRIPT_START = /^(#!|#cloud-|#include|Content-Type:|MIME-Version:|<powershell>|<script>)/i;

const encodedTwice = SCRIPTS.map((field): Advice<GroupArgs> => ({ args, applied }) => {
  const script = args.compute.launchSpecification[field];
  if (typeof script !== "string" || script === applied?.compute.launchSpecification[field]) return undefined;
  const isGzip = script.startsWith(GZIP);
  if (!isBase64(script) || !(isGzip || SCRIPT_START.test(Buffer.from(script, "base64").toString()))) return undefined;
  return `has the Base64 of ${isGzip ? "gzip data" : "a script"} in ${LAUNCH}.${field}, which would be encoded again. Move it to ${field}Base64.`;
});

const oddPeriod: Advice<GroupArgs> = (outlook) => {
  if (!touches(outlook, "scaling")) return undefined;
  const fields = (["up", "down", "target"] as const).flatMap((list) =>
    (outlook.args.scaling?.[list] ?? []).flatMap(({ period = 0 }, index) =>
      period % 60 === 0 ? [] : [`scaling.${list}[${index}]`],
    ),
  );
  if (fields.length === 0) return undefined;
  return `has a period that is not a multiple of 60 in ${listed(fields)}. It is sent, and the service decides.`;
};

const overwritten: Advice<GroupArgs> = ({ args, changes, fields }) => {
  const changed = changes.filter(
    ({ path, kind }) => path[0] === "capacity" && kind !== "removed" && kind !== "drifted",
  );
  const moved: readonly unknown[] = changed.length > 0 ? movedNumbers(args, args.capacity) : [];
  const fleeting = changed.filter(({ path }) => moved.includes(path[1]));
  if (fleeting.length === 0) return undefined;
  const mover = hasAutoscaler(args) ? "Its autoscaler" : "Its schedule or a scaling policy";
  return `changes ${fields(fleeting)}, within the bounds that hold now. ${mover} will overwrite that.`;
};

const unknownSchedule: Advice<GroupArgs> = ({ applied, changes }) => {
  const isUnknown = changes.some(({ path, kind }) => kind === "unknown" && path.join(".") === "scheduling.tasks");
  const schedule = changes.filter(({ path }) => path[0] === "capacitySchedule");
  if (!applied || !isUnknown || schedule.every(({ path, kind }) => kind === "removed" && path.length === 1))
    return undefined;
  return "may set its capacity to what capacitySchedule asks for now. Its tasks are not known yet.";
};

const dueNow: Advice<GroupArgs> = ({ args, applied, changes, fields, now }) => {
  const { capacitySchedule, scheduleTasks } = args;
  if (!applied || !capacitySchedule) return undefined;
  const written = changes.filter(({ effect }) => effect !== "none");
  const numbers = written.filter(
    ({ path: [field, number], kind }) =>
      field === "capacity" && NUMBERS.some((each) => each === number) && kind !== "removed" && kind !== "drifted",
  );
  // A schedule with no tasks is a plain capacity, so a change of those numbers is its own.
  const isPlain = scheduleTasks?.length === 0;
  const paths = written.map(({ path }) => path);
  if (!setsDue(args, applied, paths, now) && !(isPlain && numbers.length > 0)) return undefined;
  const due = formatCapacity(capacityDue(capacitySchedule, now));
  const exception = !isPlain && numbers.length > 0 ? ` The change of ${fields(numbers)} is applied on top.` : "";
  return (
    `sets its capacity to ${due} (minimum/target/maximum), which capacitySchedule asks for now: ` +
    `${describeMoment(capacitySchedule, now)}.${exception}`
  );
};

const takenBack: Advice<GroupArgs> = (outlook) => {
  const { args, applied } = outlook;
  if (!applied || !touches(outlook, "scheduling", "scaling", "thirdPartiesIntegration")) return undefined;
  const freed = difference(movedNumbers(applied, applied.capacity), movedNumbers(args, args.capacity));
  if (freed.length === 0) return undefined;
  const names = listed(freed.map((number) => `capacity.${number}`));
  return `no longer has a task, a policy or an autoscaler that moves ${names}, so this deploy sets what is declared.`;
};

const dueTogether: Advice<GroupArgs> = (outlook) => {
  if (!touches(outlook, "scheduling")) return undefined;
  const { scheduling, scheduleTasks = [] } = outlook.args;
  const tasks = scheduling?.tasks ?? [];
  const raw = tasks.length - scheduleTasks.length;
  const timings = tasks.map((task, index) =>
    task.isEnabled === false || (index >= raw && isSpent(task, outlook.now)) ? undefined : timingOf(task),
  );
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
  uselessRoll,
  unusedRollSettings,
  noLongerKept,
  ...encodedTwice,
  oddPeriod,
  unknownSchedule,
  dueNow,
  overwritten,
  takenBack,
  dueTogether,
  outOfBounds,
];
