// A create looks for objects of its name, and then either takes one over or makes a new one. Whatever goes wrong, the object
// must end up in state if it may exist: a lost answer is followed by a look, and a later failure saves partial state.
import intersection from "lodash/intersection";
import pickBy from "lodash/pickBy";
import union from "lodash/union";
import { LostAnswer, ServiceError } from "../../api/errors";
import { backOff } from "../../api/http";
import { inquire } from "../../api/insist";
import { compact, fixedValues, type JsonObject } from "../../diff";
import { Stale, type Step } from "../handler";
import { CREATE, FINISH, messageOf, PartialFailure, Refusal } from "./failure";
import { awaitHolders, mayBeLost, newHolder, publish, standingStamp } from "./holding";
import { look, LOOKS_AFTER_CREATE } from "./look";
import { chooseAmong, holdName, nameKey, noteGivenUp } from "./namesakes";
import type { Operation } from "./operation";
import { adopt, complete, update } from "./update";

const CREATE_ATTEMPTS = 4;

/** How many replaced objects of other names a resource remembers, in case the program goes back to one of them. */
const PREDECESSORS_KEPT = 3;

/** The service has looked at the call and turned it down. */
const REFUSED = [400, 403, 404, 409];

interface Created {
  readonly id: string;
  readonly outs: JsonObject;
}

/** Makes the object, or adopts one where the program says so. */
export async function create(op: Operation): Promise<Created> {
  const { registration, deployment } = op;
  const replacement = registration?.replacement;
  const settle = (): void => {
    deployment.toCreate.delete(op.urn);
    if (replacement) noteGivenUp(op, replacement);
    if (replacement && !op.ownership.share(replacement.state.args)?.at)
      deployment.claims.releaseStored(replacement.state.notes.urn, replacement.id);
  };
  op.holder = replacement?.holder;
  try {
    await awaitOthers(op);
    const imported = op.declaration.notes.import;
    const created = await (imported === undefined ? findOrMake(op) : takeOver(op, imported));
    settle();
    return created;
  } catch (error) {
    if (error instanceof PartialFailure) settle();
    throw error;
  } finally {
    if (op.holder) op.holder.isBeingMade = false;
  }
}

/** Updates the object. It is made if its holder took it along, or if the create that left it in state did not happen. */
export async function updateOrMake(op: Operation, id: string): Promise<JsonObject> {
  op.ownership.releaseStored();
  await awaitOthers(op);
  const isLost = mayBeLost(op);
  if (isLost) op.tasks.add(FINISH);
  if (!(op.tasks.delete(CREATE) || isLost) || (await look(op, op.step("update"), id))) return update(op, id);
  op.tasks.clear();
  try {
    return (await make(op, op.step("create"), [], () => undefined)).outs;
  } finally {
    if (op.holder) op.holder.isBeingMade = false;
  }
}

/** Waits for the work of other resources that would make a read of this one's object stale. */
async function awaitOthers(op: Operation): Promise<void> {
  await awaitHolders(op);
  const share = op.ownership.share();
  if (share) await op.deployment.claims.afterRemovals(share.parent);
}

async function findOrMake(op: Operation): Promise<Created> {
  const step = op.step("create");
  const releaseName = await holdName(op);
  try {
    for (let attempt = 1; ; attempt++) {
      const existing = await op.handler.find?.(step, { afresh: attempt > 1 });
      const found = existing ? union(existing, op.deployment.made.get(nameKey(op))) : [];
      const id = await chooseAmong(op, found);
      rememberPredecessors(op, found, id);
      if (id !== undefined) return await takeOver(op, id);
      try {
        return await make(op, step, found, releaseName);
      } catch (error) {
        if (!(error instanceof Stale) || attempt === CREATE_ATTEMPTS) throw withCause(op, found, error);
        await step.runtime.clock.sleep(backOff(step.runtime, attempt));
      }
    }
  } finally {
    releaseName();
  }
}

/** A built-in object, or the user who deploys, outlives its delete, and then holds the name. */
function withCause({ registration }: Operation, namesakes: readonly string[], error: unknown): unknown {
  const { cause, clashes } = registration?.replacement ?? {};
  if (cause !== "forced" || !clashes || namesakes.length === 0 || error instanceof PartialFailure) return error;
  const advice =
    "If the old object is one that cannot be deleted, deploy without forcing the replacement, which keeps it.";
  return new Error(`${messageOf(error)} ${advice}`, { cause: error });
}

