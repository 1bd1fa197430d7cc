import has from "lodash/has";
import isEmpty from "lodash/isEmpty";
import isEqual from "lodash/isEqual";
import { ServiceError } from "../../api/errors";
import type { Group } from "../../api/spot/groups";
import { isRunning } from "../../api/spot/rolls";
import type { JsonObject } from "../../diff";
import { elastigroupDefinition } from "../../resources/spot/elastigroup";
import { scheduleTasksOf } from "../../resources/spot/expansion";
import type { GroupArgs } from "../../resources/spot/schema";
import { type Handler, Stale } from "../handler";
import { capacityToSend, changesSchedule, DUE, startingCapacity } from "./capacity";
import { changesToSend, groupToCreate, valueOf } from "./group-wire";
import { freshOutputs, outputsOf } from "./last-seen";
import { clearTheWay, ROLL, rollInstances, startedRollOf } from "./rolling";
import { type GroupUpdate, type RawGroup, type SpotApi, spotScope } from "./scope";
import { reportUnrolled, takeUpRoll } from "./unfinished-roll";

export const elastigroup: Handler<GroupArgs, SpotApi, RawGroup> = {
  definition: elastigroupDefinition,
  scope: spotScope,
  timeoutMinutes: 120,

  computed: (args) => Promise.resolve({ scheduleTasks: scheduleTasksOf(args) }),

  async read(step, id) {
    const { api, applied, args, phase } = step;
    const group = await api.groups.catalogue.read(id, step);
    if (!group) return undefined;
    const isIdle = phase !== "read" && args.roll !== undefined && !(await api.groups.hasInstances(id));
    const watchesRolls = phase !== "delete" && (args.roll ?? applied?.roll) !== undefined;
    const latestRoll = watchesRolls ? await api.rolls.latest(id) : undefined;
    const outputs = outputsOf(step, group, latestRoll);
    return { value: valueOf(step, group), raw: { ...group, latestRoll }, outputs, isIdle };
  },

  find: ({ api, args }, options) => api.groups.catalogue.find(({ name }) => name === args.name, options),

  async create(step) {
    const { groups } = step.api;
    let made: Group | undefined;
    const id = await step.once(
      async () => (made = await groups.create(groupToCreate(step, startingCapacity(step)))).id,
    );
    groups.catalogue.expect(id);
    step.made(id);
    made ??= await groups.catalogue.fresh(id);
    return { id, value: made && valueOf(step, made), outputs: made && outputsOf(step, made) };
  },

  async update(step) {
    const { args, edits, live, target, tasks } = step;
    if (changesSchedule(step)) tasks.add(DUE);
    await takeUpRoll(step);
    const capacity = capacityToSend(step);
    const others = edits.filter(({ path }) => path[0] !== "capacity");
    const changes = { ...changesToSend(others, live.value, target), ...(!isEmpty(capacity) && { capacity }) };
    const willRoll = !live.isIdle && edits.some(({ effect }) => effect === "roll");

    const hasWork = !isEmpty(changes) || tasks.has(ROLL) || startedRollOf(step) !== undefined;
    const before = hasWork ? await clearTheWay(step, { willRoll }) : undefined;
    if (!isEmpty(changes)) await send(step, changes, { willRoll });
    step.landed(edits);
    tasks.delete(DUE);

    if (tasks.has(ROLL) && args.roll === undefined)
      step.warn("gives up its unfinished roll, as roll is no longer set.");
    const isEmptied = (capacity.target ?? live.raw.capacity.target) === 0;
    if (args.roll === undefined || live.isIdle || isEmptied) tasks.delete(ROLL);
    if (tasks.has(ROLL)) await rollInstances(step, before);
    else await reportUnrolled(step);
    if (tasks.has(DUE)) throw new Stale("Its schedule moved on during a roll. Deploy again to set what is due.");
    return { outputs: hasWork && args.roll !== undefined ? await freshOutputs(step, step.id) : undefined };
  },

  delete: ({ api }, id) => api.groups.remove(id),
};

/** Sends an update. From the moment that it may have landed, the roll that it needs is owed. */
async function send(step: GroupUpdate, changes: JsonObject, { willRoll }: { willRoll: boolean }): Promise<void> {
  const { api, args, id, live, tasks } = step;
  const isNewlyOwed = willRoll && !tasks.has(ROLL);
  if (willRoll) tasks.add(ROLL);
  const retags = args.autoApplyTags !== false && has(changes, "compute.launchSpecification.tags");
  try {
    await api.groups.update(id, changes, retags ? { autoApplyTags: true } : {});
  } catch (error) {
    if (!(error instanceof ServiceError) || error.status >= 500) throw error;
    if (isNewlyOwed) tasks.delete(ROLL);
    if (error.status !== 400) throw error;
    // Spot has no version to write against, and no known code for either race: a task fired, or a roll began.
    const [group, roll] = await Promise.all([api.groups.catalogue.fresh(id), api.rolls.latest(id)]).catch(() => []);
    const hasMoved = (group && !isEqual(group.capacity, live.raw.capacity)) || (roll && isRunning(roll));
    throw hasMoved ? new Stale(error.message) : error;
  }
}
