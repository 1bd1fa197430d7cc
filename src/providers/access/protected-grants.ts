import type { Caller } from "../../api/access/caller";
import type { Grant, Grants } from "../../api/access/permissions";
import { ADMINS, principalKey } from "../../resources/access/permissions-entries";
import { isRaise, MANAGE, OWNER } from "../../resources/access/permissions-levels";
import type { Target } from "../../resources/access/permissions-objects";
import { applicationId } from "../../resources/access/principal-fields";
import { Refusal } from "../lifecycle/failure";
import { unknownCaller } from "../unknown-caller";

/** New grants by principal. `undefined` revokes. */
export type Changes = ReadonlyMap<string, Grant | undefined>;

export function byPrincipal(grants: readonly Grant[]): Map<string, Grant> {
  return new Map(grants.map((grant) => [principalKey(grant), grant]));
}

/** The access to one object that no program takes away: the owner's, the admins' and the caller's own. */
export class ProtectedGrants {
  private readonly protectedPrincipals: readonly string[];

  constructor(
    private readonly target: Target,
    /** Absent where the workspace does not say who is signed in. */
    private readonly caller: Caller | undefined,
    private readonly isAdmin: () => Promise<boolean>,
  ) {
    const home = target.isPath ? /^\/Users\/([^/]+)$/.exec(target.name)?.slice(1) : undefined;
    this.protectedPrincipals = [
      ADMINS,
      ...[caller?.userName ?? [], home ?? []].flat().map(managerNamed).map(principalKey),
    ];
  }

  /** The grants as the diff should see them. One that is kept shows as what is declared for it, if it is no less. */
  visible(direct: readonly Grant[], declared: readonly Grant[], applied: readonly Grant[]): Grant[] {
    const wanted = byPrincipal(declared);
    const ours = byPrincipal([...declared, ...applied]);
    return [...byPrincipal(direct)].flatMap(([key, live]) => {
      const grant = afterHandover(live, declared);
      const mine = wanted.get(key);
      // The service may answer under another field than the one that named the principal.
      const shown = { ...(mine ?? live), permissionLevel: live.permissionLevel };
      if (!this.isKept(grant) && (ours.has(key) || !this.protectedPrincipals.includes(key))) return [shown];
      return mine ? [this.isRaise(grant, mine) ? shown : mine] : [];
    });
  }

  /** The direct grants once the changes are made, as far as they may be. */
  async after({ direct, inherited }: Grants, changes: Changes): Promise<Grant[]> {
    const given = [...changes.values()].filter((grant) => grant !== undefined);
    const next = byPrincipal(direct.map((grant) => afterHandover(grant, given)));
    for (const [key, to] of changes) {
      const from = next.get(key);
      if (from && this.isKept(from) && this.takesAway(from, to)) continue;
      if (to) next.set(key, to);
      else next.delete(key);
    }
    const grants = [...next.values()];
    const lost = direct.filter((grant) => this.isVital(grant) && this.takesAway(grant, next.get(principalKey(grant))));
    const { caller } = this;
    if (!caller) {
      if (lost[0]) throw new Refusal(unknownCaller(lost[0].permissionLevel));
      return grants;
    }
    // One who is not an admin is not told of the groups above its own, so any group may be how it manages the object.
    const wasAtStake = lost.some(
      ({ groupName, permissionLevel }) => groupName !== undefined && permissionLevel === MANAGE,
    );
    const locksOut = (wasAtStake || letsManage(caller, direct)) && !letsManage(caller, [...grants, ...inherited]);
    return locksOut && !(await this.isAdmin())
      ? [...byPrincipal([...grants, managerNamed(caller.userName)]).values()]
      : grants;
  }

  /** Whether the change may lose any right: a revocation, a lowering, or a move between levels that have no known order. */
  takesAway(from: Grant, to: Grant | undefined): boolean {
    return !to || (to.permissionLevel !== from.permissionLevel && !this.isRaise(from, to));
  }

  private isRaise(from: Grant, to: Grant): boolean {
    return isRaise(this.target.type, from.permissionLevel, to.permissionLevel);
  }

  /** A caller that loses token use loses its tokens, perhaps the one that it is deploying with. */
  private isVital({ permissionLevel }: Grant): boolean {
    return permissionLevel === MANAGE || (this.target.type === "authorization" && this.target.name === "tokens");
  }

  private isKept(grant: Grant): boolean {
    return (
      grant.permissionLevel === OWNER || (this.isVital(grant) && this.protectedPrincipals.includes(principalKey(grant)))
    );
  }
}

function letsManage(caller: Caller, grants: readonly Grant[]): boolean {
  const groups = ["users", ...caller.groups].map((groupName) => ({ groupName }));
  const keys = [managerNamed(caller.userName), ...groups].map(principalKey);
  return grants.some((grant) => [MANAGE, OWNER].includes(grant.permissionLevel) && keys.includes(principalKey(grant)));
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
