// A secret is lost with its scope, and a grant with its notebook, and neither shows that in its own arguments if the scope
// or the notebook is made again under the same name. So such a holder stores a random stamp when it is made, and each
// resource that it holds stores the stamps of its holders. One that finds another stamp looks whether its object is there.
import { randomBytes } from "node:crypto";
import { difference, uniq } from "lodash";
import { waitFor, WaitTimeout } from "../../api/wait";
import type { JsonObject } from "../../diff";
import { addressesOf, holdersIn, identityOf } from "../../resources/core";
import { replacedAncestor } from "./ancestors";
import { Refusal } from "./failure";
import type { Holder } from "./holders";
import type { Operation } from "./operation";

/** The engine may skip a replacement that it has announced, and tells nobody. */
const WAIT_FOR_HOLDER_MS = 180_000;

export const DEPEND_ON_IT = "Pass it the resource, or list the resource in its dependsOn";

/** The addresses by which others may name the operation's object, as it is stored. */
export function storedAddresses(op: Operation): string[] {
  const { definition } = op.handler;
  if (!definition.holds || !op.applied) return [];
  // Where the id is not at hand, it is the name for every holder that keeps its id through a replacement.
  const [name = ""] = identityOf(definition, op.applied);
  return addressesOf(definition.type, { ...op.applied, id: op.id ?? op.applied[name] });
}

/** Makes the object known to the resources that it holds. */
export function publish(op: Operation, holder: Holder): void {
  const { type, holds } = op.handler.definition;
  if (holds) op.deployment.holders.put(op.place, addressesOf(type, { ...op.wanted, id: op.id }), holder);
}

/** The stamp of whatever object another resource of the stack has at this one's address. */
export function standingStamp(op: Operation): string | undefined {
  const { type, holds } = op.handler.definition;
  const [address] = holds ? addressesOf(type, { id: op.id }) : [];
  return address === undefined ? undefined : op.deployment.holders.at(op.place, address)?.stamp;
}

export function newHolder({ subject }: Operation): Holder {
  return { subject, stamp: randomBytes(4).toString("hex"), isBeingMade: true };
}

/** The stamps to store with an object that has just been looked at or written. */
export function stampsOfHolders(op: Operation, args: JsonObject = op.wanted): string[] {
  return uniq(holdersOf(op, args).flatMap(({ stamp }) => stamp ?? [])).sort();
}

/** The holders that were made again since the resource last saw to its object, or that this deploy is to make again. */
export function remadeHolders(op: Operation): Holder[] {
  const { applied, wanted, state, handler } = op;
  const names = holdersIn(handler.definition.references, wanted);
  // An argument that is not known yet may still lead to the same holder.
  const kept = new Set(names.map(({ reference, address }) => address ?? reference));
  const seen = new Set(state?.holders);
  return uniq(
    holdersIn(handler.definition.references, applied ?? {}).flatMap(({ reference, address = "" }) => {
      const isNamed = kept.has(address) || kept.has(reference);
      const holders = isNamed ? op.deployment.holders.holdersOf(op.place, address) : [];
      return holders.filter(({ stamp }) => stamp !== undefined && !seen.has(stamp));
    }),
  );
}

/** Whether the object may have been lost with a holder: one was made again, or has left the stack. */
export function mayBeLost(op: Operation): boolean {
  const { applied, state, registration } = op;
  if (!applied || !state) return false;
  const isWholeStackKnown = registration?.context.holders !== undefined && !registration.context.stateError;
  const hasLeft = isWholeStackKnown && difference(state.holders, stampsOfHolders(op, applied)).length > 0;
  return hasLeft || remadeHolders(op).length > 0 || replacedAncestor(op) !== undefined;
}

/** A resource that names its holder as plain text does not depend on it, so the engine may run the two at once. */
export async function awaitHolders(op: Operation): Promise<void> {
  const { runtime } = op.deployment;
  const deadline = runtime.clock.now() + WAIT_FOR_HOLDER_MS;
  for (const holder of holdersOf(op, op.wanted).filter(({ isBeingMade }) => isBeingMade)) {
    const poll = (): Promise<{ done: undefined } | { status: string }> =>
      Promise.resolve(holder.isBeingMade ? { status: "waiting" } : { done: undefined });
    await waitFor(runtime, poll, { deadline }).catch((error: unknown) => {
      if (!(error instanceof WaitTimeout)) throw error;
      throw new Refusal(`needs ${holder.subject}, which this deploy has not made. ${DEPEND_ON_IT}, and deploy again.`);
    });
  }
}

function holdersOf(op: Operation, args: JsonObject): Holder[] {
  return holdersIn(op.handler.definition.references, args).flatMap(({ address = "" }) =>
    op.deployment.holders.holdersOf(op.place, address),
  );
}
