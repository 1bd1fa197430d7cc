// The create, update and delete that every type shares. Each makes all of its checks before it changes anything.
import _ from "lodash";
import { z } from "zod";
import { flag, readFields } from "../kernel/fields";
import { invalidParameter } from "../kernel/reply";
import { isWire, mergePatch, type Wire } from "../kernel/wire";
import type { Actor } from "./actor";
import { requireWritableBinding } from "./bindings";
import { recordDestruction } from "./destruction";
import { denied, quotaExceeded, taken } from "./errors";
import { find } from "./lookup";
import { granteeNamed } from "./principal-lookup";
import { type Grantee, SYSTEM_USER } from "./principals";
import { requireManage, requirePrivilegeOrAdmin, requireUpdate } from "./rights";
import { RULES } from "./rules";
import type { Flags } from "./rules/rules";
import { type Namespace, Securable } from "./securable";
import { addSystemProperties } from "./system-properties";
import type { TypeName } from "./types";

const name = z
  .string()
  .regex(/^[^./ \p{Cc}]{1,255}$/u, "a name has 1 to 255 characters, and no period, space, slash or control character")
  .toLowerCase();
const Named = z.object({ name });
const Common = z.object({ new_name: name.optional(), owner: z.string().optional() });
const SentFlags = z.object({ force: flag.default(false), skip_validation: flag.default(false) });

function siblingsOf({ unity }: Actor, { parent, type }: Securable): Namespace {
  return parent?.namespace(type) ?? unity.metastoresByName;
}

/** An object's own name counts as taken too. */
function requireFreeName(actor: Actor, item: Securable, wanted: string): void {
  if (siblingsOf(actor, item).has(wanted)) throw taken(item.type, wanted);
}

function requireWritable(actor: Actor, item: Securable): void {
  if (item.parent) requireWritableBinding(actor, item.parent);
  const readOnly = item.lineage.find(({ isReadOnly }) => isReadOnly);
  if (readOnly) throw denied(`Schema '${readOnly.fullName}' belongs to the system and is read-only.`);
}

function referencedBy(actor: Actor, item: Securable, fields: Wire): Securable | undefined {
  const { reference } = item.traits;
  const target = reference && fields[reference.field];
  return reference && typeof target === "string"
    ? find(actor, item.metastore, [reference.type], target)
    : item.referenced;
}

export function create(
  actor: Actor,
  type: TypeName,
  parent: Securable | undefined,
  sent: Wire,
  id = actor.unity.kernel.ids.uuid(),
): Securable {
  const { unity, identity } = actor;
  const rules = RULES[type];
  const stamp = { at: unity.creationTime(type), by: identity.name };
  const item = new Securable(type, id, readFields(Named, sent).name, parent, identity, stamp);
  const fields = readFields(rules.creatable, sent);
  const { createPrivilege, isolationPrefix, quota = Infinity, label } = item.traits;
  requireWritable(actor, item);
  if (parent && createPrivilege) requirePrivilegeOrAdmin(actor, parent, createPrivilege);
  if (!rules.checksNameLast) requireFreeName(actor, item, item.name);
  item.referenced = referencedBy(actor, item, fields);
  item.fields = { ...fields, ...rules.create?.(actor, item, fields, readFields(SentFlags, sent)) };
  requireFreeName(actor, item, item.name);
  if (siblingsOf(actor, item).size >= quota) throw quotaExceeded(`Cannot create ${label}: the limit is ${quota}.`);

  if (isolationPrefix !== undefined) item.fields.isolation_mode = `${isolationPrefix}OPEN`;
  siblingsOf(actor, item).set(item.name, item);
  // The server makes the first children itself, so it needs no rights and no binding.
  const server = { ...actor, workspace: undefined, isHandle: true, hasAllRights: true };
  rules.created?.(actor, item, (childType, child) => create(server, childType, item, child));
  return item;
}

function ownerNamed(actor: Actor, item: Securable, owner: string | undefined): Grantee {
  if (owner !== "") return owner === undefined ? item.owner : granteeNamed(actor, owner);
  if (item.type !== "metastore") throw invalidParameter("Invalid value for owner: it cannot be empty");
  return SYSTEM_USER;
}

/** Stores the new name and owner, and the fields that `fieldsOf` gives. That may still refuse the change. */
function change(actor: Actor, item: Securable, sent: Wire, fieldsOf: (referenced?: Securable) => Wire): void {
  const { new_name, owner } = readFields(Common, sent);
  const newOwner = ownerNamed(actor, item, owner);
  const referenced = referencedBy(actor, item, sent);
  if (new_name !== undefined) requireFreeName(actor, item, new_name);
  addSystemProperties(actor, item);
  item.fields = fieldsOf(referenced);

  item.owner = newOwner;
  item.referenced = referenced;
  item.updated = { at: Math.max(actor.unity.now(), item.created.at), by: actor.identity.name };
  if (new_name === undefined) return;
  siblingsOf(actor, item).delete(item.name);
  siblingsOf(actor, item).set(new_name, item);
  item.name = new_name;
  if (item.parent && actor.unity.switches.grantsLostOnRename) for (const each of item.tree()) each.grants = new Map();
}

function isolationIn({ traits: { isolationPrefix: prefix } }: Securable, sent: Wire): Wire {
  if (prefix === undefined) return {};
  return readFields(z.object({ isolation_mode: z.enum([`${prefix}OPEN`, `${prefix}ISOLATED`]).optional() }), sent);
}

/** The API's update. What is left out stays, and a field that cannot be updated is ignored. */
export function update(actor: Actor, item: Securable, sent: Wire): void {
  const rules = RULES[item.type];
  const changes = {
    ...readFields(Common, sent),
    ...readFields(rules.updatable, sent),
    ...isolationIn(item, sent),
  } as Wire;
  // An empty map cannot be told from none, so the last property cannot be removed.
  if (_.isEmpty(changes.properties)) delete changes.properties;
  if (_.isEmpty(changes)) throw invalidParameter(`Update${item.traits.label.replace(" ", "")} Nothing to update.`);
  requireWritable(actor, item);
  requireUpdate(actor, item, Object.keys(changes));
  change(actor, item, changes, (referenced) => {
    const flags: Flags = readFields(SentFlags, sent);
    const fields = {
      ..._.omit(changes, "new_name", "owner"),
      ...rules.update?.(actor, item, changes, flags, referenced),
    };
    if (isWire(changes.properties) && actor.unity.switches.catalogPropertiesMerged) {
      fields.properties = { ...(item.fields.properties as Wire | undefined), ...changes.properties };
    }
    return { ...item.fields, ...fields };
  });
}

/** A handle's edit. It reaches any field, as SQL can reach some that the API cannot. */
export function edit(actor: Actor, item: Securable, patch: Wire): void {
  change(actor, item, patch, () => mergePatch(item.fields, _.omit(patch, "new_name", "owner")));
}

export function remove(actor: Actor, item: Securable, force: boolean): void {
  const rules = RULES[item.type];
  requireWritable(actor, item);
  requireManage(actor, item);
  rules.checkDelete?.(actor, item, force);
  for (const each of item.tree()) recordDestruction(actor, each);
  siblingsOf(actor, item).delete(item.name);
  rules.deleted?.(actor, item);
}
