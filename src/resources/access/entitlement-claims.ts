import type { Claim, ClaimsByType } from "../core";
import { type Entitled, ENTITLEMENT_FIELDS } from "./entitlement-fields";
import { partsOfId } from "./principal-fields";

type PrincipalKind = "users" | "groups" | "servicePrincipals";

interface PrincipalIds {
  readonly userId?: string;
  readonly groupId?: string;
  readonly servicePrincipalId?: string;
}

/** The principal that an `Entitlements` names. */
export function principalIn({
  userId,
  groupId,
  servicePrincipalId = "",
}: PrincipalIds): [kind: PrincipalKind, id: string] {
  if (userId !== undefined) return ["users", userId];
  return groupId === undefined ? ["servicePrincipals", servicePrincipalId] : ["groups", groupId];
}

export function claimOnEntitlements(kind: PrincipalKind, id: string, args: Entitled): Claim {
  const items = ENTITLEMENT_FIELDS.filter((field) => args[field] !== undefined);
  return { parent: `entitlements of ${kind}/${id}`, items, at: [] };
}

/** A principal's own resource and any `Entitlements` meet in these claims. */
export const entitlementClaims: ClaimsByType = {
  User: (args: Entitled, id) => claimOnEntitlements("users", id, args),
  Group: (args: Entitled, id) => claimOnEntitlements("groups", id, args),
  ServicePrincipal: (args: Entitled, id) => claimOnEntitlements("servicePrincipals", partsOfId(id).scimId, args),
  Entitlements: (args: Entitled & PrincipalIds) => claimOnEntitlements(...principalIn(args), args),
};
