import _ from "lodash";
import { z } from "zod";
import { readFields } from "../../kernel/fields";
import { badScim, noSuchAttribute } from "./errors";
import { parseFilter } from "./filter";
import type { Identity } from "./identities";
import { noteMembersChanging } from "./lag";
import type { Realm } from "./realm";
import { ENTITLEMENTS } from "./roster";

const LISTS = ["members", "roles", "entitlements"] as const;
type ListName = (typeof LISTS)[number];

export const Operation = z.object({
  op: z.enum(["add", "remove", "replace"]),
  path: z.string(),
  value: z.unknown().optional(),
});
export type Operation = z.infer<typeof Operation>;

const Entries = z.object({ value: z.array(z.object({ value: z.string().optional() })) });
const Text = z.object({ value: z.string() });

/** Carries out all of the operations, or none. */
export function applyOperations(realm: Realm, identity: Identity, operations: Operation[]): void {
  const draft = new Draft(realm, identity);
  for (const operation of operations) draft.apply(operation);
  draft.commit();
}

class Draft {
  readonly #fields: Pick<Identity, "displayName" | "externalId" | "active">;
  readonly #lists = new Map<ListName, Set<string>>();

  constructor(
    private readonly realm: Realm,
    private readonly identity: Identity,
  ) {
    this.#fields = _.pick(identity, "displayName", "externalId", "active");
  }

  apply(operation: Operation): void {
    const { op, path, value } = operation;
    const [, attribute = path, filter] = /^(\w+)\[(.*)\]$/s.exec(path) ?? [];
    const list = LISTS.find((name) => name === attribute);
    if (list) {
      this.#changeList(list, operation, filter);
    } else if (path === "displayName" || path === "externalId") {
      this.#fields[path] = op === "remove" ? undefined : readFields(Text, operation).value;
    } else if (path === "active" && this.identity.kind !== "group") {
      this.#fields.active = this.#readActive(value);
    } else if (path !== "userName" && path !== "emails") {
      // Those two cannot change, and the service ignores the attempt.
      throw noSuchAttribute(path);
    }
  }

  commit(): void {
    const { realm, identity } = this;
    const { displayName } = this.#fields;
    const isRenamedGroup = identity.kind === "group" && displayName !== identity.name;
    if (isRenamedGroup) {
      if (!displayName) throw badScim("invalidValue", "A group must have a displayName.");
      realm.refuseSystemGroup(identity, "renamed");
      realm.requireFreeName("group", displayName, identity);
    }
    this.#checkEntitlements();

    Object.assign(identity, this.#fields);
    if (isRenamedGroup && displayName) realm.identities.rename(identity, displayName);
    if (this.#lists.has("members")) noteMembersChanging(realm, identity);
    for (const [name, values] of this.#lists) {
      const stored = this.#stored(name);
      stored.clear();
      values.forEach((value) => stored.add(value));
    }
  }

  #stored(name: ListName): Set<string> {
    const { realm, identity } = this;
    if (name === "entitlements" && realm.roster) return realm.roster.entitlementsOf(identity);
    if (name === "roles") return realm.rolesOf(identity);
    if (name === "members" && identity.kind === "group") return identity.members;
    throw noSuchAttribute(name);
  }

  #changeList(name: ListName, operation: Operation, filter: string | undefined): void {
    const { realm, identity } = this;
    const values = this.#lists.get(name) ?? new Set(this.#stored(name));
    this.#lists.set(name, values);
    if (name === "members" && realm.roster && identity.localTo === undefined) {
      throw badScim("invalidValue", `The members of ${identity.name} can only be changed in the account.`);
    }
    if (filter !== undefined && operation.op !== "remove") throw noSuchAttribute(operation.path);
    if (operation.op === "remove") {
      this.#remove(name, values, operation, filter);
      return;
    }

    const given = namedIn(operation);
    if (operation.op === "replace") values.clear();
    if (name === "members")
      this.#refuseIfNoOp(
        given.some((id) => values.has(id)),
        "The member is already in the group.",
      );
    // The service silently ignores a member that it does not know.
    for (const value of given) if (name !== "members" || this.#mayJoin(value)) values.add(value);
  }

  #mayJoin(id: string): boolean {
    const member = this.realm.get(id);
    if (member) this.realm.refuseSystemGroup(member, "nested");
    return member !== undefined;
  }

  #remove(name: ListName, values: Set<string>, operation: Operation, filter: string | undefined): void {
    const { entitlementFilterRefused, entitlementRemoveDropsAll } = this.realm.switches;
    let leaving = [...values];
    if (filter !== undefined) {
      if (name === "entitlements" && entitlementFilterRefused) throw noSuchAttribute(operation.path);
      if (operation.value !== undefined) throw badScim("invalidValue", "A remove with a filter takes no value.");
      const matches = parseFilter(filter);
      leaving = leaving.filter((value) => matches({ value }));
    } else if (operation.value !== undefined && !(name === "entitlements" && entitlementRemoveDropsAll)) {
      leaving = _.intersection(leaving, namedIn(operation));
    }
    this.#refuseIfNoOp(leaving.length === 0, `Nothing matches ${operation.path}.`);
    for (const value of leaving) values.delete(value);
  }

  #refuseIfNoOp(isNoOp: boolean, detail: string): void {
    if (isNoOp && this.realm.switches.idlePatchRefused) throw badScim("noTarget", detail);
  }

  #readActive(value: unknown): boolean {
    const text: unknown = Array.isArray(value) ? _.get(value, "0.value") : value;
    if (text === "true" || text === "false") return text === "true";
    if (typeof text === "boolean" && !this.realm.switches.booleanActiveRefused) return text;
    throw badScim("invalidValue", 'The value of active must be "true" or "false".');
  }

  #checkEntitlements(): void {
    const entitlements = this.#lists.get("entitlements");
    if (!entitlements || _.isEqual(entitlements, this.#stored("entitlements"))) return;
    this.realm.refuseSystemGroup(this.identity, "given other entitlements");
    const [unknown] = _.difference([...entitlements], ENTITLEMENTS);
    if (unknown !== undefined) throw badScim("invalidValue", `Unknown entitlement: ${unknown}`);
    const hasFullAccess = entitlements.has("workspace-access") || entitlements.has("databricks-sql-access");
    if (hasFullAccess && entitlements.has("workspace-consume")) {
      throw badScim(
        "invalidValue",
        "workspace-consume cannot be combined with workspace-access or databricks-sql-access.",
      );
    }
  }
}

/** `[{}]` is how a client says "none". */
function namedIn(operation: Operation): string[] {
  const entries = readFields(Entries, operation).value;
  if (entries.length === 0) throw badScim("invalidValue", `The operation on ${operation.path} has no value.`);
  return entries.flatMap(({ value }) => value ?? []);
}
