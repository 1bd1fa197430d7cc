import type { Http } from "../http";
import { perClient } from "../per-client";
import type { AccountAddress } from "../sign-in/address";
import { AccountCaller } from "./account-caller";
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
  /** Who is signed in, if this is an account. A workspace tells that through `callerOf`. */
  readonly accountCaller: AccountCaller | undefined;
}

export type PrincipalKind = "users" | "servicePrincipals" | "groups";

const made = perClient((): { scim?: Scim } => ({}));

/** Give `account` with an account's client. */
export function scimOf(http: Http, account?: AccountAddress): Scim {
  return (made(http).scim ??= connect(http, account));
}

function connect(http: Http, account: AccountAddress | undefined): Scim {
  const endpoint = new ScimEndpoint(http, account?.accountId);
  const principals = {
    users: new Principals(endpoint, "Users"),
    servicePrincipals: new Principals(endpoint, "ServicePrincipals"),
    groups: new Principals(endpoint, "Groups"),
  };
  const accountCaller = account && new AccountCaller(http.runtime, account, principals);
  return { http, ...principals, memberships: new Memberships(endpoint), accountCaller };
}
