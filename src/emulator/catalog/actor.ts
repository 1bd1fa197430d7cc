import type { AccountCall } from "../kernel/kernel";
import type { Principal } from "../kernel/tokens";
import type { Workspace } from "../kernel/workspace";
import { identitiesOf, type Identity } from "../access/scim/identities";
import { type Grantee, membershipsOf } from "./principals";
import type { CatalogState } from "./state";

/** Who is acting, and from where. */
export interface Actor {
  readonly unity: CatalogState;
  readonly identity: Identity;
  readonly memberships: ReadonlySet<Grantee>;
  /** Absent on the account's routes and for handles, where isolation does not apply. */
  readonly workspace?: Workspace;
  /** The API call, as `DELETE /api/2.1/unity-catalog/catalogs/sales`. */
  readonly request?: string;
  /** A handle sees no lag, and its storage is never validated. */
  readonly isHandle: boolean;
  readonly hasAllRights: boolean;
}

export function handleActor(unity: CatalogState, principal: Principal = unity.kernel.someoneElse): Actor {
  const identity = identitiesOf(unity.kernel).of(principal);
  return { unity, identity, memberships: new Set([identity]), isHandle: true, hasAllRights: true };
}

export function callerOf(unity: CatalogState, call: AccountCall & { workspace?: Workspace }): Actor {
  const identities = identitiesOf(unity.kernel);
  const identity = identities.of(call.principal);
  return {
    unity,
    identity,
    memberships: membershipsOf(identities, identity),
    workspace: call.workspace,
    request: `${call.method} ${call.path}`,
    isHandle: false,
    hasAllRights: false,
  };
}
