import _ from "lodash";
import { type Measures, type Setting, withTrial } from "./trial.js";

export const STEPS = ["create", "unchanged", "resize", "destroy"] as const;

export type Lifetime = Record<(typeof STEPS)[number], Measures>;

/** The unchanged deploy is short and leaves all as it was, so its time is the median of a few. */
const REPEATS = 3;

export function measureLifetime(setting: Setting): Promise<Lifetime> {
  return withTrial(setting, async (trial) => {
    const create = await trial.up({ workers: 2 });
    const repeats: Measures[] = [];
    while (repeats.length < REPEATS) repeats.push(await trial.up({ workers: 2, refresh: true }));
    if (repeats.some(({ requests }) => requests.some(({ write }) => write)))
      throw new Error("An unchanged deploy sent a write.");
    const unchanged = _.sortBy(repeats, "seconds")[REPEATS >> 1] as Measures;
    return { create, unchanged, resize: await trial.up({ workers: 3 }), destroy: await trial.destroy() };
  });
}
