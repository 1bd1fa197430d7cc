import type { LostAnswer } from "./errors";
import { backOff } from "./http";
import { limit } from "./limits";
import type { Runtime } from "./runtime";

const ATTEMPTS = 8;

/**
 * Finds out what became of a call whose answer was lost. Nothing else would ever know of an object that it made, so this
 * bears with errors that end other work at once. The work must be safe to repeat.
 */
export async function inquire<T>(runtime: Runtime, lost: LostAnswer, work: () => Promise<T>): Promise<T> {
  const deadline = runtime.clock.now() + limit(runtime, "retryTimeoutSeconds") * 1000;
  for (let attempt = 1; ; attempt++) {
    try {
      return await work();
    } catch (error) {
      const pause = backOff(runtime, attempt);
      if (attempt === ATTEMPTS || runtime.clock.now() + pause > deadline) {
        throw new Error(`${lost.message} Finding out failed too: ${(error as Error).message}`, { cause: error });
      }
      await runtime.clock.sleep(pause);
    }
  }
}
