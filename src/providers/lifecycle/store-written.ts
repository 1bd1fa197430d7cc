import type { JsonObject } from "../../diff";
import { stampsOfHolders } from "./holding";
import { unconfirmedRemovals } from "./last-removals";
import type { Learnt, Operation } from "./operation";

/** The outputs to store for an object that was just brought to what is declared, and so is in its present holders. */
export function storeWritten(op: Operation, learnt: Learnt): JsonObject {
  const drift = [...(learnt.drift ?? op.state?.drift ?? []), ...unconfirmedRemovals(op)];
  return op.store({ ...learnt, drift, holders: stampsOfHolders(op) });
}
