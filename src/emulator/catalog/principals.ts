import { refusal } from "../kernel/reply";
import { type Identities, identitiesOf, type Identity, sameName } from "../access/scim/identities";
import type { Actor } from "./actor";

/** One who can own or be granted something. Grants hang on this object, so they do not pass to a namesake. */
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

/** Finds a principal of the account by name, in any case. Workspace-local groups are unknown. */
export function granteeNamed({ unity, isHandle }: Actor, name: string): Grantee {
  if (sameName(name, ACCOUNT_USERS.name)) return ACCOUNT_USERS;
  const identities = identitiesOf(unity.kernel);
  if (unity.deployerClients.includes(name)) return identities.of({ name, kind: "servicePrincipal", isAdmin: true });
  const found = identities.all().find((identity) => sameName(identity.name, name));
  if (found && (isHandle || unity.now() >= found.settlesAt || !unity.switches.catalogGrantsLag)) return found;
  throw refusal(404, "PRINCIPAL_DOES_NOT_EXIST", `Could not find principal with name ${name}.`);
}

export function isDeleted({ unity }: Actor, grantee: Grantee): grantee is Identity {
  return "id" in grantee && identitiesOf(unity.kernel).get(grantee.id) === undefined;
}
