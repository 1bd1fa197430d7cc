// What the handlers of objects that start and stop have in common. The tasks' names are kept in state.
import type { ReadCache } from "../api/read-cache";
import type { Step } from "./handler";
import { messageOf, Refusal } from "./lifecycle/failure";

/** The object was meant to come up, and has not been seen to. */
export const START = "start";
/** The object is to end stopped, and has not been told to stop. */
export const STOP = "stop";
/** Nobody has seen how the wait ended. */
export const AWAIT_START = "wait for the start";

export interface States<T> {
  /** What messages call the object. */
  readonly noun: string;
  /** The text for the resource's row while the object is between states, and else `undefined`. */
  statusOf(object: T): string | undefined;
  /** For a service that goes on showing a deleted object. */
  isDeleted?(object: T): boolean;
}

/** Waits until the object is no longer between states. All that wait on one cache share their polls. */
export function untilSettled<T>(
  step: Pick<Step<unknown, unknown>, "wait">,
  cache: ReadCache<T>,
  id: string,
  states: States<T>,
): Promise<T> {
  return step.wait<T>(
    async () => {
      const object = await cache.poll(id);
      if (object === undefined || states.isDeleted?.(object))
        throw new Error(`The ${states.noun} ${id} was deleted meanwhile. Deploy with --refresh to make it again.`);
      const status = states.statusOf(object);
      return status === undefined ? { done: object } : { status };
    },
    { isPaced: true },
  );
}

/** Stops an object that an edit has started. If `stop` fails, the error says that the object runs, and who will stop it. */
export async function stopAfterEdit(
  step: Pick<Step<unknown, unknown>, "phase" | "tasks">,
  stop: () => Promise<void>,
): Promise<void> {
  try {
    await stop();
  } catch (error) {
    // A failed adoption stores nothing, so no later deploy knows of the stop.
    const advice = step.phase === "adopt" ? "Stop it in the workspace." : "The next deploy stops it.";
    throw new Refusal(`was started by its edit, and could not be stopped again (${messageOf(error)}). ${advice}`);
  }
  step.tasks.delete(STOP);
}
