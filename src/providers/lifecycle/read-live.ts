import { backOff } from "../../api/http";
import type { JsonObject } from "../../diff";
import type { Live, Step } from "../handler";
import { FINISH } from "./failure";
import type { Operation } from "./operation";

/** Reads lag behind creates, so one read that finds nothing proves little. */
export const READS_AFTER_CREATE = 3;

/** Reads the object. One that a failed deploy left may have been made a moment ago, and is not given up at once. */
export async function readLive(
  op: Operation,
  step: Step<JsonObject, unknown>,
  id: string,
): Promise<Live<unknown> | undefined> {
  for (let attempt = 1; ; attempt++) {
    const live = await op.handler.read(step, id);
    if (live || !op.state?.tasks.includes(FINISH) || attempt > READS_AFTER_CREATE) return live;
    await step.runtime.clock.sleep(backOff(step.runtime, attempt));
  }
}

/** The same, where an object whose workspace is surely gone counts as gone too. */
export function readIfThere(
  op: Operation,
  step: Step<JsonObject, unknown>,
  id: string,
): Promise<Live<unknown> | undefined> {
  return readLive(op, step, id).catch(async (error: unknown) => {
    if (await op.hasVanished(error)) return undefined;
    throw error;
  });
}
