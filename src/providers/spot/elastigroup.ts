import { get, has, isEmpty, isEqual, omit } from "lodash";
import { ServiceError } from "../../api/errors";
import type { Group } from "../../api/spot/groups";
import { isRunning } from "../../api/spot/rolls";
import { type JsonObject, member } from "../../diff";
import { elastigroupDefinition } from "../../resources/spot/elastigroup";
import { scheduleTasksOf } from "../../resources/spot/expansion";
import type { GroupArgs } from "../../resources/spot/schema";
import { CANNOT_ROLL } from "../../resources/spot/stateful";
import { type Handler, Stale } from "../handler";
import { Refusal } from "../lifecycle/failure";
import { capacityToSend, changesSchedule, DUE, settleDue, startingCapacity, unconfirmable } from "./capacity";
import { dropsIsEnabled } from "./group-tasks";
import { changesToSend, groupToCreate, valueOf } from "./group-wire";
import { freshOutputs, outputsOf } from "./last-seen";
import { clearTheWay, ROLL, rollInstances, rollKindOf, startedRollOf } from "./rolling";
import { type GroupUpdate, type RawGroup, type SpotApi, spotScope } from "./scope";
import { deleteGroup, isStatefulGroup } from "./stateful";
import { reportUnrolled, takeUpRoll } from "./unfinished-roll";

export const elastigroup: Handler<GroupArgs, SpotApi, RawGroup> = {
  definition: elastigroupDefinition,
  scope: spotScope,
  timeoutMinutes: 120,

  computed: (args) => Promise.resolve({ scheduleTasks: scheduleTasksOf(args) }),

  async read(step, id) {
    const { api, applied, args, phase } = step;
    const group = await api.groups.cache.read(id, step);
    if (!group) return undefined;
    const isIdle = phase !== "read" && args.roll !== undefined && !(await api.groups.hasInstances(id));
    const watchesRolls = phase !== "delete" && (args.roll ?? applied?.roll) !== undefined;
    const latestRoll = watchesRolls ? await api.rolls.latest(id, rollKindOf(group)) : undefined;
    const outputs = outputsOf(step, group, latestRoll);
    return { value: valueOf(step, group), raw: { ...group, latestRoll }, outputs, isIdle };
  },

  find: ({ api, args }, options) => api.groups.cache.find(({ name }) => name === args.name, options),

  listing: {
    isFull: true,
    list: async ({ groups }) => (await groups.cache.all()).map((raw) => ({ id: raw.id, name: raw.name ?? "", raw })),
  },

  chosen(_step, { value }) {
    const isUsualPeriod = member(value.strategy, "lifetimePeriod") === "days";
    // A declared task is sent as enabled, unless it says otherwise.
    const tasks = (member(value.scheduling, "tasks") ?? []) as JsonObject[];
    const enabled = tasks.flatMap(({ isEnabled }, index) =>
      isEnabled === true ? `scheduling.tasks[${index}].isEnabled` : [],
    );
    return omit(value, [...enabled, ...(isUsualPeriod ? ["strategy.lifetimePeriod"] : [])]);
  },

  async create(step) {
    const { groups } = step.api;
    let made: Group | undefined;
    const id = await step.once(
      async () => (made = await groups.create(groupToCreate(step, startingCapacity(step)))).id,
    );
    groups.cache.expect(id);
    step.made(id);
    made ??= await groups.cache.fresh(id);
    return { id, value: made && valueOf(step, made), outputs: made && outputsOf(step, made) };
  },

  async update(step) {
    const { args, edits, live, target, tasks } = step;
    const plannedAt = step.api.now();
    if (changesSchedule(step)) tasks.add(DUE);
    await takeUpRoll(step);
    const capacity = capacityToSend(step);
    const others = edits.filter(({ path }) => path[0] !== "capacity");
    const changes = { ...changesToSend(step, others), ...(!isEmpty(capacity) && { capacity }) };
    const willRoll = !live.isIdle && edits.some(({ effect }) => effect === "roll");
    if (args.roll !== undefined && (willRoll || tasks.has(ROLL)) && isStatefulGroup(target)) {
      throw new Refusal(`needs a roll, but ${CANNOT_ROLL}`);
    }

    const hasWork = !isEmpty(changes) || tasks.has(ROLL) || startedRollOf(step) !== undefined;
    let before = hasWork ? await clearTheWay(step, { willRoll }) : undefined;
    if (!isEmpty(changes)) await send(step, changes, { willRoll });
    step.landed(edits);
    settleDue(step, changes, plannedAt);

    if (tasks.has(ROLL) && args.roll === undefined)
      step.warn("gives up its unfinished roll, as roll is no longer set.");
    const isEmptied = (capacity.target ?? live.raw.capacity.target) === 0;
    if (args.roll === undefined || live.isIdle || isEmptied) tasks.delete(ROLL);
    // A group that joins or leaves ECS shows other rolls from now on, and an old one must not pass for a new one.
    const kind = rollKindOf(target);
    if (tasks.has(ROLL) && kind !== rollKindOf(live.value)) before = await step.api.rolls.latest(step.id, kind);
    if (tasks.has(ROLL)) await rollInstances(step, before);
    else await reportUnrolled(step);
    if (tasks.has(DUE)) throw new Stale("Its schedule moved on during a roll. Deploy again to set what is due.");
    return {
      outputs: hasWork && args.roll !== undefined ? await freshOutputs(step) : undefined,
      settled: [...unconfirmable(step, capacity), ...edits.filter(dropsIsEnabled)],
    };
  },

  delete: deleteGroup,
};

/** Sends an update. From the moment that it may have landed, the roll that it needs is pending. */
async function send(step: GroupUpdate, changes: JsonObject, { willRoll }: { willRoll: boolean }): Promise<void> {
  const { api, args, id, live, tasks } = step;
  const isNewlyPending = willRoll && !tasks.has(ROLL);
  if (willRoll) tasks.add(ROLL);
  const retags = args.autoApplyTags !== false && has(changes, "compute.launchSpecification.tags");
  // Without it, a stateful group would launch new instances and leave the paused ones, with their data, as they are.
  const resumes = isStatefulGroup(step.target) && Number(get(changes, "capacity.target")) > live.raw.capacity.target;
  try {
    await api.groups.update(id, changes, {
      ...(retags && { autoApplyTags: true }),
      ...(resumes && { shouldResumeStateful: true }),
    });
  } catch (error) {
    if (!(error instanceof ServiceError) || error.status >= 500) throw error;
    if (isNewlyPending) tasks.delete(ROLL);
    if (error.status !== 400) throw error;
    // Spot has no version to write against, and no known code for either race: a task fired, or a roll began.
    const [group, roll] = await Promise.all([
      api.groups.cache.fresh(id),
      api.rolls.latest(id, rollKindOf(live.value)),
    ]).catch(() => []);
    const hasMoved = (group && !isEqual(group.capacity, live.raw.capacity)) || (roll && isRunning(roll));
    throw hasMoved ? new Stale(error.message) : error;
  }
}
