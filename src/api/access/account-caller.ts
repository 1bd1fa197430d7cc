// An account has no `/Me`. But it takes no personal token either, and the access tokens of Databricks, Entra and Google
// are JWTs that name their holder. So the names are read from the token, and looked up in the account.
import { attempt, map, pick, uniq } from "lodash";
import { z } from "zod";
import type { Runtime } from "../runtime";
import type { AccountAddress } from "../sign-in/address";
import { TargetCredential } from "../sign-in/credential";
import { accountTarget } from "../sign-in/targets";
import type { PrincipalDetails, Principals } from "./principals";
import { groupsAmong, ownRolesOf, valuesOf } from "./scim-endpoint";

const ADMIN = "account_admin";

/** Databricks uses the first, Google the second, and Entra the others. */
const NAMING_CLAIMS = ["sub", "email", "upn", "preferred_username", "unique_name", "appid", "azp"];

/** Who is signed in to an account. A caller whom the token does not name is nobody's member, and has no name. */
export class AccountCaller {
  private found: Promise<PrincipalDetails[]> | undefined;
  private credential: TargetCredential | undefined;

  constructor(
    private readonly runtime: Runtime,
    private readonly account: AccountAddress,
    private readonly scim: Readonly<Record<"users" | "servicePrincipals" | "groups", Principals>>,
  ) {}

  /** Whether this is the caller's user name or application id. It takes no call. */
  async hasName(name: string): Promise<boolean> {
    return (await this.names()).includes(name.toLowerCase());
  }

  /** The ids of the principals that the token names. With none, it is not known who is signed in. */
  async ids(): Promise<string[]> {
    return map(await this.principals(), "id");
  }

  /** Whether the caller is in a group, at any depth. */
  async isIn(groupId: string): Promise<boolean> {
    const ids = await this.ids();
    return ids.length > 0 && (await this.hasAnyMember(groupId, ids));
  }

  /**
   * Whether the caller is an admin through this group. Every such group counts, even beside another, since some other
   * resource or stack may be taking that one away at the same time.
   */
  async isAdminThrough(groupId: string): Promise<boolean> {
    return (await this.dependsOnGroups()) && (await this.isIn(groupId)) && (await this.makesAdmins(groupId));
  }

  /** Of some members of a group, those through which the caller is an admin: itself, and groups that it is in. */
  async neededMembers(groupId: string, memberIds: readonly string[], subgroups: readonly string[]): Promise<string[]> {
    if (memberIds.length === 0 || !(await this.dependsOnGroups())) return [];
    const ids = await this.ids();
    const ways: string[] = [];
    for (const id of memberIds)
      if (ids.includes(id) || (subgroups.includes(id) && (await this.isIn(id)))) ways.push(id);
    return ways.length > 0 && (await this.makesAdmins(groupId)) ? ways : [];
  }

  /** No deploy takes the role from the caller itself, so one who has it in its own name needs no group. */
  private async dependsOnGroups(): Promise<boolean> {
    const principals = await this.principals();
    return principals.length > 0 && !principals.some(({ roles }) => ownRolesOf(roles).includes(ADMIN));
  }

  /** Whether a group that the caller is in has the role, or lies in one that has it. */
  private async makesAdmins(groupId: string): Promise<boolean> {
    const holders = await this.scim.groups.lookup.withRole(ADMIN);
    if (holders.includes(groupId)) return true;
    let isExplained = false;
    for (const holder of holders) {
      if (await this.hasAnyMember(holder, [groupId])) return true;
      isExplained ||= await this.isIn(holder);
    }
    // A list may leave out roles. If it shows nothing that makes the caller an admin, any of its groups may be the one.
    return !isExplained;
  }

  /** An account does not show the groups that a principal is in, so the search goes down from the group. */
  private async hasAnyMember(groupId: string, ids: readonly string[]): Promise<boolean> {
    const groupIds = new Set([groupId]);
    for (const id of groupIds) {
      const members = (await this.scim.groups.lookup.find(id, { attributes: "id,members" }))[0]?.members ?? [];
      if (valuesOf(members).some((member) => ids.includes(member))) return true;
      groupsAmong(members).forEach((member) => groupIds.add(member));
    }
    return false;
  }

  /** They are looked up once. */
  private principals(): Promise<PrincipalDetails[]> {
    return (this.found ??= this.lookUp().catch((error: unknown) => {
      this.found = undefined;
      throw error;
    }));
  }

  private async lookUp(): Promise<PrincipalDetails[]> {
    const { users, servicePrincipals } = this.scim;
    const found = (await this.names()).map(async (value) => {
      if (value.includes("@")) return users.lookup.find({ attribute: "userName", value });
      const isApplication = z.guid().safeParse(value).success;
      return isApplication ? servicePrincipals.lookup.find({ attribute: "applicationId", value }) : [];
    });
    return (await Promise.all(found)).flat();
  }

  private async names(): Promise<string[]> {
    this.credential ??= new TargetCredential(this.runtime, accountTarget(this.runtime, this.account));
    const { authorization = "" } = await this.credential.headers();
    return namesIn(authorization);
  }
}

/** The signature is not checked, as the names only decide what a deploy leaves alone. */
function namesIn(jwt: string): string[] {
  const payload = Buffer.from(jwt.split(".")[1] ?? "", "base64url").toString();
  const claims = z.looseObject({}).safeParse(attempt((): unknown => JSON.parse(payload))).data;
  const names = Object.values(pick(claims, NAMING_CLAIMS)).filter((name) => typeof name === "string");
  return uniq(names.map((name) => name.toLowerCase()));
}
