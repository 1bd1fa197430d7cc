// An account has no `/Me`. But it takes no personal token either, and the access tokens of Databricks, Entra and Google
// are JWTs that name their holder. So the names are read from the token, and looked up in the account.
import attempt from "lodash/attempt";
import pick from "lodash/pick";
import uniq from "lodash/uniq";
import { z } from "zod";
import type { AccountAddress } from "../sign-in/address";
import { TargetCredential } from "../sign-in/credential";
import { accountTarget } from "../sign-in/targets";
import type { Scim } from "./scim";
import { valuesOf } from "./scim-endpoint";

/** Databricks uses the first, Google the second, and Entra the others. */
const NAMING_CLAIMS = ["sub", "email", "upn", "preferred_username", "unique_name", "appid", "azp"];

/** The ids of the principals that the caller's token names. With none, it is not known who is signed in. */
export async function accountCallerIds(scim: Scim, account: AccountAddress): Promise<string[]> {
  const { runtime } = scim.http;
  const { authorization = "" } = await new TargetCredential(runtime, accountTarget(runtime, account)).headers();
  const found = namesIn(authorization).map(async (value) => {
    if (value.includes("@")) return scim.users.lookup.find({ attribute: "userName", value });
    const isApplication = z.guid().safeParse(value).success;
    return isApplication ? scim.servicePrincipals.lookup.find({ attribute: "applicationId", value }) : [];
  });
  return (await Promise.all(found)).flat().map(({ id }) => id);
}

/** Whether one of these principals is in a group, at any depth. An account does not show the groups that a principal is in. */
export async function hasAnyMember({ groups }: Scim, groupId: string, ids: readonly string[]): Promise<boolean> {
  const groupIds = new Set([groupId]);
  for (const id of groupIds) {
    const [{ members = [] } = {}] = await groups.lookup.find(id, { attributes: "id,members" });
    if (valuesOf(members).some((member) => ids.includes(member))) return true;
    const nested = members.filter(({ $ref = "" }) => !/(^|\/)(Users|ServicePrincipals)\//.test($ref));
    valuesOf(nested).forEach((member) => groupIds.add(member));
  }
  return false;
}

/** The signature is not checked, as the names only decide what a deploy leaves alone. */
function namesIn(jwt: string): string[] {
  const payload = Buffer.from(jwt.split(".")[1] ?? "", "base64url").toString();
  const claims = z.looseObject({}).safeParse(attempt((): unknown => JSON.parse(payload))).data;
  const names = Object.values(pick(claims, NAMING_CLAIMS)).filter((name) => typeof name === "string");
  return uniq(names.map((name) => name.toLowerCase()));
}
