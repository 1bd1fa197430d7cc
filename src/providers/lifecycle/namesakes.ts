import { difference, intersection, partition } from "lodash";
import { member, stableText } from "../../diff";
import { allowsNamesakes, identityOf, listed, nameOf } from "../../resources/core";
import type { Replacement } from "./deployment";
import { Refusal } from "./failure";
import { readLive } from "./read-live";
import type { Operation } from "./operation";

/**
 * Decides what a create does about the objects that already have its name. Gives the one to take over, if any, and throws
 * if one is in the way.
 */
export async function chooseAmong(op: Operation, found: readonly string[]): Promise<string | undefined> {
  const replacement = op.registration?.replacement;
  // Elsewhere the same id may be another object's: a user has one id in every workspace, and a scope goes by its name.
  if (!replacement || replacement.moves) return toAdopt(op, found);

  const own = found.filter((id) => isPredecessor(op, replacement, id));
  const earlier = intersection(difference(found, own), replacement.state.predecessors);
  const undone = replacement.cause === "changed" ? await undoneReplacement(op, replacement, earlier) : undefined;
  if (undone !== undefined) return undone;
  if (!replacement.clashes) {
    if (own[0] !== undefined && op.handler.definition.hasGlobalIds) {
      throw new Refusal(
        `was not replaced, as its object (${own[0]}) already has the new name, and the two cannot both exist. Deploy ` +
          `that name first, with nothing that replaces the object.`,
      );
    }
    refuseUnrecognisable(op, replacement, earlier);
    const canStand = allowsNamesakes(op.handler.definition) ? [...own, ...earlier] : own;
    return toAdopt(op, difference(found, canStand));
  }

  // A list may still show what was deleted a moment ago.
  const gone = op.deployment.deleted.has(replacement.state.notes.urn) ? [...own] : [];
  for (const id of difference(own, gone)) {
    const live = await readLive(op, op.step("adopt"), id);
    const mark = op.handler.incarnation?.stored(replacement.state.outputs);
    if (!live) gone.push(id);
    else if (mark === undefined || mark === op.handler.incarnation?.live(live.raw))
      return survivor(op, replacement, id);
  }
  return toAdopt(op, difference(found, gone, allowsNamesakes(op.handler.definition) ? earlier : []));
}

/** Without its id, the old object is known by its name. That only lets a create go ahead, and never picks what is deleted. */
function isPredecessor(op: Operation, { id: known, state }: Replacement, id: string): boolean {
  const { definition } = op.handler;
  if (known === undefined) return nameOf(definition, state.args) === nameOf(definition, op.declaration.args);
  // An Azure workspace is found by its ARM id, with which its stored id ends.
  const [stored, found] = [op.ownership.keyOf(known), op.ownership.keyOf(id)];
  return stored === found || stored.endsWith(`#${found}`);
}

/**
 * An object that the resource replaced earlier, that is still there and needs at most an edit. The program then undoes a
 * replacement that failed half-way, and whatever still uses that object needs it to stay.
 */
async function undoneReplacement(
  op: Operation,
  { state }: Replacement,
  earlier: readonly string[],
): Promise<string | undefined> {
  const { incarnation } = op.handler;
  for (const id of earlier) {
    const live = op.ownership.managerInStack(id) ? undefined : await readLive(op, op.step("adopt"), id);
    if (!live || op.reconcile(live.value).edits.some(({ effect }) => effect !== "inPlace")) continue;
    // Where the id is only a name, someone else may have used it since.
    const mark = member(state.incarnations, id);
    if (!incarnation || (mark !== undefined && mark === incarnation.live(live.raw))) return id;
  }
  return undefined;
}

