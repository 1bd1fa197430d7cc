import { holdsUnknown, UNKNOWN, type Value } from "../../diff";
import { isSamePlace } from "../../resources/connections";
import { type Claim, keptBy } from "../../resources/core";

/** Whose claim it is. */
export interface Claimant {
  /** A URN, for a resource that the engine has reached. See also {@link storedClaimant} and {@link programClaimant}. */
  readonly key: string;
  readonly subject: string;
}

export interface Holding extends Claimant {
  /** The item as this claimant spells it. */
  readonly item: string;
}

/** The key of a resource as state has it. State of format 1 shows the program no ids. */
export function storedClaimant(storedUrn: string, id = ""): string {
  return `stored ${storedUrn} ${id}`;
}

export function isStored({ key }: Claimant): boolean {
  return key.startsWith("stored ");
}

/** The key of a resource that the program has made, and that the engine is yet to reach. */
export function programClaimant(serial: number): string {
  return `program ${serial}`;
}

/** Stands for the items of a claim that are not known yet. */
const ANY = UNKNOWN;

/** The place of a claim that holds in every workspace. */
const EVERYWHERE = "everywhere";

/**
 * What the stack's resources declare, so that none takes away what another needs.
 *
 * A resource claims what it declares as soon as it is checked. The claims of those that the engine has not reached come
 * from the class (see `Context`), and stand until they are released: a stored one when its resource is updated, replaced
 * or deleted, and one of the program when its resource is checked.
 */
export class Claims {
  private readonly entries = new Map<string, (Holding & { readonly place: Value })[]>();
  private readonly released = new Set<string>();
  private readonly removals = new Map<string, Set<Promise<unknown>>>();

  add(claimant: Claimant, place: Value, claim: Claim): void {
    for (const item of [...keptBy(claim), ...(claim.isPartial ? [ANY] : [])]) {
      const key = keyOf(claim.parent, item);
      const entry = { key: claimant.key, subject: claimant.subject, item, place: claim.isGlobal ? EVERYWHERE : place };
      if (!this.entries.get(key)?.push(entry)) this.entries.set(key, [entry]);
    }
  }

  /** Ends one claim of a claimant, and leaves its others. */
  withdraw(key: string, { parent, items }: Claim): void {
    for (const at of items.map((item) => keyOf(parent, item)))
      this.entries.set(at, this.entries.get(at)?.filter((entry) => entry.key !== key) ?? []);
  }

  release(key: string): void {
    this.released.add(key);
  }

  /** Ends the claims that a resource has in state, whether or not the program could see its id. */
  releaseStored(storedUrn: string, id: string | undefined): void {
    this.release(storedClaimant(storedUrn, id));
    this.release(storedClaimant(storedUrn));
  }

  isReleased(key: string): boolean {
    return this.released.has(key);
  }

  /** Those that surely claim an item, spelt in any case. */
  holdings(place: Value, parent: string, item: string): Holding[] {
    return this.standing(parent, item).filter(
      (entry) => entry.place === EVERYWHERE || (!holdsUnknown(entry.place) && isSamePlace(place, entry.place)),
    );
  }

  /** A resource that may yet turn out to declare the item, as its arguments are not all known. */
  possibleClaimant(place: Value, parent: string, item: string): Claimant | undefined {
    return (
      this.standing(parent, item).find((entry) => holdsUnknown(entry.place)) ??
      this.standing(parent, ANY).find((entry) => holdsUnknown(entry.place) || isSamePlace(place, entry.place))
    );
  }

  /** Notes a removal while it is under way. It must be called in the same turn as the claims were looked at. */
  async whileRemoving<T>(parent: string, removal: Promise<T>): Promise<T> {
    const underWay = this.removals.get(parent) ?? new Set();
    this.removals.set(parent, underWay.add(removal));
    return removal.finally(() => underWay.delete(removal));
  }

  /** A resource that claims an item after its removal began must not read until that is over, or it would see it there. */
  async afterRemovals(parent: string): Promise<void> {
    await Promise.allSettled([...(this.removals.get(parent) ?? [])]);
  }

  private standing(parent: string, item: string): (Holding & { readonly place: Value })[] {
    return this.entries.get(keyOf(parent, item))?.filter(({ key }) => !this.released.has(key)) ?? [];
  }
}

function keyOf(parent: string, item: string): string {
  return JSON.stringify([parent, item.toLowerCase()]);
}
