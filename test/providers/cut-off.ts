import _ from "lodash";
import type { Injection } from "../../src/emulator/kernel/faults.js";
import type { Emulator } from "../../src/emulator/index.js";
import type { DirectStack, Program } from "../direct/index.js";

/**
 * Stages a kill: deploys until the request that `at` names, which is refused, and then puts back the state from before.
 * Without `at`, the kill comes after the last write.
 */
export async function cutOff(
  service: Emulator,
  stack: DirectStack,
  program: Program,
  at?: Omit<Injection, "fault">,
): Promise<void> {
  const before = _.cloneDeep(stack.state);
  if (at) service.inject({ ...at, fault: { status: 403 } });
  await (at ? stack.failing : stack.trying).up(program);
  stack.state.splice(0, Infinity, ...before);
}
