import type { Principal } from "../../kernel/tokens";
import { perWorkspace, type Workspace } from "../../kernel/workspace";
import { type Identities, identitiesOf, type Identity, type IdentityKind } from "./identities";

export const ENTITLEMENTS = [
  "workspace-access",
  "databricks-sql-access",
  "workspace-consume",
  "allow-cluster-create",
  "allow-instance-pool-create",
] as const;

/** Who is in one workspace, and with which entitlements. */
export class Roster {
  readonly admins: Identity;
  /** Holds every user and service principal that is assigned. */
  readonly users: Identity;
  readonly #identities: Identities;
  readonly #assigned = new Set<string>();
  readonly #entitlements = new Map<string, Set<string>>();
  readonly #roles = new Map<string, Set<string>>();
  readonly #callers = new Map<string, Identity>();

  constructor(private readonly workspace: Workspace) {
    this.#identities = identitiesOf(workspace.kernel);
    this.admins = this.addLocalGroup("admins");
    this.users = this.addLocalGroup("users");
    this.#entitlements.set(this.admins.id, new Set(ENTITLEMENTS.filter((name) => name !== "workspace-consume")));
    for (const principal of this.#identities.builtInPrincipals()) this.identityOf(principal);
  }

  addLocalGroup(name: string): Identity {
    const group = this.#identities.add("group", name, this.workspace.id);
    this.assign(group);
    return group;
  }

  /** Lets an identity of the account in. With `admin` given, also puts it in `admins` or takes it out. */
  assign({ id, kind }: Identity, admin?: boolean): void {
    this.#assigned.add(id);
    if (kind !== "group") this.users.members.add(id);
    if (admin !== undefined) this.admins.members[admin ? "add" : "delete"](id);
  }

  /** It loses its entitlements, roles and local groups here. It stays in the account, unless it is a local group. */
  unassign(identity: Identity): void {
    this.#assigned.delete(identity.id);
    this.#entitlements.delete(identity.id);
    this.#roles.delete(identity.id);
    for (const { localTo, members } of this.#identities.groupsOf(identity))
      if (localTo === this.workspace.id) members.delete(identity.id);
    if (identity.localTo !== undefined) this.#identities.delete(identity);
  }

  /** Those who were let in by name, and the local groups. */
  assigned(): Identity[] {
    return [...this.#assigned].flatMap((id) => this.#identities.get(id) ?? []);
  }

  /** Everyone here, the members of assigned groups included. */
  all(): Identity[] {
    return this.#identities.withMembers(this.#assigned);
  }

  get(id: string): Identity | undefined {
    const identity = this.#identities.get(id);
    if (!identity || this.#assigned.has(id)) return identity;
    return this.#identities.withGroups(identity).some((group) => this.#assigned.has(group.id)) ? identity : undefined;
  }

  /** By user name, application id or group name, in any case. Without `kind`, of any kind. */
  find(name: string, kind?: IdentityKind): Identity | undefined {
    return this.#identities
      .named(name)
      .find((identity) => (kind ?? identity.kind) === identity.kind && this.get(identity.id));
  }

  /** The caller's identity. It is assigned at its first call, and not again once it has been removed. */
  identityOf(principal: Principal): Identity {
    const known = this.find(principal.name, principal.kind) ?? this.#callers.get(principal.name);
    const identity = known ?? this.#identities.of(principal);
    if (!known) this.assign(identity, principal.isAdmin);
    this.#callers.set(principal.name, identity);
    return identity;
  }

  /** Whether `identity` is `holder` or is in it, at any depth. */
  isWithin(identity: Identity, holder: Identity): boolean {
    if (holder === this.users && identity.kind !== "group") return this.get(identity.id) !== undefined;
    return this.#identities.withGroups(identity).includes(holder);
  }

  /** Its own entitlements, which the caller may change. */
  entitlementsOf({ id }: Identity): Set<string> {
    const entitlements = this.#entitlements.get(id) ?? new Set();
    this.#entitlements.set(id, entitlements);
    return entitlements;
  }

  /** Its own roles here, such as instance profiles, which the caller may change. */
  rolesOf({ id }: Identity): Set<string> {
    const roles = this.#roles.get(id) ?? new Set();
    this.#roles.set(id, roles);
    return roles;
  }
}

export const rosterOf: (workspace: Workspace) => Roster = perWorkspace((workspace) => new Roster(workspace));
