import { holdsUnknown, type JsonObject, stableText } from "../../diff";
import { isSamePlace } from "../../resources/connections";
import { addressesOf, listed, nameOf, subjectOf } from "../../resources/core";
import type { Registration } from "./deployment";
import { Refusal } from "./failure";
import { storedAddresses } from "./holding";
import { awaitLossWithAncestor } from "./loss-with-ancestor";
import type { Operation } from "./operation";
import { toCreate } from "./to-create";

/** Deletes the object, unless another resource declares it or may still do so. */
export async function remove(op: Operation, id: string): Promise<void> {
  const { deployment, ownership } = op;
  ownership.releaseStored();
  const successor = waitingSuccessor(op, id);
  // The ancestor's own delete takes the object. If that one is refused, this object must stay as well.
  if (successor?.registration?.replacement?.cause === "ancestor") return awaitLossWithAncestor(successor);
  try {
    if (!successor) refuseBeforeHandover(op, id);
    if (isDeclared(op, id, successor?.urn) || successor?.ownership.managerInStack(id) !== undefined) return;
    if (!successor && ownership.hasUntargetedManager(id)) return;
    const isRemoved = !successor && !deployment.deletedFirst.has(id);
    // The stored name of an object with a global id may be another's by now, so its handler asks once it has found it.
    if (isRemoved && !op.handler.definition.hasGlobalIds) refuseWhileHolding(op, storedAddresses(op));
    refuseWhileClaimsAreUnknown(op);
    const removal = deleteObject(op, id, successor?.urn, isRemoved);
    const share = ownership.share();
    await (share ? deployment.claims.whileRemoving(share.parent, removal) : removal);
    deployment.deleted.add(op.urn);
  } catch (error) {
    const holder = successor?.registration?.replacement?.holder;
    if (holder) holder.isBeingMade = false;
    throw error;
  }
}

async function deleteObject(
  op: Operation,
  id: string,
  successorUrn: string | undefined,
  isRemoved: boolean,
): Promise<void> {
  const refuseWhileNamed = (fields: JsonObject): void => {
    if (!isRemoved) return;
    refuseWhileHolding(op, addressesOf(op.handler.definition.type, fields));
    refuseWhileAncestor(op, id);
  };
  const { outgoingValues } = op.deployment;
  const step = {
    ...op.step("delete", successorUrn ?? ""),
    successor: declaredNow(op),
    outgoingValues,
    refuseWhileNamed,
  };
  try {
    await op.handler.delete(step, id);
  } catch (error) {
    if (!(await op.hasVanished(error))) throw error;
  }
}

/** What the program declares for the resource whose object is being deleted. It has none if the resource was removed. */
function declaredNow({ deployment: { registrations }, urn, id = "", handler }: Operation): JsonObject | undefined {
  // An object that a replacement left behind keeps the URN that it had, while the resource may take others through aliases.
  const isHeir = ({ before, handler: other }: Registration): boolean =>
    before?.state.notes.urn === urn ||
    (handler.definition.hasGlobalIds === true && other === handler && !!before?.state.predecessors.includes(id));
  return (registrations.get(urn) ?? [...registrations.values()].find(isHeir))?.wanted;
}

/** The resource that is replacing this object, has passed the guards, and waits for the delete to make the new one. */
function waitingSuccessor({ deployment, urn }: Operation, id: string): Operation | undefined {
  return [...toCreate(deployment).values()].find(({ registration }) => {
    const replacement = registration?.replacement;
    return replacement?.state.notes.urn === urn && (replacement.id ?? id) === id;
  });
}

function isDeclared(op: Operation, id: string, except: string | undefined): boolean {
  const { parent, items, isIrreversible } = op.ownership.whole(id);
  const holdings = items.map((item) => op.ownership.others(parent, item, except).find((other) => other.item === item));
  if (holdings.includes(undefined)) return false;
  const own = op.deployment.registrations.get(op.urn);
  if (own?.hasAdopted && own.context.stateError !== undefined && holdings[0]?.key === op.urn) {
    throw new Refusal(
      `adopted its own object (${id}), which was therefore not replaced. A forced replacement can cause that. To ` +
        `replace the object, take the resource out of the program for one deploy.`,
    );
  }
  const others = holdings.flatMap((holding) => (holding && holding.key !== op.urn ? holding.subject : []));
  // An object that can be adopted has simply changed hands.
  if (isIrreversible && !op.handler.find && others.length > 0)
    op.warn(`stays with all that it holds, as ${listed(others)} needs it.`);
  return true;
}

