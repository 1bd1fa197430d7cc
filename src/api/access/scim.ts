import type { Http } from "../http";
import { perClient } from "../per-client";
import type { AccountAddress } from "../sign-in/address";
import { Memberships } from "./memberships";
import { Principals } from "./principals";
import { ScimEndpoint } from "./scim-endpoint";

/** The identities of one workspace or account. */
export interface Scim {
  readonly http: Http;
  readonly users: Principals;
  readonly servicePrincipals: Principals;
  readonly groups: Principals;
  readonly memberships: Memberships;
}

export type PrincipalKind = "users" | "servicePrincipals" | "groups";

const made = perClient((): { scim?: Scim } => ({}));

/** Give `account` with an account's client. */
export function scimOf(http: Http, account?: AccountAddress): Scim {
  const endpoint = new ScimEndpoint(http, account?.accountId);
  return (made(http).scim ??= {
    http,
    users: new Principals(endpoint, "Users"),
    servicePrincipals: new Principals(endpoint, "ServicePrincipals"),
    groups: new Principals(endpoint, "Groups"),
    memberships: new Memberships(endpoint),
  });
}
