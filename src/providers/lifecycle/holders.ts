import { isObject, UNKNOWN, type Value } from "../../diff";
import { isSamePlace } from "../../resources/connections";

/** An object that holds other resources' objects, as far as this deploy knows it. */
export interface Holder {
  readonly subject: string;
  /** Random, and new each time the object is made. One that was adopted, or made before stamps were kept, has none. */
  stamp: string | undefined;
  /** This deploy is yet to finish making it. */
  isBeingMade: boolean;
}

/** Which resource's object is at each address, and which resources have named that address as their holder. */
export class Holders {
  private readonly holders = new Map<string, { place: Value; holder: Holder }[]>();
  private readonly children = new Map<string, { place: Value; subject: string }[]>();

  at(place: Value, address: string): Holder | undefined {
    return this.holders.get(address)?.findLast((entry) => isSamePlace(place, entry.place))?.holder;
  }

  /** Also the principal of an account, whose grants in a workspace go with it. */
  holdersOf(place: Value, address: string): Holder[] {
    return this.holders.get(address)?.flatMap((entry) => (reaches(entry.place, place) ? entry.holder : [])) ?? [];
  }

  put(place: Value, addresses: readonly string[], holder: Holder): void {
    for (const address of addresses) {
      const others = this.holders.get(address)?.filter((entry) => !isSamePlace(place, entry.place)) ?? [];
      this.holders.set(address, [...others, { place, holder }]);
    }
  }

  addChild(place: Value, address: string, subject: string): void {
    if (!this.children.get(address)?.push({ place, subject })) this.children.set(address, [{ place, subject }]);
  }

  /** A resource that the engine has reached, and that names one of these addresses. */
  childOf(place: Value, addresses: readonly string[]): string | undefined {
    return addresses.flatMap((address) => this.children.get(address) ?? []).find((entry) => reaches(place, entry.place))
      ?.subject;
  }
}

/** The place of an account is its id, and a connection need not say which account its workspace is in. */
function reaches(holder: Value, child: Value): boolean {
  return isSamePlace(holder, child) || (typeof holder === "string" && holder !== UNKNOWN && isObject(child));
}
