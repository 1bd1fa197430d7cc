import _ from "lodash";
import type { Emulator } from "../../../src/emulator/index.js";
import type { DirectStack, Result } from "../../direct/index.js";

/** What goes wrong in a deploy, at its nth write or read. After a kill no call is made and no state is saved. */
export interface Trouble {
  readonly kind: "refused write" | "refused read" | "lost answer" | "kill";
  readonly after: number;
}

/** Among the errors of a deploy that was killed. */
export const KILLED = "killed";

/** Runs a deploy that meets the trouble. Any fault that `deploy` injects itself gives way to it. */
export async function inTrouble(
  service: Emulator,
  stack: DirectStack,
  trouble: Trouble | undefined,
  deploy: () => Promise<Result>,
): Promise<Result> {
  let saved: DirectStack["state"] | undefined;
  const kill = () => {
    saved = _.cloneDeep(stack.state);
    service.clearFaults();
    service.inject({ path: /./, times: Infinity, fault: { status: 400 } });
  };
  if (trouble) {
    const fault = { kill: { after: kill }, "lost answer": "lostAnswer" as const }[trouble.kind] ?? { status: 400 };
    service.inject({ path: /./, write: trouble.kind !== "refused read", skip: trouble.after, fault });
  }
  const result = await deploy();
  service.clearFaults();
  if (saved) {
    stack.state.splice(0, Infinity, ...saved);
    result.errors.push(KILLED);
  }
  return result;
}