/** Nothing tells a scope from a later one of its name, so only the user can say whether it is the resource's own. */
function refuseUnrecognisable(op: Operation, { state }: Replacement, [id]: readonly string[]): void {
  const { incarnation } = op.handler;
  if (id === undefined || !incarnation || incarnation.stored(state.outputs) !== undefined) return;
  if (op.wanted.ifExists === "adopt" || op.ownership.isClaimed(givenUpOf(op), op.ownership.keyOf(id))) return;
  throw new Refusal(
    `was not created, as ${id} exists. The resource had an object of that name before it was replaced. If a deploy ` +
      `failed before it had deleted that one, set ifExists: "adopt" to take it back. If it is someone else's, pick another name.`,
  );
}

/** The old object holds the name, as the engine did not delete it. Undoing the change takes it back. */
function survivor(op: Operation, { cause }: Replacement, id: string): string {
  if (cause === "resumed" || (cause === "changed" && op.wanted.ifExists === "adopt")) return id;
  const wayOut =
    cause === "forced"
      ? "Deploy without forcing the replacement, which keeps it."
      : 'Undo the change and deploy, which keeps it. If a deploy that was cut off made it anew, set ifExists: "adopt".';
  throw new Refusal(
    `was not replaced, as its object (${id}) is still there and the two cannot both exist. Pulumi does not delete it ` +
      `first under retainOnDelete, deletedWith or deleteBeforeReplace: false. ${wayOut}`,
  );
}

const givenUpOf = ({ handler }: Operation): string => `replaced ${handler.definition.type}`;

/** A replaced object keeps its name until the end of the deploy, and a resource that now declares that name takes it over. */
export function noteGivenUp(op: Operation, { id, state, moves }: Replacement): void {
  const isKept = op.registration?.context.isRetained ?? op.deployment.deleted.has(state.notes.urn);
  if (id !== undefined && id !== op.id && !moves && !isKept)
    op.ownership.add({ parent: givenUpOf(op), items: [op.ownership.keyOf(id)] });
}

function toAdopt(op: Operation, found: readonly string[]): string | undefined {
  const { definition } = op.handler;
  const [givenUp, namesakes] = partition(found, (each) =>
    op.ownership.isClaimed(givenUpOf(op), op.ownership.keyOf(each)),
  );
  if (givenUp[0] !== undefined && (!allowsNamesakes(definition) || op.wanted.ifExists === "adopt")) return givenUp[0];
  const { ifExists = "fail" } = op.wanted;
  const [id] = namesakes;
  if (id === undefined || ifExists === "createAnother") return undefined;
  if (ifExists === "adopt" && namesakes.length === 1) return id;

  const identity = listed(identityOf(definition, op.wanted));
  if (ifExists === "adopt") {
    throw new Refusal(
      `has several objects with its ${identity} to adopt (${namesakes.join(", ")}). Pick one with the import option.`,
    );
  }
  const another = allowsNamesakes(definition) ? ` To make one more, set ifExists: "createAnother".` : "";
  throw new Refusal(
    `was not created, because an object with its ${identity} exists (${namesakes.join(", ")}). ` +
      `Give it another name, such as one that holds pulumi.getStack().${another} Another stack may manage that object, ` +
      `and adopting it would let this one rewrite and delete it. If it is yours, or a resource of this stack has given up the name, set ifExists: "adopt", or the option ` +
      `import: ${JSON.stringify(id)}; if a resource of another provider manages it, set retainOnDelete on that resource ` +
      `first. If you renamed this resource, give its old name in aliases, and force no replacement in that deploy.`,
  );
}

export function nameKey(op: Operation): string {
  const { definition } = op.handler;
  const { place } = op;
  const name = identityOf(definition, op.wanted).map((field) => member(op.wanted, field) ?? null);
  return stableText([definition.type, member(place, "workspaceId") ?? member(place, "host") ?? place ?? null, ...name]);
}

/** Creates of one name take turns from the search for namesakes until the object exists, so that each sees the other's. */
export function holdName(op: Operation): Promise<() => void> {
  if (!op.handler.find) return Promise.resolve(() => undefined);
  return new Promise((held) => {
    void op.deployment.runtime.inTurn([nameKey(op).toLowerCase()], () => new Promise<void>((release) => held(release)));
  });
}