/** The engine deletes a replaced object only at the end of a deploy that succeeds, so a later one may still meet it. */
function rememberPredecessors(op: Operation, namesakes: readonly string[], taken: string | undefined): void {
  const { handler, deployment, registration } = op;
  if (!registration?.replacement || registration.replacement.moves || !(handler.find ?? handler.definition.holds))
    return;
  const { state, id } = registration.replacement;
  const isLeft = !deployment.deleted.has(state.notes.urn);
  const latest = id === undefined ? namesakes : [id];
  const all = union(state.predecessors, isLeft ? latest : []).filter((each) => each !== taken);
  op.predecessors = union(intersection(all, namesakes), all.slice(-PREDECESSORS_KEPT));
  const marks = {
    ...state.incarnations,
    ...(id !== undefined && { [id]: handler.incarnation?.stored(state.outputs) }),
  };
  op.incarnations = compact(pickBy(marks, (_mark, each) => op.predecessors.includes(each)));
}

async function takeOver(op: Operation, given: string): Promise<Created> {
  const id = (await op.handler.completeId?.(op.step("adopt"), given)) ?? given;
  op.id = id;
  op.holder ??= { subject: op.subject, stamp: standingStamp(op), isBeingMade: false };
  const outs = await adopt(op, id);
  publish(op, op.holder);
  if (op.registration) op.registration.hasAdopted = true;
  return { id, outs };
}

async function make(
  op: Operation,
  step: Step<JsonObject, unknown>,
  namesakes: readonly string[],
  releaseName: () => void,
): Promise<Created> {
  let partial: { id: string; outputs?: JsonObject } | undefined;
  let doubtful: string | undefined;
  const holder = (op.holder ??= newHolder(op));
  const record = (id: string, wasThere = false): void => {
    op.id = id;
    op.ownership.claim();
    op.deployment.made.set(nameKey(op), union(op.deployment.made.get(nameKey(op)), [id]));
    if (wasThere) holder.stamp = stampOfSurvivor(op);
    publish(op, holder);
  };
  op.ownership.claim();
  publish(op, holder);
  try {
    const { id, outputs, value, needsUpdate, wasThere } = await op.handler.create({
      ...step,
      once: (send) => sendOnce(op, step, namesakes, send),
      making: (id) => void (doubtful = id),
      made: (id, outputs) => {
        partial = { id, outputs };
        record(id);
        releaseName();
      },
    });
    record(id, wasThere);
    if (needsUpdate) {
      partial = { id, outputs };
      releaseName();
      return { id, outs: await complete(op, { ...step, outputs: outputs ?? {} }, id) };
    }
    return { id, outs: op.storeWritten({ outputs, fixed: value && fixedValues(op.rules, op.wanted, value) }) };
  } catch (error) {
    const isRefused = error instanceof Refusal || (error instanceof ServiceError && REFUSED.includes(error.status));
    if (!partial && doubtful !== undefined && !isRefused) {
      partial = { id: doubtful };
      op.id = doubtful;
      op.tasks.add(CREATE);
    }
    if (!partial) throw error;
    op.tasks.add(FINISH);
    throw new PartialFailure(error, partial.id, op.storeWritten({ outputs: partial.outputs }));
  }
}

/** An object that was there all along has lost nothing, so those that it holds must find the stamp that they know. */
function stampOfSurvivor(op: Operation): string | undefined {
  const replacement = op.registration?.replacement;
  const standing = standingStamp(op);
  return standing === op.holder?.stamp ? replacement?.state.stamp : standing;
}

async function sendOnce(
  op: Operation,
  step: Step<JsonObject, unknown>,
  namesakes: readonly string[],
  send: () => Promise<string>,
): Promise<string> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await send();
    } catch (error) {
      const find = op.handler.find?.bind(op.handler, step, { afresh: true });
      if (!(error instanceof LostAnswer) || !find) throw error;
      for (let looks = 1; looks <= LOOKS_AFTER_CREATE; looks++) {
        await step.runtime.clock.sleep(backOff(step.runtime, looks));
        const found = await inquire(step.runtime, error, find);
        const [id, ...more] = found.filter((other) => !namesakes.includes(other) && !op.ownership.manager(other));
        if (more.length > 0)
          throw new Error(
            `${error.message} Several such objects have appeared (${[id, ...more].join(", ")}). Import the right one.`,
            { cause: error },
          );
        if (id !== undefined) return id;
      }
      const isFinal = error.cause instanceof ServiceError && error.cause.status === 500;
      if (isFinal || attempt === CREATE_ATTEMPTS) throw error.cause;
    }
  }
}
