import { LostAnswer, ServiceError } from "../../api/errors";
import { backOff } from "../../api/http";
import { confirmOutcome } from "../../api/retry";
import type { JsonObject } from "../../diff";
import type { Step } from "../handler";
import { READS_AFTER_CREATE } from "./read-live";
import type { Operation } from "./operation";

export const CREATE_ATTEMPTS = 4;

/** Sends a create, and gives the new id. After a lost answer it is sent again only if no new object has appeared. */
export async function sendOnce(
  op: Operation,
  step: Step<JsonObject, unknown>,
  namesakes: readonly string[],
  send: () => Promise<string>,
): Promise<string> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await send();
    } catch (error) {
      if (!(error instanceof LostAnswer) || !op.handler.find) throw error;
      const id = await findNewObject(op, step, namesakes, error);
      if (id !== undefined) return id;
      // A 500 that made nothing is most often a fault in the request, which would come again.
      const isFinal = error.cause instanceof ServiceError && error.cause.status === 500;
      if (isFinal || attempt === CREATE_ATTEMPTS) throw error.cause;
    }
  }
}

/** The object of this name that was not there before the create, and that no other resource manages. */
async function findNewObject(
  op: Operation,
  step: Step<JsonObject, unknown>,
  namesakes: readonly string[],
  lost: LostAnswer,
): Promise<string | undefined> {
  for (let attempt = 1; attempt <= READS_AFTER_CREATE; attempt++) {
    await step.runtime.clock.sleep(backOff(step.runtime, attempt));
    const found = await confirmOutcome(
      step.runtime,
      lost,
      async () => (await op.handler.find?.(step, { skipCache: true })) ?? [],
    );
    const ids = found.filter((id) => !namesakes.includes(id) && !op.ownership.manager(id));
    if (ids.length > 1) {
      const advice = `Several such objects have appeared (${ids.join(", ")}). Import the right one.`;
      throw new Error(`${lost.message} ${advice}`, { cause: lost });
    }
    if (ids[0] !== undefined) return ids[0];
  }
  return undefined;
}
