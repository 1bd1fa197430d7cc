import _ from "lodash";
import { z } from "zod";
import { readFields } from "../../kernel/fields";
import { applyOperations, Operation } from "./draft";
import { badScim } from "./errors";
import type { Identity, IdentityKind } from "./identities";
import { SCIM_TYPES, type Realm } from "./realm";

const entries = z.array(z.looseObject({})).optional();

const Entity = z.object({
  userName: z.string().min(1).optional(),
  applicationId: z.guid().optional(),
  displayName: z.string().min(1).optional(),
  externalId: z.string().optional(),
  active: z.boolean().optional(),
  name: z.looseObject({}).optional(),
  members: entries,
  roles: entries,
  entitlements: entries,
});
type Entity = z.infer<typeof Entity>;

const Patch = z.object({
  schemas: z.tuple([z.literal("urn:ietf:params:scim:api:messages:2.0:PatchOp")]),
  Operations: z.array(Operation).min(1),
});

/** The operations that set what an entity holds. */
function settings(entity: Entity): Operation[] {
  const given = Object.entries(_.omit(entity, "userName", "applicationId", "name"));
  return given.flatMap(([path, value]) =>
    _.isEqual(value, []) ? [] : { op: "replace", path, value: path === "active" ? _.toString(value) : value },
  );
}

export function create(realm: Realm, kind: IdentityKind, body: unknown, creator?: Identity): Identity {
  const entity = readFields(Entity, body);
  const { nameField } = SCIM_TYPES[kind];
  const isGenerated = kind === "servicePrincipal" && entity.displayName !== undefined;
  const name = entity[nameField] ?? (isGenerated ? realm.kernel.ids.uuid() : undefined);
  if (name === undefined) throw badScim("invalidValue", `A ${_.lowerCase(kind)} needs its ${nameField}.`);

  const { identity, isNew } = realm.add(kind, name);
  const honoured = _.omit(entity, realm.switches.createIgnoresInactive ? ["active"] : []);
  try {
    applyOperations(realm, identity, settings(isNew ? honoured : _.pick(entity, "entitlements")));
  } catch (error) {
    realm.remove(identity);
    if (isNew) realm.identities.delete(identity);
    throw error;
  }
  if (isNew) Object.assign(identity, { others: _.pick(entity, "name"), creator });
  return identity;
}

/** The operations less those on a display name that only the account can change. */
function permitted({ roster, switches }: Realm, { kind }: Identity, operations: Operation[]): Operation[] {
  const isAccountManaged =
    roster && (kind === "servicePrincipal" || (kind === "user" && switches.userRenameNeedsAccount));
  return isAccountManaged ? operations.filter(({ path }) => path !== "displayName") : operations;
}

export function patch(realm: Realm, identity: Identity, body: unknown): void {
  const given = readFields(Patch, body).Operations;
  const operations = permitted(realm, identity, given);
  if (operations.length < given.length && realm.switches.workspaceRenameRefused)
    throw badScim("invalidValue", "The displayName can only be changed in the account.");
  applyOperations(realm, identity, operations);
}

/** Whatever the entity leaves out is lost. */
export function replace(realm: Realm, identity: Identity, body: unknown): void {
  const entity = readFields(Entity, body);
  const lists = _.compact(["roles", realm.roster && "entitlements", identity.kind === "group" && "members"]);
  const operations = [
    ...["displayName", "externalId"].map((path): Operation => ({ op: "remove", path })),
    ...lists.map((path): Operation => ({ op: "replace", path, value: [{}] })),
    ...settings(entity),
  ];
  applyOperations(realm, identity, permitted(realm, identity, operations));
  identity.others = _.pick(entity, "name");
}
