import _ from "lodash";
import { type Measures, type Setting, withTrial } from "./trial.js";

export const STEPS = ["create", "unchanged", "resize", "destroy"] as const;

export type Lifetime = Record<(typeof STEPS)[number], Measures>;

/** The unchanged deploy is short and leaves all as it was, so its time is the median of a few, and its memory their peak. */
const REPEATS = 5;

export function measureLifetime(setting: Setting): Promise<Lifetime> {
  return withTrial(setting, async (trial) => {
    const create = await trial.up({ workers: 2 });
    if (!setting.isFloor && trial.emulator.clusters().length !== setting.count)
      throw new Error("The first deploy did not make the clusters.");
    const repeats: Measures[] = [];
    while (repeats.length < REPEATS) repeats.push(await trial.up({ workers: 2, refresh: true }));
    if (repeats.some(({ requests }) => requests.some(({ write }) => write)))
      throw new Error("An unchanged deploy sent a write.");
    const providerMegabytes = Math.max(..._.map(repeats, "providerMegabytes"));
    const unchanged = { ...(_.sortBy(repeats, "seconds")[REPEATS >> 1] as Measures), providerMegabytes };
    return { create, unchanged, resize: await trial.up({ workers: 3 }), destroy: await trial.destroy() };
  });
}
