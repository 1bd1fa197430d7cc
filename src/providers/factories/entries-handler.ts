// The handler of a resource that owns some entries of a parent, such as members of a group, and shares that parent with
// other resources, other stacks and people. It never makes or deletes the parent.
//
// - A create waits for the parent and then runs as an update, so declaring an entry that is there takes it over.
// - The id is the parent's with a random ending, as several resources may each own a share of one parent.
// - The resources of a deploy read and write one parent in turns, so that none plans from what another is changing.
// - An entry is removed only if no resource of the stack claims it when the turn comes.
import { randomBytes } from "node:crypto";
import { partition, union } from "lodash";
import type { PollResult } from "../../api/wait";
import type { Edit, JsonObject } from "../../diff";
import { claimOf, type Definition } from "../../resources/core";
import type { Handler, Live, Scope, Step, Updated, UpdateStep } from "../handler";
import { Refusal } from "../lifecycle/failure";

/** For how long a new parent may be unknown to the service that keeps its entries. */
const PARENT_LAG_MS = 60_000;

export interface SharedParent {
  readonly id: string;
  /** The names under which resources claim its entries. The first is the one that names this parent alone. */
  readonly claimedAs: readonly [string, ...string[]];
  /** Sets its turns apart from those of a parent that has the same name elsewhere. */
  readonly host?: string;
  /** What state must keep in order to find it again. */
  readonly outputs?: JsonObject;
}

/** What is particular to one type. Entries go by the keys that the definition's claims and edits give them. */
export interface EntriesType<Args, Api, Parent extends SharedParent, Raw> {
  readonly definition: Definition<Args>;
  readonly scope: Scope<Api>;
  /** The parent that the resource names. It may take a call to tell, and `undefined` means that there is surely none. */
  parentOf(step: Step<Args, Api>): Parent | undefined | Promise<Parent | undefined>;
  /** Whether a parent can take entries yet. It is asked at create, where `parentOf` does not prove that. */
  isReady?(step: Step<Args, Api>, parent: Parent): Promise<boolean>;
  /** Says that no parent appeared, and what to do. It reads on from the resource's name. */
  noParent(args: Args): string;
  /** The keys that a delete removes. Default: those that are declared, and those whose change is pending. */
  ownedKeys?(step: Step<Args, Api>): string[];
  /** This and the two below run in the parent's turn. */
  read(step: Step<Args, Api>, parent: Parent): Promise<Live<Raw> | undefined>;
  update(step: UpdateStep<Args, Api, Raw>, parent: Parent): Promise<Updated>;
  /** A parent or an entry that is already gone is a success. */
  remove(step: Step<Args, Api>, parent: Parent, keys: readonly string[]): Promise<void>;
}

export interface ParentRead<Parent, Raw> {
  readonly parent: Parent;
  readonly raw: Raw;
}

export function entriesHandler<Args, Api, Parent extends SharedParent, Raw>(
  type: EntriesType<Args, Api, Parent, Raw>,
): Required<Pick<Handler<Args, Api, ParentRead<Parent, Raw>>, "update">> & Handler<Args, Api, ParentRead<Parent, Raw>> {
  const { definition, scope } = type;
  // Without a list, the entries are the resource's own fields.
  const keyOf = ({ path }: Edit): string => path[definition.collection === undefined ? 0 : 1] ?? "";
  return {
    definition,
    scope,

    async read(step) {
      const parent = await type.parentOf(step);
      const live = parent && (await inTurn(step, parent, () => type.read(step, parent)));
      return live && { outputs: parent.outputs, ...live, raw: { parent, raw: live.raw } };
    },

    async create(step) {
      const parent = await awaitParent(type, step);
      // A resource that this one takes over from may know the parent by another name.
      step.claim(parent.claimedAs[0], declaredKeys(definition, step.args));
      return { id: shareId(parent), outputs: parent.outputs, needsUpdate: true };
    },

    update(step) {
      const { parent, raw } = step.live.raw;
      return inTurn(step, parent, async () => {
        // Another resource may have declared an entry while this one waited for its turn.
        const [left, edits] = partition(
          step.edits,
          (edit) => edit.value === undefined && isClaimed(step, parent, keyOf(edit)),
        );
        const updated = await type.update({ ...step, edits, live: { ...step.live, raw } }, parent);
        return { ...updated, settled: [...left, ...(updated.settled ?? [])] };
      });
    },

    async delete(step) {
      const parent = await type.parentOf(step);
      const keys = type.ownedKeys?.(step) ?? deployedKeys(definition, step);
      if (parent) await removeEntries(type, step, parent, keys);
    },
  };
}

export function shareId(parent: SharedParent): string {
  return `${parent.id}/${randomBytes(4).toString("hex")}`;
}

/** The parent, once it can take entries. It may have been made a moment ago. */
export function awaitParent<Args, Api, Parent extends SharedParent, Raw>(
  type: EntriesType<Args, Api, Parent, Raw>,
  step: Step<Args, Api>,
): Promise<Parent> {
  const { clock } = step.runtime;
  const deadline = clock.now() + PARENT_LAG_MS;
  const poll = async (): Promise<PollResult<Parent>> => {
    const parent = await type.parentOf(step);
    if (parent && ((await type.isReady?.(step, parent)) ?? true)) return { done: parent };
    if (clock.now() < deadline) return { status: "waiting for the object to be known" };
    throw new Refusal(type.noParent(step.args));
  };
  return step.wait(poll, { slowerBy: 5 });
}

/** Removes those of the entries that no resource claims. */
export function removeEntries<Args, Api, Parent extends SharedParent, Raw>(
  type: EntriesType<Args, Api, Parent, Raw>,
  step: Step<Args, Api>,
  parent: Parent,
  keys: readonly string[],
): Promise<void> {
  const unclaimed = (): string[] => keys.filter((key) => !isClaimed(step, parent, key));
  return inTurn(step, parent, () => type.remove(step, parent, unclaimed()));
}

/** The keys of the entries that were last declared, and of those whose change a failure left undone. */
export function deployedKeys<Args, Api>(definition: Definition<Args>, step: Step<Args, Api>): string[] {
  const { collection } = definition;
  const declared = step.applied ? declaredKeys(definition, step.applied) : [];
  return union(declared, collection === undefined ? [] : step.pendingIn(collection));
}

export function isClaimed<Args, Api>(step: Step<Args, Api>, { claimedAs }: SharedParent, key: string): boolean {
  return claimedAs.some((name) => step.isClaimed(name, key));
}

function declaredKeys<Args>({ claims, type }: Definition<Args>, args: Args): readonly string[] {
  return claimOf(claims, type, args as JsonObject)?.items ?? [];
}

function inTurn<Args, Api, T>(
  { runtime }: Step<Args, Api>,
  { claimedAs: [name], host }: SharedParent,
  work: () => Promise<T>,
): Promise<T> {
  return runtime.inTurn([name, host], work);
}
