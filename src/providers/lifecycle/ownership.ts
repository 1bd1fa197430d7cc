import { plainAccountId } from "../../api/sign-in/address";
import { type Edit, holdsUnknown, isWithin, type JsonObject, type Path, UNKNOWN, type Value } from "../../diff";
import { isSamePlace } from "../../resources/connections";
import {
  type Claim,
  claimOf,
  type Context,
  type OtherClaim,
  type StoredResource,
  subjectOf,
} from "../../resources/core";
import type { AnyHandler } from "../handler";
import { type Claimant, type Holding, programClaimant, storedClaimant } from "./claims";
import type { Deployment, Registration } from "./deployment";
import { Refusal } from "./failure";
import type { State } from "./state";

/** What ownership needs to know of a resource's `Operation`. */
interface Owner {
  readonly deployment: Deployment;
  readonly handler: AnyHandler;
  readonly urn: string;
  readonly subject: string;
  readonly id?: string;
  readonly place: Value;
  readonly wanted: JsonObject;
  readonly state?: State;
  readonly registration: Registration | undefined;
}

/** One resource's side of the deploy's claims: what it keeps others from removing, and what they keep from it. */
export class Ownership {
  constructor(private readonly op: Owner) {}

  /** What the resource declares in a shared parent, as far as that is known. */
  share(args: JsonObject = this.op.wanted): Claim | undefined {
    const { claims, type } = this.op.handler.definition;
    const claim = claimOf(claims, type, args, this.op.id);
    return claim?.parent.includes(UNKNOWN) ? undefined : claim;
  }

  /** What others must claim for a delete of the resource to be skipped. */
  whole(id: string): Claim {
    const share = this.share();
    return share && !share.at ? share : this.object(id);
  }

  /** Claims what is declared, and the object itself once its id is known. */
  claim(): void {
    const { id } = this.op;
    for (const claim of [this.share(), id === undefined ? undefined : this.object(id)]) if (claim) this.add(claim);
  }

  /** For a resource that stays in its parent: claims what is declared under the parent's global id, which only state has. */
  claimInStoredParent(): void {
    const share = this.share({ ...this.op.wanted, ...this.op.state?.outputs });
    if (share?.isGlobal) this.add(share);
  }

  add(claim: Claim, place: Value = this.op.place): void {
    const { urn: key, subject, deployment } = this.op;
    for (const parent of [claim.parent, claim.alias ?? []].flat())
      deployment.claims.add({ key, subject }, place, { ...claim, parent });
  }

  /** Takes in the claims of resources that the engine may not have reached, and ends the one that stood in for this. */
  learn({ claims = [], serial }: Context): void {
    const all = this.op.deployment.claims;
    if (serial !== undefined) all.release(programClaimant(serial));
    for (const other of claims) {
      const key =
        "serial" in other.by ? programClaimant(other.by.serial) : storedClaimant(other.by.storedUrn, other.by.id);
      all.add({ key, subject: other.subject }, this.placeOf(other), other.claim);
    }
  }

  /** From here on, the resource no longer needs what state says that it declared. */
  releaseStored(): void {
    const { state, id, deployment } = this.op;
    if (state) deployment.claims.releaseStored(state.notes.urn, id);
  }

  /** From here on, the resource no longer has this object as its own. */
  giveUp(id: string): void {
    this.op.deployment.claims.withdraw(this.op.urn, this.object(id));
  }

  isClaimed(parent: string, item: string): boolean {
    return this.op.deployment.claims.holdings(this.op.place, parent, item).some((holding) => holding.item === item);
  }

  /** The claims on an item in any case, but for those of a resource, given by URN. */
  others(parent: string, item: string, except: string | undefined): Holding[] {
    return this.op.deployment.claims.holdings(this.op.place, parent, item).filter(({ key }) => key !== except);
  }

  /** A resource that may still declare an item that cannot be given back, and so holds up its removal. */
  possibleClaimant({ parent, isIrreversible }: Claim, item: string): Claimant | undefined {
    return isIrreversible ? this.op.deployment.claims.possibleClaimant(this.op.place, parent, item) : undefined;
  }

  /** The entry of the shared parent that an edit removes, or that a change names. */
  itemAt(share: Claim | undefined, path: Path): string | undefined {
    return share?.at && path.length === share.at.length + 1 && isWithin(path, share.at) ? path.at(-1) : undefined;
  }

  removesItem(share: Claim | undefined, { path, value }: Edit): boolean {
    return value === undefined && this.itemAt(share, path) !== undefined;
  }

  /** Another resource of this deploy that has the object as its own. */
  manager(id: string): string | undefined {
    const { parent, items } = this.object(id);
    return this.others(parent, items[0] ?? "", this.op.urn).find(({ item }) => item === items[0])?.subject;
  }

  /** The same, or one that has it in state and that the engine is yet to reach. */
  managerInStack(id: string): string | undefined {
    const [stored] = this.unreachedManagers(id, this.op.registration);
    return this.manager(id) ?? (stored && subjectOf(this.op.handler.definition.type, stored.urn));
  }

  /** For the delete of a replaced object: whether a resource that `--target` left out has that very object in state. */
  hasUntargetedManager(id: string): boolean {
    const heir = this.op.deployment.registrations.get(this.op.urn);
    return this.unreachedManagers(id, heir).some((other) => other.id !== undefined);
  }

  private unreachedManagers(id: string, registration: Registration | undefined): StoredResource[] {
    const { op } = this;
    const { claims, registrations } = op.deployment;
    return (registration?.context.managers ?? []).filter(
      (other) =>
        !registrations.has(other.urn) &&
        !claims.isReleased(storedClaimant(other.storedUrn, other.id)) &&
        // The class names no place for what is in Azure or Spot.
        (other.place === undefined ||
          op.handler.definition.hasGlobalIds === true ||
          isSamePlace(other.place, op.place)) &&
        (other.id === undefined || this.keyOf(other.id) === this.keyOf(id)),
    );
  }

  /** Two managers would undo each other's writes, and either would delete the object. What is only shared may have many. */
  refuseSecondManager(id: string, { orUnreached = false } = {}): void {
    const other = this.op.handler.find && (orUnreached ? this.managerInStack(id) : this.manager(id));
    if (!other) return;
    throw new Refusal(
      `and ${other} both manage ${id}. Take one of them out of the program and deploy with --refresh, which leaves the ` +
        `object to the other. Then declare it again, under a name that is free.`,
    );
  }

  keyOf(id: string): string {
    return this.op.handler.idKey?.(id) ?? id;
  }

  private object(id: string): Claim {
    const { type, hasGlobalIds } = this.op.handler.definition;
    return { parent: type, items: [this.keyOf(id)], isGlobal: hasGlobalIds };
  }

  /** State holds a place as `check` spelt it, and the program as it was typed. */
  private placeOf({ by, place }: OtherClaim): Value {
    const { scope } = this.op.handler;
    if (!("serial" in by) || holdsUnknown(place)) return place;
    if (typeof place === "string") return plainAccountId(place);
    const args = { workspace: place, ...scope.defaults?.({ workspace: place }, this.op.deployment.runtime) };
    return scope.place(scope.normalise?.(args) ?? args);
  }
}
