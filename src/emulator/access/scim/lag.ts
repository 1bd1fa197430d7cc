import type { Identity } from "./identities";
import type { Realm } from "./realm";
import { durations } from "./settings";

const missedLast = new WeakSet<Identity>();
const staleMembers = new WeakMap<Identity, { members: string[]; until: number }>();

const settlingTime = ({ kernel }: Realm): number => kernel.clock.now() + kernel.durations(durations).identityLag;

export function noteCreated(realm: Realm, identity: Identity): void {
  identity.settlesAt = settlingTime(realm);
}

/** Whether this read sees the identity. While it is new, one read misses it, the next sees it, and so on. */
export function isVisible({ kernel, switches }: Realm, identity: Identity): boolean {
  if (!switches.identityReadsLag || kernel.clock.now() >= identity.settlesAt || missedLast.delete(identity))
    return true;
  missedLast.add(identity);
  return false;
}

/** Call it before a request changes the group's members. */
export function noteMembersChanging(realm: Realm, group: Identity): void {
  staleMembers.set(group, { members: visibleMembers(realm, group), until: settlingTime(realm) });
}

export function visibleMembers({ kernel, switches }: Realm, group: Identity): string[] {
  const stale = staleMembers.get(group);
  return stale && switches.memberReadsLag && kernel.clock.now() < stale.until ? stale.members : [...group.members];
}
