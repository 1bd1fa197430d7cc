import { limit } from "./limits";
import type { Runtime } from "./runtime";

/** What one poll finds: the result, or a few words on what is still going on. */
export type PollResult<T> = { readonly done: T } | { readonly status: string };

export interface WaitOptions {
  /** The time at which to give up, in milliseconds since the epoch. */
  readonly deadline: number;
  /** Is told the status and the time so far ("PENDING: finding instances, 2 min"), whenever that text changes, and "" at the end. */
  readonly onStatus?: (text: string) => void;
  /** Multiplies the longest pause, for work that takes many minutes. */
  readonly slowerBy?: number;
  /** The poll waits for its own turn, as a cache's poll does, so no pause is added. */
  readonly isPaced?: boolean;
}

export class WaitTimeout extends Error {}

/** Looks until there is a result: often at first, since much is over at once, and then at the polling interval. */
export async function waitFor<T>(
  runtime: Runtime,
  poll: () => Promise<PollResult<T>>,
  options: WaitOptions,
): Promise<T> {
  const { clock } = runtime;
  const start = clock.now();
  const longest = limit(runtime, "pollSeconds") * 1000 * Math.max(1, options.slowerBy ?? 1);
  let shown = "";
  for (let pause = Math.min(100, longest); ; pause = Math.min(pause * 2, longest)) {
    const found = await poll();
    if ("done" in found) {
      if (shown !== "") options.onStatus?.("");
      return found.done;
    }
    const text = `${found.status}, ${elapsed(clock.now() - start)}`;
    if (clock.now() >= options.deadline) throw new WaitTimeout(`Gave up waiting (${text}).`);
    if (text !== shown) options.onStatus?.((shown = text));
    if (!options.isPaced) await clock.sleep(pause);
  }
}

function elapsed(milliseconds: number): string {
  return milliseconds < 60_000
    ? `${Math.floor(milliseconds / 10_000) * 10} s`
    : `${Math.floor(milliseconds / 60_000)} min`;
}
