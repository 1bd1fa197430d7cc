// An edit leaves a warehouse starting, whatever its state was. So each edit brings a task with it: to stop a warehouse that
// was stopped, or to wait for one that was running. The task is noted before the call, as its answer may be lost.
import { isEqual, noop } from "lodash";
import { isWrongState } from "../../api/compute/clusters";
import { LostAnswer } from "../../api/errors";
import { backOff } from "../../api/http";
import { isStopped, type WarehouseDetails, type Warehouses } from "../../api/warehouses/warehouses";
import { member } from "../../diff";
import type { WarehouseSettings } from "../../resources/warehouses/settings";
import type { WarehouseDeclaration } from "../../resources/warehouses/warehouse";
import { Stale, type Updated, type UpdateStep } from "../handler";
import { messageOf } from "../lifecycle/failure";
import { AWAIT_START, START, STOP } from "../starting";
import { requestOf, settingsOf, settingsToEdit } from "./warehouse-settings";
import { ask, conclude, failureOf, settle, STOP_AFTER_CREATE, stopAgain } from "./warehouse-states";

type WarehouseUpdate = UpdateStep<WarehouseDeclaration, Warehouses, WarehouseDetails>;

export async function updateWarehouse(step: WarehouseUpdate): Promise<Updated> {
  const { args, edits, id, live, tasks } = step;
  reviewTasks(step);
  const sent = await editIfNeeded(step).catch(async (error: unknown) => {
    // The edit's error is the one to report. If this stop fails as well, its task stays.
    if (tasks.has(STOP) && !(error instanceof Stale)) await stopAgain(step, id).catch(noop);
    throw error;
  });
  // A setting that is dropped at its default reads as it did before, and rightly so.
  const settled = edits.filter(({ path: [field = ""] }) => !sent || isEqual(member(sent, field), live.value[field]));
  if (!sent && [START, STOP, AWAIT_START, STOP_AFTER_CREATE].every((task) => !tasks.has(task))) return { settled };

  if (tasks.has(START) && !sent) await ask(step, "start", id);
  if (tasks.delete(START) && !args.noWait) tasks.add(AWAIT_START);
  const details = await conclude(step, id);
  return { outputs: details && { state: details.state }, value: details && settingsOf(details), settled };
}

/** Brings the tasks that an earlier deploy left up to date with the warehouse and the program. */
function reviewTasks(step: WarehouseUpdate): void {
  const { alreadyLive, args, live, tasks } = step;
  const failure = failureOf(live.raw);
  if (!args.stopAfterCreate) tasks.delete(STOP_AFTER_CREATE);
  if (isStopped(live.raw)) {
    if (tasks.delete(AWAIT_START) && failure !== undefined) tasks.add(START);
    if (!tasks.has(START)) tasks.delete(STOP_AFTER_CREATE);
    tasks.delete(STOP);
  } else if (tasks.delete(START)) {
    tasks.add(AWAIT_START);
  }

  // A deploy that is killed leaves no task, and its edit shows only in that the change is already there.
  if (alreadyLive.length > 0 && !tasks.has(STOP) && !tasks.has(START)) {
    if (live.raw.state === "STARTING") tasks.add(AWAIT_START);
    if (failure !== undefined)
      step.warn(`stopped with a failure (${failure}), and stays stopped. Start it if it should run.`);
  }
  if (args.noWait) tasks.delete(AWAIT_START);
}

/** Gives the settings that were sent, if an edit was needed. */
async function editIfNeeded(step: WarehouseUpdate): Promise<WarehouseSettings | undefined> {
  const { api, args, id, live, tasks } = step;
  const settings = settingsToEdit(step);
  if (!settings) return undefined;

  const endsStopped = tasks.has(STOP) || (isStopped(live.raw) && !tasks.has(START));
  const task = endsStopped ? STOP : args.noWait ? undefined : AWAIT_START;
  const added = task !== undefined && !tasks.has(task) ? task : undefined;
  if (added) tasks.add(added);
  try {
    await api.edit(id, requestOf(settings));
  } catch (error) {
    if (!(error instanceof LostAnswer)) {
      // A refused edit has started nothing, so whoever starts the warehouse later must not see it stopped.
      if (added) tasks.delete(added);
      if (!isWrongState(error)) throw error;
      await settle(step, id);
      throw new Stale(error.message);
    }
    if (!(await hasLanded(step))) throw new Stale(messageOf(error.cause));
  }
  step.landed(step.edits);
  return settings;
}

/** Whether an edit whose answer was lost was carried out. Sending it again would restart the warehouse twice. */
async function hasLanded({ api, id, live, runtime }: WarehouseUpdate): Promise<boolean> {
  await runtime.clock.sleep(backOff(runtime, 1));
  const now = await api.cache.fresh(id);
  if (!now) return false;
  return !isEqual(settingsOf(now), live.value) || (now.state === "STARTING" && live.raw.state !== "STARTING");
}
