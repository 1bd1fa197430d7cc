import _ from "lodash";
import { z } from "zod";
import { readFields } from "../kernel/fields";
import { invalidParameter } from "../kernel/reply";
import type { Actor } from "./actor";
import { granteeNamed, isDeleted } from "./principal-lookup";
import type { Grantee } from "./principals";
import { isCoveredByAll, storedPrivilege } from "./privileges";
import type { Grants, Securable } from "./securable";

const privileges = z.array(z.string()).default([]);
const Changes = z.object({
  changes: z.array(z.object({ principal: z.string().min(1), add: privileges, remove: privileges })).default([]),
});

export interface Assignment {
  principal: string | undefined;
  privileges: string[];
}

/** What a read shows, which may be the grants from before the last change. */
export function visibleGrants({ unity }: Actor, { grants, staleGrants }: Securable): Grants {
  const isStale = staleGrants && unity.now() < staleGrants.until && unity.switches.catalogGrantsLag;
  return isStale ? staleGrants.grants : grants;
}

/** Applies all of the changes, or none. In each, the removal comes first. */
export function changeGrants(actor: Actor, item: Securable, sent: unknown): void {
  const grants = new Map(item.grants);
  for (const change of readFields(Changes, sent).changes) {
    const grantee = granteeNamed(actor, change.principal);
    const add = change.add.map((name) => storedPrivilege(item.type, name));
    const remove = change.remove.map((name) => storedPrivilege(item.type, name));
    if (_.intersection(add, remove).length > 0) {
      throw invalidParameter(`Duplicate privileges to add and delete for principal ${change.principal}.`);
    }
    // Removing ALL_PRIVILEGES takes the specific privileges too, even from a principal who never held it.
    const isRemoved = (name: string): boolean =>
      remove.includes(name) || (remove.includes("ALL_PRIVILEGES") && isCoveredByAll(name));
    const held = new Set([..._.reject([...(grants.get(grantee) ?? [])], isRemoved), ...add]);
    if (held.size > 0) grants.set(grantee, held);
    else grants.delete(grantee);
  }
  const { unity, isHandle } = actor;
  const until = unity.now() + unity.durations.catalogLag;
  item.staleGrants = isHandle ? undefined : { grants: visibleGrants(actor, item), until };
  item.grants = grants;
}

/** A deleted principal's entry stays, with an empty name or with none. */
function nameOf(actor: Actor, grantee: Grantee): string | undefined {
  if (!isDeleted(actor, grantee)) return grantee.name;
  return grantee.kind === "group" ? undefined : "";
}

/** No order of principals is promised, so the newest comes first. */
export function assignmentsOf(actor: Actor, grants: Grants, only?: Grantee): Assignment[] {
  return [...grants]
    .filter(([grantee]) => grantee === (only ?? grantee))
    .map(([grantee, held]) => ({ principal: nameOf(actor, grantee), privileges: [...held].sort() }))
    .reverse();
}
