import { findOne } from "../../kernel/lookup";
import { asReceived, type Wire } from "../../kernel/wire";
import { applyOperations, type Operation } from "./draft";
import type { Identity, IdentityKind } from "./identities";
import type { Realm } from "./realm";
import { viewer } from "./view";
import { create } from "./writes";

export interface IdentityHandle {
  readonly id: string;
  /** A user name, an application id, or a group's display name. */
  readonly name: string;
  readonly displayName: string | undefined;
  readonly externalId: string | undefined;
  readonly active: boolean;
  readonly roles: string[];
  /** Such as `workspace-access`, sorted. There are none in the account. */
  readonly entitlements: string[];
  /** The names of a group's direct members, sorted. */
  readonly members: string[];
  /** What `GET` would answer. */
  readonly details: Wire;
  /** Sets these. A list takes the place of the one before. */
  edit(fields: IdentityFields): void;
  addMembers(...members: { id: string }[]): void;
  removeMembers(...members: { id: string }[]): void;
  delete(): void;
}

export interface IdentityFields {
  displayName?: string;
  externalId?: string;
  active?: boolean;
  roles?: string[];
  entitlements?: string[];
}

export interface IdentityHandles {
  user(nameOrId: string): IdentityHandle;
  /** All but those whom the emulator starts with. */
  users(): IdentityHandle[];
  addUser(userName: string, fields?: IdentityFields): IdentityHandle;
  /** By display name, application id or id. */
  servicePrincipal(nameOrId: string): IdentityHandle;
  /** All but those whom the emulator starts with. */
  servicePrincipals(): IdentityHandle[];
  addServicePrincipal(displayName: string, fields?: IdentityFields & { applicationId?: string }): IdentityHandle;
  group(nameOrId: string): IdentityHandle;
  /** All but `admins` and `users`. */
  groups(): IdentityHandle[];
  addGroup(displayName: string, fields?: IdentityFields): IdentityHandle;
}

function toWire(fields: object): Wire {
  const entries = Object.entries(fields).map(([key, value]: [string, unknown]) => [
    key,
    Array.isArray(value) ? [{}, ...value.map((entry: unknown) => ({ value: entry }))] : value,
  ]);
  return Object.fromEntries(entries) as Wire;
}

function handleOf(realm: Realm, identity: Identity): IdentityHandle {
  const onMembers = (op: Operation["op"], members: { id: string }[]): void =>
    applyOperations(realm, identity, [{ op, path: "members", value: members.map(({ id }) => ({ value: id })) }]);
  return {
    id: identity.id,
    get name() {
      return identity.name;
    },
    get displayName() {
      return identity.displayName;
    },
    get externalId() {
      return identity.externalId;
    },
    get active() {
      return identity.active;
    },
    get roles() {
      return [...realm.rolesOf(identity)];
    },
    get entitlements() {
      return [...(realm.roster?.entitlementsOf(identity) ?? [])].sort();
    },
    get members() {
      return [...identity.members].flatMap((id) => realm.identities.get(id)?.name ?? []).sort();
    },
    get details() {
      return asReceived(viewer(realm)(identity));
    },
    edit(fields) {
      const given = Object.entries(toWire({ ...fields, active: fields.active?.toString() }));
      const operations = given.flatMap(([path, value]): Operation[] =>
        value === undefined ? [] : [{ op: "replace", path, value }],
      );
      applyOperations(realm, identity, operations);
    },
    addMembers: (...members) => onMembers("add", members),
    removeMembers: (...members) => onMembers("remove", members),
    delete: () => realm.remove(identity),
  };
}

/** `realmOf` is called at each use, so that a workspace is given its people only once they matter. */
export function identityHandles(realmOf: () => Realm): IdentityHandles {
  const one = (kind: IdentityKind, label: string) => (nameOrId: string) => {
    const realm = realmOf();
    const named = realm.all(kind).map((identity) => ({
      id: identity.id,
      name:
        kind === "servicePrincipal" && identity.name !== nameOrId
          ? (identity.displayName ?? identity.name)
          : identity.name,
      identity,
    }));
    return handleOf(realm, findOne(label, named, nameOrId).identity);
  };
  const added = (kind: IdentityKind) => () => {
    const realm = realmOf();
    const principals = realm.identities.builtInPrincipals().map(({ name }) => realm.identities.find(kind, name));
    const builtIn = new Set([...principals, realm.roster?.admins, realm.roster?.users]);
    return realm.all(kind).flatMap((identity) => (builtIn.has(identity) ? [] : handleOf(realm, identity)));
  };
  const add =
    (kind: IdentityKind, nameField: string) =>
    (name: string, fields: object = {}) =>
      handleOf(realmOf(), create(realmOf(), kind, toWire({ ...fields, [nameField]: name })));

  return {
    user: one("user", "user"),
    users: added("user"),
    addUser: add("user", "userName"),
    servicePrincipal: one("servicePrincipal", "service principal"),
    servicePrincipals: added("servicePrincipal"),
    addServicePrincipal: add("servicePrincipal", "displayName"),
    group: one("group", "group"),
    groups: added("group"),
    addGroup: add("group", "displayName"),
  };
}
