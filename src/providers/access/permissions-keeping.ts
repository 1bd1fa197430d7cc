import type { Caller } from "../../api/access/caller";
import type { Grant, Grants } from "../../api/access/permissions";
import { ADMINS, principalKey } from "../../resources/access/permissions-entries";
import { LEVELS, MANAGE, OWNER, type Target } from "../../resources/access/permissions-objects";
import { applicationId } from "../../resources/access/principal-fields";

/** New grants by principal. `undefined` revokes. */
export type Changes = ReadonlyMap<string, Grant | undefined>;

export function byPrincipal(grants: readonly Grant[]): Map<string, Grant> {
  return new Map(grants.map((grant) => [principalKey(grant), grant]));
}

/** The access to one object that no program takes away: the owner's, the admins' and the caller's own. */
export class Keeping {
  private readonly self: Grant;
  private readonly keepers: readonly string[];

  constructor(
    private readonly target: Target,
    private readonly caller: Caller,
  ) {
    this.self = managerNamed(caller.userName);
    const home = target.isPath ? /^\/Users\/([^/]+)$/.exec(target.name)?.slice(1) : undefined;
    this.keepers = [ADMINS, ...[caller.userName, ...(home ?? [])].map(managerNamed).map(principalKey)];
  }

  /** The grants as the diff should see them. One that is kept shows as what is declared for it, if it is no less. */
  visible(direct: readonly Grant[], declared: readonly Grant[], applied: readonly Grant[]): Grant[] {
    const wanted = byPrincipal(declared);
    const ours = byPrincipal([...declared, ...applied]);
    return [...byPrincipal(direct)].flatMap(([key, live]) => {
      const grant = afterHandover(live, declared);
      if (!this.isKept(grant) && (ours.has(key) || !this.keepers.includes(key))) return [live];
      const mine = wanted.get(key);
      return mine ? [this.isLower(grant, mine) ? live : mine] : [];
    });
  }

  /** The direct grants once the changes are made, as far as they may be. */
  after({ direct, inherited }: Grants, changes: Changes): Grant[] {
    const given = [...changes.values()].filter((grant) => grant !== undefined);
    const next = byPrincipal(direct.map((grant) => afterHandover(grant, given)));
    for (const [key, to] of changes) {
      const from = next.get(key);
      if (from && this.isKept(from) && this.isLower(to, from)) continue;
      if (to) next.set(key, to);
      else next.delete(key);
    }
    const grants = [...next.values()];
    const locksOut = this.letsCallerManage(direct) && !this.letsCallerManage([...grants, ...inherited]);
    return locksOut && !this.caller.groups.includes("admins")
      ? [...byPrincipal([...grants, this.self]).values()]
      : grants;
  }

  isLower(a: Grant | undefined, b: Grant | undefined): boolean {
    const rank = (grant: Grant | undefined): number =>
      grant ? LEVELS[this.target.type].indexOf(grant.permissionLevel) : -Infinity;
    return rank(a) < rank(b);
  }

  /** A caller that loses token use loses its tokens, perhaps the one that it is deploying with. */
  private isKept(grant: Grant): boolean {
    const isVital =
      grant.permissionLevel === MANAGE || (this.target.type === "authorization" && this.target.name === "tokens");
    return grant.permissionLevel === OWNER || (isVital && this.keepers.includes(principalKey(grant)));
  }

  private letsCallerManage(grants: readonly Grant[]): boolean {
    const groups = ["users", ...this.caller.groups].map((groupName) => ({ groupName }));
    const keys = [this.self, ...groups].map(principalKey);
    return grants.some(
      (grant) => [MANAGE, OWNER].includes(grant.permissionLevel) && keys.includes(principalKey(grant)),
    );
  }
}

/** An object has one owner. One who hands it over goes on managing it. */
function afterHandover(grant: Grant, others: readonly Grant[]): Grant {
  const isHeir = (other: Grant): boolean =>
    other.permissionLevel === OWNER && principalKey(other) !== principalKey(grant);
  return grant.permissionLevel === OWNER && others.some(isHeir) ? { ...grant, permissionLevel: MANAGE } : grant;
}

function managerNamed(name: string): Grant {
  return {
    [applicationId.safeParse(name).success ? "servicePrincipalName" : "userName"]: name,
    permissionLevel: MANAGE,
  };
}
