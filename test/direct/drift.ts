import { Runtime } from "../../src/api/runtime.js";
import { examine, type ExamineOptions } from "../../src/cli/drift/examine.js";
import type { Emulator } from "../../src/emulator/index.js";
import { TYPE_PREFIX } from "../../src/resources/core/index.js";
import type { Environment } from "../engine/environment.js";
import { skippingClock } from "./clock.js";
import type { DirectStack } from "./stack.js";
import { asSent, urnOf } from "./state.js";

/** What `plumbline drift` reports of a stack. The service's log then holds its calls alone. */
export function driftOf(stack: DirectStack, service: Emulator, env?: Environment, options?: ExamineOptions) {
  const resources = stack.state.map(({ type, name, id, outputs, isCondemned, isPendingReplacement }) => ({
    urn: urnOf(type, name),
    type: TYPE_PREFIX + type,
    id,
    outputs: asSent(outputs),
    delete: isCondemned,
    pendingReplacement: isPendingReplacement,
  }));
  service.clearLog();
  return examine(new Runtime({ env: { ...service.env, ...env }, clock: skippingClock(service) }), resources, options);
}
