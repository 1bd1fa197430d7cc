import { type LostAnswer, NetworkError, ServiceError, SignInError } from "./errors";
import { backOff } from "./http";
import { limit } from "./limits";
import type { Runtime } from "./runtime";

const ATTEMPTS = 8;
const FAILED_CALLS = [ServiceError, NetworkError, SignInError];

/**
 * For work on an object that state cannot hold yet, where giving up would lose it: bears with failed calls that end
 * other work at once. The work must be safe to repeat.
 */
export async function retryAnyFailure<T>(runtime: Runtime, work: () => Promise<T>): Promise<T> {
  let deadline: number | undefined;
  for (let attempt = 1; ; attempt++) {
    try {
      return await work();
    } catch (error) {
      const pause = backOff(runtime, attempt);
      deadline ??= runtime.clock.now() + limit(runtime, "retryTimeoutSeconds") * 1000;
      const isSpent = attempt === ATTEMPTS || runtime.clock.now() + pause > deadline;
      if (isSpent || !FAILED_CALLS.some((kind) => error instanceof kind)) throw error;
      await runtime.clock.sleep(pause);
    }
  }
}

/** Finds out what became of a call whose answer was lost. */
export function confirmOutcome<T>(runtime: Runtime, lost: LostAnswer, work: () => Promise<T>): Promise<T> {
  return retryAnyFailure(runtime, work).catch((error: unknown) => {
    throw new Error(`${lost.message} Finding out failed too: ${(error as Error).message}`, { cause: error });
  });
}
