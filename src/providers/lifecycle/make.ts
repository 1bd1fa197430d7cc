// Has a handler make an object. The handler says how far it has come, and that decides what a failure leaves in state:
//
// | The handler has called | A failure leaves                                                      |
// | ---------------------- | --------------------------------------------------------------------- |
// | Nothing                | Nothing                                                               |
// | `making(id)`           | The id, unless the service refused. The next deploy reads, or creates |
// | `made(id)`             | The id and the outputs so far. The next deploy updates                |
import { union } from "lodash";
import { ServiceError } from "../../api/errors";
import { immutableHashesOf, type JsonObject } from "../../diff";
import type { Step } from "../handler";
import { CREATE, FINISH, PartialFailure, Refusal } from "./failure";
import type { Holder } from "./holders";
import { newHolder, publish, standingStamp } from "./holding";
import { nameKey } from "./namesakes";
import type { Operation } from "./operation";
import { sendOnce } from "./send-once";
import { storeWritten } from "./store-written";
import { complete } from "./update";

/** The statuses with which a service says that it has looked at a call and turned it down. */
const REFUSED = [400, 403, 404, 409];

export interface Created {
  readonly id: string;
  readonly outs: JsonObject;
}

interface MakeOptions {
  /** The objects that had this name before, and so cannot be the new one. */
  readonly namesakes?: readonly string[];
  /** Is called once the object exists, before any wait for it. */
  readonly onMade?: () => void;
}

interface Progress {
  readonly id: string;
  readonly outputs?: JsonObject;
  readonly surelyExists: boolean;
}

export async function make(
  op: Operation,
  step: Step<JsonObject, unknown>,
  { namesakes = [], onMade }: MakeOptions = {},
): Promise<Created> {
  const holder = (op.holder ??= newHolder(op));
  // An update that makes the object again cannot change the id that the engine has.
  const keptId = op.state && op.id;
  let progress: Progress | undefined;
  const made = (id: string, outputs?: JsonObject, wasThere = false): void => {
    progress = { id, outputs, surelyExists: true };
    showToOthers(op, holder, id, wasThere);
    onMade?.();
  };

  op.ownership.claim();
  publish(op, holder);
  try {
    const { outputs, value, needsUpdate, wasThere, ...creation } = await op.handler.create({
      ...step,
      namesakes,
      once: (send) => sendOnce(op, step, namesakes, send),
      making: (id) => void (progress = progress?.surelyExists ? progress : { id, surelyExists: false }),
      made,
    });
    const id = keptId ?? creation.id;
    made(id, outputs, wasThere);
    if (needsUpdate) return { id, outs: await complete(op, { ...step, outputs: outputs ?? {} }, id) };
    return {
      id,
      outs: storeWritten(op, { outputs, immutableHashes: value && immutableHashesOf(op.rules, op.wanted, value) }),
    };
  } catch (error) {
    throw withPartialState(op, progress, error);
  }
}

function withPartialState(op: Operation, progress: Progress | undefined, error: unknown): unknown {
  const isRefused = error instanceof Refusal || (error instanceof ServiceError && REFUSED.includes(error.status));
  if (!progress || (!progress.surelyExists && isRefused)) return error;
  op.id = progress.id;
  if (!progress.surelyExists) op.tasks.add(CREATE);
  op.tasks.add(FINISH);
  return new PartialFailure(error, progress.id, storeWritten(op, { outputs: progress.outputs }));
}

/** Tells the other resources of the deploy that the object exists, and whose it is. */
function showToOthers(op: Operation, holder: Holder, id: string, wasThere: boolean): void {
  op.id = id;
  op.ownership.claim();
  op.deployment.made.set(nameKey(op), union(op.deployment.made.get(nameKey(op)), [id]));
  if (wasThere) holder.stamp = stampOfSurvivor(op);
  publish(op, holder);
}

/** An object that was there all along has lost nothing, so those that it holds must find the stamp that they know. */
function stampOfSurvivor(op: Operation): string | undefined {
  const standing = standingStamp(op);
  return standing === op.holder?.stamp ? op.registration?.replacement?.state.stamp : standing;
}
