import { ServiceError, SignInError } from "../errors";
import { backOff } from "../http";
import type { Runtime } from "../runtime";

/** Reads can lag behind a write. With the default pauses, these span about 50 seconds. */
const MAX_READS = 10;

/** Reads until a write shows, and says whether it did. */
export async function showsInTime(runtime: Runtime, shows: () => Promise<boolean>): Promise<boolean> {
  for (let attempt = 1; !(await shows()); attempt++) {
    if (attempt === MAX_READS) return false;
    await runtime.clock.sleep(backOff(runtime, attempt));
  }
  return true;
}

/** The same for a removal. One that took away the caller's own access shows in that the read is refused. */
export function isRemovedInTime(runtime: Runtime, isRemoved: () => Promise<boolean>): Promise<boolean> {
  return showsInTime(runtime, isRemoved).catch((error: unknown) => {
    if (error instanceof SignInError || (error instanceof ServiceError && [401, 403].includes(error.status)))
      return true;
    // State keeps an object whose delete failed, and only a refresh can show that it has gone all the same.
    const advice = "The service had accepted the removal, which could not be confirmed. Deploy again with --refresh.";
    throw error instanceof Error ? Object.assign(error, { message: `${error.message} ${advice}` }) : error;
  });
}

/** Throws unless a removal shows. `what` names it, as in `"the revocation"`. */
export async function confirmRemoval(runtime: Runtime, what: string, isRemoved: () => Promise<boolean>): Promise<void> {
  if (await isRemovedInTime(runtime, isRemoved)) return;
  throw new Error(
    `the service accepted ${what}, but reads do not show it. Check that nothing else, such as an identity provider, ` +
      `puts it back, and deploy again.`,
  );
}
