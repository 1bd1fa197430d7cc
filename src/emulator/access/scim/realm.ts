import _ from "lodash";
import type { Kernel } from "../../kernel/kernel";
import { type Refusal, refusal } from "../../kernel/reply";
import type { Workspace } from "../../kernel/workspace";
import { badScim } from "./errors";
import { type Identities, identitiesOf, type Identity, type IdentityKind } from "./identities";
import { type Roster, rosterOf } from "./roster";
import { switches } from "./settings";

export const SCIM_TYPES = {
  user: { collection: "Users", type: "User", nameField: "userName" },
  servicePrincipal: { collection: "ServicePrincipals", type: "ServicePrincipal", nameField: "applicationId" },
  group: { collection: "Groups", type: "Group", nameField: "displayName" },
} as const;

/** The identities behind one SCIM endpoint: those of a workspace, or else those of the account. */
export class Realm {
  readonly identities: Identities;
  readonly roster: Roster | undefined;
  readonly switches: Readonly<Record<keyof typeof switches, boolean>>;

  constructor(
    readonly kernel: Kernel,
    readonly workspace?: Workspace,
  ) {
    this.identities = identitiesOf(kernel);
    this.roster = workspace && rosterOf(workspace);
    this.switches = kernel.switches(switches);
  }

  all(kind: IdentityKind): Identity[] {
    return (this.roster ?? this.identities).all().filter((identity) => identity.kind === kind);
  }

  get(id: string): Identity | undefined {
    const identity = (this.roster ?? this.identities).get(id);
    return this.roster || identity?.localTo === undefined ? identity : undefined;
  }

  /** Its own roles here, which the caller may change. */
  rolesOf(identity: Identity): Set<string> {
    return this.roster?.rolesOf(identity) ?? identity.roles;
  }

  /** A workspace takes in a user or service principal that the account already has, as it is. */
  add(kind: IdentityKind, name: string): { identity: Identity; isNew: boolean } {
    this.requireFreeName(kind, name);
    if (kind === "group" && this.roster) return { identity: this.roster.addLocalGroup(name), isNew: true };
    const known = this.identities.find(kind, name);
    const identity = known ?? this.identities.add(kind, name);
    this.roster?.assign(identity);
    return { identity, isNew: !known };
  }

  remove(identity: Identity): void {
    this.refuseSystemGroup(identity, "deleted");
    if (this.roster) this.roster.unassign(identity);
    else this.identities.delete(identity);
  }

  requireFreeName(kind: IdentityKind, name: string, holder?: Identity): void {
    const conflicts = (other: Identity): boolean =>
      other !== holder && other.kind === kind && this.get(other.id) !== undefined;
    if (this.identities.named(name).some(conflicts)) throw this.#taken(kind, name);
  }

  /** Refuses what cannot be done to `admins` and `users`. */
  refuseSystemGroup(identity: Identity, action: string): void {
    if (identity === this.roster?.admins || identity === this.roster?.users) {
      throw badScim("invalidValue", `The system group ${identity.name} cannot be ${action}.`);
    }
  }

  #taken(kind: IdentityKind, name: string): Refusal {
    const ofAccount = `User with email ${name} already exists in this account. Note: emails are case insensitive.`;
    const messages = {
      user: this.roster ? `User with username ${name} already exists.` : ofAccount,
      servicePrincipal: this.roster ? `Service principal with application ID ${name} already exists.` : ofAccount,
      group: `Group with name ${name} already exists.`,
    };
    return this.switches.scimDuplicateIs400
      ? refusal(400, "BAD_REQUEST", messages[kind])
      : refusal(409, "uniqueness", messages[kind], "scim");
  }
}

export function notFound(kind: IdentityKind, id: string): Refusal {
  return refusal(404, "", `${_.upperFirst(_.lowerCase(kind))} with id ${id} not found.`, "scim");
}
