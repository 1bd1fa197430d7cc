import { refusal } from "../kernel/reply";
import { identitiesOf, type Identity, sameName } from "../access/scim/identities";
import type { Actor } from "./actor";
import { ACCOUNT_USERS, type Grantee } from "./principals";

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
