import type { KernelEnvironment } from "../../kernel/environment";
import type { Principal } from "../../kernel/tokens";
import type { Wire } from "../../kernel/wire";

export type IdentityKind = Principal["kind"] | "group";

/** A user, service principal or group. Its id is the same in the account and in every workspace. */
export interface Identity {
  readonly id: string;
  readonly kind: IdentityKind;
  /** What grants call it: a user name or application id in lower case, or a group's display name. Change it with `rename`. */
  name: string;
  displayName: string | undefined;
  active: boolean;
  externalId: string | undefined;
  /** Its roles in the account. A workspace keeps its own in its roster. */
  roles: Set<string>;
  /** Who made it through the API. */
  creator?: Identity;
  /** A group's direct members, by id. */
  members: Set<string>;
  /** The id of the workspace that a workspace-local group belongs to. */
  readonly localTo: string | undefined;
  /** Attributes that are stored and returned as sent. */
  others: Wire;
  /** Until then, reads may miss it. */
  settlesAt: number;
}

export const sameName = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

/** Every identity of the account, and the local groups of its workspaces. */
export class Identities {
  readonly #byId = new Map<string, Identity>();
  /** By name in lower case. */
  readonly #byName = new Map<string, Set<Identity>>();
  readonly #groups = new Set<Identity>();

  constructor(private readonly kernel: KernelEnvironment) {
    for (const principal of this.builtInPrincipals()) this.of(principal);
  }

  /** The principals that every workspace has from the start. */
  builtInPrincipals(): Principal[] {
    const { user, someoneElse, tokens } = this.kernel;
    return [user, someoneElse, ...[...tokens.clients.values()].map(({ principal }) => principal)];
  }

  add(kind: IdentityKind, name: string, localTo?: string): Identity {
    const identity: Identity = {
      id: this.kernel.ids.digits(16),
      kind,
      name: kind === "group" ? name : name.toLowerCase(),
      displayName: kind === "group" ? name : undefined,
      active: true,
      externalId: undefined,
      roles: new Set(),
      members: new Set(),
      localTo,
      others: {},
      settlesAt: 0,
    };
    this.#byId.set(identity.id, identity);
    this.rename(identity, identity.name);
    if (kind === "group") this.#groups.add(identity);
    return identity;
  }

  rename(identity: Identity, name: string): void {
    this.#byName.get(identity.name.toLowerCase())?.delete(identity);
    identity.name = name;
    this.#byName.set(name.toLowerCase(), new Set([...this.named(name), identity]));
  }

  /** Those of this name in any case, workspace-local groups included. */
  named(name: string): Identity[] {
    return [...(this.#byName.get(name.toLowerCase()) ?? [])];
  }

  /** The caller's identity, which is created on first use. */
  of({ kind, name }: Principal): Identity {
    return this.find(kind, name) ?? this.add(kind, name);
  }

  /** By id, workspace-local groups included. */
  get(id: string): Identity | undefined {
    return this.#byId.get(id);
  }

  /** What the account shows: all but workspace-local groups. */
  all(): Identity[] {
    return [...this.#byId.values()].filter(({ localTo }) => localTo === undefined);
  }

  find(kind: IdentityKind, name: string): Identity | undefined {
    return this.named(name).find((identity) => identity.kind === kind && identity.localTo === undefined);
  }

  /** Removes it from the account, and so from every group and workspace. */
  delete(identity: Identity): void {
    this.#byId.delete(identity.id);
    this.#byName.get(identity.name.toLowerCase())?.delete(identity);
    this.#groups.delete(identity);
    for (const { members } of this.#groups) members.delete(identity.id);
  }

  /** The groups that it is directly in, those of every workspace included. */
  groupsOf({ id }: Identity): Identity[] {
    return [...this.#groups].filter(({ members }) => members.has(id));
  }

  /** The identity and the groups that it is in, at any depth. */
  withGroups(identity: Identity): Identity[] {
    const found = new Set([identity]);
    for (const each of found) this.groupsOf(each).forEach((group) => found.add(group));
    return [...found];
  }

  /** These identities and their members, at any depth. */
  withMembers(ids: Iterable<string>): Identity[] {
    const found = new Set(ids);
    for (const id of found) this.get(id)?.members.forEach((member) => found.add(member));
    return [...found].flatMap((id) => this.get(id) ?? []);
  }
}

const stores = new WeakMap<KernelEnvironment, Identities>();

export function identitiesOf(kernel: KernelEnvironment): Identities {
  const store = stores.get(kernel) ?? new Identities(kernel);
  stores.set(kernel, store);
  return store;
}
