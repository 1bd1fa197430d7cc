import _ from "lodash";
import type { AccountCall } from "../kernel/kernel";
import type { Handler } from "../kernel/router";
import { unlessEmpty, type Wire } from "../kernel/wire";
import { identitiesOf, type Identity, type IdentityKind, sameName } from "../access/scim/identities";
import { type Roster, rosterOf } from "../access/scim/roster";
import type { Account } from "./account";

const NAME_FIELDS = { user: "user_name", group: "group_name", servicePrincipal: "service_principal_name" };

function principalOf({ id, kind, name, displayName }: Identity): Wire {
  return { principal_id: BigInt(id), display_name: displayName ?? name, [NAME_FIELDS[kind]]: name };
}

export const assignedIn = (roster: Roster): Identity[] => roster.assigned().filter(({ localTo }) => !localTo);

export const permissionOf = ({ admins }: Roster, { id }: Identity): "ADMIN" | "USER" =>
  admins.members.has(id) ? "ADMIN" : "USER";

const itemOf = (roster: Roster, identity: Identity): Wire => ({
  principal: principalOf(identity),
  permissions: [permissionOf(roster, identity)],
});

const KINDS = _.invert(NAME_FIELDS) as Record<string, IdentityKind>;

export function addPermissionAssignmentRoutes(account: Account): void {
  const rosterIn = (workspaceId: string | undefined): Roster => {
    const deployment = account.workspaces.get(workspaceId);
    if (account.metastores.isFederated(deployment)) return rosterOf(deployment.workspace);
    throw account.refusal(400, "BAD_REQUEST", "Permission assignment APIs are not available for this workspace.");
  };
  const identityIn = ({ params }: AccountCall): Identity => {
    const identity = identitiesOf(account.kernel).get(String(params.principalId));
    if (!identity || identity.localTo) throw account.missing("Principal", params.principalId);
    return identity;
  };

  const assign = (workspaceId: string | undefined, identity: Identity, asked: unknown): Wire => {
    const roster = rosterIn(workspaceId);
    if (account.now() < identity.settlesAt) {
      const error = `Principal ${identity.id} not in workspace ${String(workspaceId)}`;
      if (account.switches.assignmentErrorsInItem) return { principal: principalOf(identity), error };
      throw account.refusal(404, "RESOURCE_DOES_NOT_EXIST", error);
    }
    if (
      identity.kind === "group" &&
      roster.assigned().some(({ localTo, name }) => localTo && sameName(name, identity.name))
    ) {
      throw account.refusal(
        409,
        "RESOURCE_ALREADY_EXISTS",
        `Workspace group with name ${identity.name} already exists`,
      );
    }
    // A list with no permission that the service knows removes the assignment.
    const permissions = _.intersection(asked as string[] | undefined, ["USER", "ADMIN"]);
    if (permissions.length === 0) {
      roster.unassign(identity);
      return { principal: principalOf(identity) };
    }
    roster.assign(identity, permissions.includes("ADMIN"));
    return itemOf(roster, identity);
  };

  type Handle = (call: AccountCall, workspaceId: string | undefined) => ReturnType<Handler<AccountCall>>;
  const inWorkspace = (method: string, tail: string, handle: Handle): void =>
    account.kernel.workspaceRoute(`${method} /api/2.0/preview/permissionassignments${tail}`, (call) => {
      if (call.principal.isAdmin) return handle(call, call.workspace.id);
      throw account.refusal(403, "PERMISSION_DENIED", "Only workspace admins can manage permission assignments.");
    });
  const inBoth = (method: string, tail: string, handle: Handle): void => {
    account.route(`${method} workspaces/:id/permissionassignments${tail}`, (call) => handle(call, call.params.id));
    inWorkspace(method, tail, handle);
  };

  inBoth("GET", "", (_call, workspaceId) => {
    const roster = rosterIn(workspaceId);
    return { permission_assignments: unlessEmpty(assignedIn(roster).map((identity) => itemOf(roster, identity))) };
  });
  inBoth("DELETE", "/principals/:principalId", (call, workspaceId) => rosterIn(workspaceId).unassign(identityIn(call)));
  inBoth("PUT", "/principals/:principalId", (call, workspaceId) => {
    rosterIn(workspaceId);
    return assign(workspaceId, identityIn(call), ((call.body ?? {}) as Wire).permissions);
  });
  // By name, the service makes a user whatever is asked for.
  inWorkspace("POST", "", (call, workspaceId) => {
    const { permission_assignments: items = [] } = (call.body ?? {}) as {
      permission_assignments?: Record<string, string>[];
    };
    const answers = items.map((item) => {
      const [field = "", kind] = Object.entries(KINDS).find(([name]) => name in item) ?? [];
      const identity = kind && identitiesOf(account.kernel).find(kind, item[field] ?? "");
      return identity
        ? assign(workspaceId, identity, ["USER"])
        : { error: `No principal is named ${item[field] ?? ""}` };
    });
    return { permission_assignments: answers };
  });
}
