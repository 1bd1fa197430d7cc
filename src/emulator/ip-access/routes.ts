import { adminsOnly } from "../access/scim/errors";
import { accountOf } from "../account/account";
import type { AccountCall, Kernel } from "../kernel/kernel";
import { Refusal, Reply } from "../kernel/reply";
import type { Workspace } from "../kernel/workspace";
import type { IpLists } from "./ip-lists";
import { switches } from "./settings";

export interface Places {
  readonly account: IpLists;
  readonly workspace: (workspace: Workspace) => IpLists;
  /** The address that every call counts as coming from. */
  readonly caller: () => string;
}

export function addIpListRoutes(kernel: Kernel, { account, workspace, caller }: Places): void {
  const routes: Record<string, (lists: IpLists, call: AccountCall) => unknown> = {
    "GET ip-access-lists": (lists) =>
      lists.all().length === 0 && kernel.switches(switches).noIpListsIsNoField
        ? {}
        : { ip_access_lists: lists.all().map((list) => lists.view(list)) },
    "POST ip-access-lists": (lists, { body }) => ({ ip_access_list: lists.view(lists.create(body, caller())) }),
    "GET ip-access-lists/:id": (lists, { params }) => ({ ip_access_list: lists.view(lists.get(params.id)) }),
    "PATCH ip-access-lists/:id": (lists, { params, body }) => lists.update(params.id, body, caller()),
    "PUT ip-access-lists/:id": (lists, { params, body }) => lists.replace(params.id, body, caller()),
    "DELETE ip-access-lists/:id": (lists, { params }) => lists.delete(params.id),
  };
  for (const [route, handle] of Object.entries(routes)) {
    accountOf(kernel).route(route, (call) => handle(account, call));
    kernel.workspaceRoute(route.replace(" ", " /api/2.0/"), (call) => {
      if (!call.principal.isAdmin) throw adminsOnly();
      return handle(workspace(call.workspace), call);
    });
  }
}

/** Refuses every call of a caller whom the lists shut out, also one that would let it in again. */
export function enforceIpLists(kernel: Kernel, { account, workspace, caller }: Places): void {
  const enforce = (lists: IpLists, place: string): void => {
    if (lists.admitsNow(caller())) return;
    const message = `Source IP address: ${caller()} is blocked by Databricks IP ACL for ${place}`;
    const error_code = kernel.switches(switches).blockedCodeIsText ? "403" : 403;
    throw new Refusal(message, Reply.json(403, { error_code, message }));
  };
  // A blocked call reaches no other guard, and so uses up no rate limit.
  kernel.guards.unshift((call) => enforce(workspace(call.workspace), `workspace: ${call.workspace.id}`));
  kernel.accountGuards.push(() => enforce(account, `account: ${kernel.accountId}`));
}
