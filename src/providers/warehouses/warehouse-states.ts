// Sees a warehouse to the state in which a deploy should leave it. What is still to do is in `step.tasks`, so a deploy
// that fails leaves it in state for the next.
import { isBusy, isDeleted, isStopped, type WarehouseDetails, type Warehouses } from "../../api/warehouses/warehouses";
import type { WarehouseDeclaration } from "../../resources/warehouses/warehouse";
import type { Step } from "../handler";
import { AWAIT_START, START, STOP, stopAfterEdit, untilSettled } from "../starting";

export type WarehouseStep = Step<WarehouseDeclaration, Warehouses>;

/** `stopAfterCreate` is still to be honoured. Unlike the stop after an edit, it waits for the start, and can be undeclared. */
export const STOP_AFTER_CREATE = "stop after the first start";

/** Waits until the warehouse is no longer between states. */
export function settle(step: WarehouseStep, id: string): Promise<WarehouseDetails> {
  return untilSettled(step, step.api.cache, id, {
    noun: "warehouse",
    isDeleted,
    statusOf: (details) =>
      isBusy(details) ? [details.state, details.health?.summary].filter(Boolean).join(": ") : undefined,
  });
}

/** Why a stopped warehouse did not come up. Being stopped by someone, or for idleness, is not a failure. */
export function failureOf(details: WarehouseDetails): string | undefined {
  const { status, summary, details: more, failure_reason: reason } = details.health ?? {};
  if (!isStopped(details) || status === "HEALTHY" || (status ?? summary) === undefined) return undefined;
  return [reason?.code ?? status, summary, more].filter(Boolean).join("; ");
}

/** Asks for a start or a stop. A refusal does not count if the warehouse is on its way there, as after a lost answer. */
export async function ask({ api }: WarehouseStep, action: "start" | "stop", id: string): Promise<void> {
  try {
    await api.send(action, id);
  } catch (error) {
    const now = await api.cache.fresh(id).catch(() => undefined);
    if (!now || isStopped(now) !== (action === "stop")) throw error;
  }
}

/** Stops the warehouse that an edit has started. */
export function stopAgain(step: WarehouseStep, id: string): Promise<void> {
  return stopAfterEdit(step, () => ask(step, "stop", id));
}

/** Does what the tasks ask, and gives the warehouse as it was last seen. */
export async function conclude(step: WarehouseStep, id: string): Promise<WarehouseDetails | undefined> {
  const { api, args, tasks } = step;
  const look = (): Promise<WarehouseDetails | undefined> => (args.noWait ? api.cache.fresh(id) : settle(step, id));
  if (tasks.has(STOP)) {
    await stopAgain(step, id);
    return look();
  }

  const started = tasks.has(AWAIT_START) ? await awaitStart(step, id) : undefined;
  if (!tasks.has(STOP_AFTER_CREATE)) return started ?? look();
  await ask(step, "stop", id);
  tasks.delete(STOP_AFTER_CREATE);
  return look();
}

async function awaitStart(step: WarehouseStep, id: string): Promise<WarehouseDetails> {
  const details = await settle(step, id);
  step.tasks.delete(AWAIT_START);
  const failure = failureOf(details);
  if (failure !== undefined) {
    step.tasks.add(START);
    throw new Error(`The warehouse ${id} did not come up (${failure}). Fix that and deploy again.`);
  }
  if (isStopped(details)) step.warn("was stopped before it came up, and stays stopped.");
  return details;
}
