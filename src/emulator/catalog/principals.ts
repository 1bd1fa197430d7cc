import type { Identities, Identity } from "../access/scim/identities";

/** A principal that can own or be granted something. Grants are keyed by this object, so a namesake gets none. */
export type Grantee = Identity | { readonly name: string };

export const ACCOUNT_USERS: Grantee = { name: "account users" };
export const SYSTEM_USER: Grantee = { name: "System User" };

/** The identity itself and every account group that holds it, at any depth. */
export function membershipsOf(identities: Identities, identity: Identity): Set<Grantee> {
  const groups = identities.all().filter(({ kind }) => kind === "group");
  const found = new Set([identity]);
  for (const member of found) for (const group of groups) if (group.members.has(member.id)) found.add(group);
  return new Set([...found, ACCOUNT_USERS]);
}
