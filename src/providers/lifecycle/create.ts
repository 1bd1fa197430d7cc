// A create goes through these steps:
//
// 1. It waits for the resources whose work would make its reads stale, such as a parent that is being made.
// 2. With the `import` option, it adopts that object, and is done.
// 3. It lists the objects that already have its name. `namesakes.ts` picks one to adopt, refuses, or lets it go on.
// 4. `make.ts` has the handler make a new object. If the name turns out to be taken after all, it goes back to step 3.
//
// Whatever goes wrong in step 4, an object that may exist ends up in state. A failed adoption stores nothing.
import { union } from "lodash";
import { backOff } from "../../api/http";
import type { JsonObject } from "../../diff";
import { Stale } from "../handler";
import { needsReplacingToRemake } from "./ancestors";
import { CREATE, FINISH, messageOf, PartialFailure } from "./failure";
import { awaitHolders, mayBeLost, publish, standingStamp } from "./holding";
import { readLive } from "./read-live";
import { awaitLossWithAncestor } from "./loss-with-ancestor";
import { type Created, make } from "./make";
import { chooseAmong, holdName, nameKey, noteGivenUp } from "./namesakes";
import type { Operation } from "./operation";
import { rememberPredecessors } from "./predecessors";
import { CREATE_ATTEMPTS } from "./send-once";
import { toCreate } from "./to-create";
import { adopt, update } from "./update";

/** Makes the object, or adopts one where the program says so. */
export async function create(op: Operation): Promise<Created> {
  op.holder = op.registration?.replacement?.holder;
  try {
    await awaitLossWithAncestor(op);
    await awaitOthers(op);
    const imported = op.declaration.notes.import;
    const created = await (imported === undefined ? adoptOrMake(op) : adoptById(op, imported));
    noteInState(op);
    return created;
  } catch (error) {
    if (error instanceof PartialFailure) noteInState(op);
    throw error;
  } finally {
    if (op.holder) op.holder.isBeingMade = false;
  }
}

/** Updates the object. It is made if it was deleted with its holder, or if the create that left it in state did not happen. */
export async function updateOrMake(op: Operation, id: string): Promise<JsonObject> {
  op.ownership.releaseStored();
  await awaitOthers(op);
  const isHolderNew = mayBeLost(op);
  if (isHolderNew) op.tasks.add(FINISH);
  const mayBeMissing = op.tasks.delete(CREATE) || (isHolderNew && !needsReplacingToRemake(op));
  if (!mayBeMissing || (await readLive(op, op.step("update"), id))) return update(op, id);

  op.tasks.clear();
  try {
    return (await make(op, op.step("create"))).outs;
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

async function adoptOrMake(op: Operation): Promise<Created> {
  const step = op.step("create");
  const releaseName = await holdName(op);
  try {
    for (let attempt = 1; ; attempt++) {
      const listed = await op.handler.find?.(step, { skipCache: attempt > 1 });
      // A list may not show yet what this deploy has just made.
      const namesakes = listed ? union(listed, op.deployment.made.get(nameKey(op))) : [];
      const toAdopt = await chooseAmong(op, namesakes);
      rememberPredecessors(op, namesakes, toAdopt);
      if (toAdopt !== undefined) return await adoptById(op, toAdopt);
      try {
        return await make(op, step, { namesakes, onMade: releaseName });
      } catch (error) {
        if (!(error instanceof Stale) || attempt === CREATE_ATTEMPTS) throw withForcedAdvice(op, namesakes, error);
        await step.runtime.clock.sleep(backOff(step.runtime, attempt));
      }
    }
  } finally {
    releaseName();
  }
}

async function adoptById(op: Operation, given: string): Promise<Created> {
  const id = (await op.handler.completeId?.(op.step("adopt"), given)) ?? given;
  op.id = id;
  op.holder ??= { subject: op.subject, stamp: standingStamp(op), isBeingMade: false };
  const outs = await adopt(op, id);
  publish(op, op.holder);
  if (op.registration) op.registration.hasAdopted = true;
  return { id, outs };
}

/** The new object is about to enter state, so the resource stops claiming the one that it replaces. */
function noteInState(op: Operation): void {
  const { deployment } = op;
  const replacement = op.registration?.replacement;
  toCreate(deployment).delete(op.urn);
  if (!replacement) return;
  noteGivenUp(op, replacement);
  // The engine resumes a replacement after a `diff` that found none, and that therefore claimed the old object.
  const { cause, id: oldId } = replacement;
  if (cause === "resumed" && oldId !== undefined && op.ownership.keyOf(oldId) !== op.ownership.keyOf(op.id ?? oldId))
    op.ownership.giveUp(oldId);
  if (!op.ownership.share(replacement.state.args)?.at)
    deployment.claims.releaseStored(replacement.state.notes.urn, replacement.id);
}

/** A built-in object, or the user who deploys, outlives the delete of a forced replacement, and then holds the name. */
function withForcedAdvice({ registration }: Operation, namesakes: readonly string[], error: unknown): unknown {
  const { cause, clashes } = registration?.replacement ?? {};
  if (cause !== "forced" || !clashes || namesakes.length === 0 || error instanceof PartialFailure) return error;
  const advice =
    "If the old object is one that cannot be deleted, deploy without forcing the replacement, which keeps it.";
  return new Error(`${messageOf(error)} ${advice}`, { cause: error });
}
