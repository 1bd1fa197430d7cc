import type { Deployment } from "./deployment";
import type { Operation } from "./operation";

/** The resources for which the engine is to call `create`, by URN, until that has made or adopted the object. */
export function toCreate({ runtime }: Deployment): Map<string, Operation> {
  return runtime.shared(["resources to create"], () => new Map<string, Operation>());
}