/** Under `--continue-on-error` the engine deletes what is no longer declared even if what was to take it over has failed. */
function refuseBeforeHandover(op: Operation, id: string): void {
  const { deployment, handler, ownership } = op;
  const { definition } = handler;
  for (const other of toCreate(deployment).values()) {
    const mayMeet = definition.hasGlobalIds ?? (holdsUnknown(other.place) || isSamePlace(other.place, op.place));
    if (other.handler !== handler || !mayMeet) continue;
    // What has a global id is imported by the name that it declares.
    const imported = definition.hasGlobalIds ? undefined : other.declaration.notes.import;
    if (imported === undefined ? !mayHaveSameName(op, other) : !isSameId(op, id, imported)) continue;
    throw new Refusal(
      `was not deleted, as ${other.subject} may declare the same object (${ownership.keyOf(id)}) and has not taken it over. ` +
        `Fix what stopped that resource, and deploy again. If this is a forced replacement, make it in a deploy of its own.`,
    );
  }
}

function mayHaveSameName({ handler, wanted, state }: Operation, other: Operation): boolean {
  const { definition } = handler;
  if (!handler.find) return false;
  const { nameField = "" } = definition;
  // An adopter goes by the live name, and state lacks that after a kill or after someone else's rename.
  if (definition.nameField && other.wanted.ifExists === "adopt") return true;
  if (state?.drift.some(({ path }) => path === nameField)) return true;
  if (!definition.hasGlobalIds) return nameOf(definition, wanted) === nameOf(definition, other.wanted);
  // The names of its parents tell nothing: they may have been renamed, and are unknown after a parent's step has failed.
  const [stored, declared] = [wanted, other.wanted].map((args) => stableText(args[nameField]).toLowerCase());
  return stored === declared || holdsUnknown(other.wanted[nameField]);
}

function refuseWhileHolding(op: Operation, addresses: readonly string[]): void {
  const child = op.handler.definition.holds?.staysWhileNamed && op.deployment.holders.childOf(op.place, addresses);
  if (child) {
    throw new Refusal(
      `was not deleted, as ${child} still names it and would be lost with it. Remove or change that resource too, ` +
        `or declare this one again.`,
    );
  }
}

/** After renames, a declared object can lie in this one although its arguments name another. */
function refuseWhileAncestor({ deployment, handler }: Operation, id: string): void {
  if (!handler.definition.holds?.staysWhileNamed) return;
  for (const [urn, { handler: child, before, replacement }] of deployment.registrations) {
    if (replacement || !before || !child.find) continue;
    if (!child.definition.ancestorIds?.(before.state.outputs).includes(id)) continue;
    throw new Refusal(
      `was not deleted, as ${subjectOf(child.definition.type, urn)} lies in it and would be lost with it. Remove that resource too, or ` +
        `declare this one again.`,
    );
  }
}

/** The `import` option takes the service's own id, which the stored one may hold among other things. */
function isSameId({ ownership }: Operation, id: string, imported: string): boolean {
  return ownership.keyOf(id) === ownership.keyOf(imported) || id.split(/[=&#]/).includes(imported);
}

/** An item that is claimed is kept, or else made again by the resource's own replacement. */
function refuseWhileClaimsAreUnknown(op: Operation): void {
  const { ownership } = op;
  const share = ownership.share();
  if (!share) return;
  for (const item of [...share.items, ...op.pending().flatMap((path) => ownership.itemAt(share, path) ?? [])]) {
    const claimant = ownership.isClaimed(share.parent, item) ? undefined : ownership.possibleClaimant(share, item);
    if (!claimant) continue;
    throw new Refusal(
      `removed nothing, as that cannot be undone and ${claimant.subject} may declare the same, which is not known ` +
        `until the engine reaches it. Deploy again with that resource included, and without deleteBeforeReplace.`,
    );
  }
}
