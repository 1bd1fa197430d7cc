import { identitiesOf, type Identity } from "../access/scim/identities";
import type { AccountCall, Kernel } from "../kernel/kernel";
import { refusal } from "../kernel/reply";
import type { Principal } from "../kernel/tokens";
import { RuleSet, ruleSetOf } from "./rule-set-store";

export function requireAccountAdmin(kernel: Kernel, { params, principal }: AccountCall): void {
  if (params.accountId !== kernel.accountId) throw refusal(403, "PERMISSION_DENIED", "Invalid account id.");
  if (!principal.isAdmin)
    throw refusal(403, "PERMISSION_DENIED", "This API is disabled for users without account admin status.");
}

/** In a workspace, one who is not an admin must have the manager's role on the object. */
export function requireManager(kernel: Kernel, caller: Principal, object: Identity | RuleSet): void {
  const ruleSet = object instanceof RuleSet ? object : ruleSetOf(kernel, object);
  if (!caller.isAdmin && !ruleSet.isManagedBy(identitiesOf(kernel).of(caller)))
    throw refusal(403, "PERMISSION_DENIED", `${caller.name} is not a manager of this resource.`);
}
