import type { Actor } from "./actor";
import { denied } from "./errors";
import { isCoveredByAll } from "./privileges";
import type { Securable } from "./securable";

const describe = ({ traits, fullName }: Securable): string => `${traits.label} '${fullName}'`;

/** A metastore's admin is its owner. Being an admin of the account or the workspace does not count. */
export function isMetastoreAdmin(actor: Actor, { metastore }: Securable): boolean {
  const { unity, identity, memberships } = actor;
  if (actor.hasAllRights || memberships.has(metastore.owner)) return true;
  const isShared = unity.sharedWithClients.has(metastore) && metastore.owner.name === unity.kernel.user.name;
  return isShared && unity.deployerClients.includes(identity.name);
}

/** By owning the item or an ancestor, or by a grant on one of them. Without `privilege`, any will do. */
export function holds({ memberships, hasAllRights }: Actor, item: Securable, privilege?: string): boolean {
  const isIn = (granted: ReadonlySet<string> | undefined): boolean =>
    granted !== undefined &&
    (privilege === undefined || granted.has(privilege) || (granted.has("ALL_PRIVILEGES") && isCoveredByAll(privilege)));
  const grantees = [...memberships];
  return (
    hasAllRights ||
    item.lineage.some(({ owner, grants }) => memberships.has(owner) || grantees.some((each) => isIn(grants.get(each))))
  );
}

/** Whether the actor may delete the item, give it away, and change its grants and bindings. */
export function manages(actor: Actor, item: Securable): boolean {
  return isMetastoreAdmin(actor, item) || holds(actor, item, "MANAGE");
}

function missingPrivilege(item: Securable, privilege = "any privilege"): Error {
  return denied(`User does not have ${privilege.replaceAll("_", " ")} on ${describe(item)}.`);
}

/** The outermost level at which the actor lacks what a read needs. */
function unreadableLevel(actor: Actor, item: Securable): Securable | undefined {
  if (manages(actor, item)) return undefined;
  return item.lineage.findLast((level) => !holds(actor, level, level.traits.readPrivilege));
}

export const mayRead = (actor: Actor, item: Securable): boolean => unreadableLevel(actor, item) === undefined;

export function requireRead(actor: Actor, item: Securable): void {
  const level = unreadableLevel(actor, item);
  if (level) throw missingPrivilege(level, level.traits.readPrivilege);
}

/** For the use of data or storage, which a metastore admin must be granted as anyone else must. */
export function requirePrivilege(actor: Actor, item: Securable, privilege: string): void {
  if (!holds(actor, item, privilege)) throw missingPrivilege(item, privilege);
}

export function requirePrivilegeOrAdmin(actor: Actor, item: Securable, privilege: string): void {
  if (!isMetastoreAdmin(actor, item)) requirePrivilege(actor, item, privilege);
}

export function requireManage(actor: Actor, item: Securable): void {
  if (!manages(actor, item)) throw missingPrivilege(item, "MANAGE");
}

/** An update is judged by the fields that it holds, whether or not their values differ. */
export function requireUpdate(actor: Actor, item: Securable, fields: string[]): void {
  const adminMay = !item.parent || item.traits.adminMayEdit === true || fields.every((field) => field === "owner");
  if (holds(actor, item, "MANAGE") || (adminMay && isMetastoreAdmin(actor, item))) return;
  throw denied(`User is not an owner of ${describe(item)}.`);
}
