import _ from "lodash";
import type { Measures } from "./trial.js";

/** The run with the median time, and the peak memory of them all. */
export function summaryOf(runs: readonly Measures[]): Measures {
  const providerMegabytes = Math.max(..._.map(runs, "providerMegabytes"));
  return { ...(_.sortBy(runs, "seconds")[runs.length >> 1] as Measures), providerMegabytes };
}
