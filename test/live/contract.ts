import { PROMISES } from "../contract/promises.js";
import type { Offerings } from "./offerings.js";
import type { LiveSubject } from "./subject.js";
import { sweep } from "./sweep.js";
import type { Traffic } from "./traffic.js";
import { LiveTrial } from "./trial.js";
import type { Workspace } from "./workspace.js";

export interface Outcome {
  /** What was checked, such as a promise. */
  readonly name: string;
  /** One for each case that failed. */
  readonly failures: readonly Error[];
}

/** Puts a subject to each promise that has a case for it. */
export async function* liveContract(
  subject: LiveSubject,
  workspace: Workspace,
  offerings: Offerings,
  traffic: Traffic,
): AsyncGenerator<Outcome> {
  const stage = async () =>
    new LiveTrial({ type: subject.type, ...(await subject.stage(workspace, offerings)) }, workspace, traffic);
  let trial = await stage();
  for (const promise of PROMISES) {
    const failures: Error[] = [];
    const count = promise.cases(trial.subject).length;
    for (let index = 0; index < count; index++) {
      try {
        // Each staging has ids of its own, so the case is taken from the present one.
        await promise.cases(trial.subject)[index]?.(() => trial);
        if (subject.sharesStack) continue;
      } catch (error) {
        failures.push(error as Error);
      }
      await sweep(workspace, subject.makes);
      trial = await stage();
    }
    if (count > 0) yield { name: promise.name, failures };
  }
}
