import _ from "lodash";
import type { AccountCall } from "../kernel/kernel";
import { unlessEmpty, type Wire } from "../kernel/wire";
import { identitiesOf, type Identity, sameName } from "../access/scim/identities";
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

export function addPermissionAssignmentRoutes(account: Account): void {
  const base = "workspaces/:id/permissionassignments";
  const rosterIn = ({ params }: AccountCall): Roster => {
    const deployment = account.workspaces.get(params.id);
    if (account.metastores.isFederated(deployment)) return rosterOf(deployment.workspace);
    throw account.refusal(400, "BAD_REQUEST", "Permission assignment APIs are not available for this workspace.");
  };
  const identityIn = ({ params }: AccountCall): Identity => {
    const identity = identitiesOf(account.kernel).get(String(params.principalId));
    if (!identity || identity.localTo) throw account.missing("Principal", params.principalId);
    return identity;
  };

  account.route(`GET ${base}`, (call) => {
    const roster = rosterIn(call);
    return { permission_assignments: unlessEmpty(assignedIn(roster).map((identity) => itemOf(roster, identity))) };
  });
  account.route(`DELETE ${base}/principals/:principalId`, (call) => rosterIn(call).unassign(identityIn(call)));
  account.route(`PUT ${base}/principals/:principalId`, (call) => {
    const roster = rosterIn(call);
    const identity = identityIn(call);
    if (account.now() < identity.settlesAt) {
      const error = `Principal ${identity.id} not in workspace ${String(call.params.id)}`;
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
    const { permissions: asked } = (call.body ?? {}) as { permissions?: string[] };
    const permissions = _.intersection(asked, ["USER", "ADMIN"]);
    if (permissions.length === 0) {
      roster.unassign(identity);
      return { principal: principalOf(identity) };
    }
    roster.assign(identity, permissions.includes("ADMIN"));
    return itemOf(roster, identity);
  });
}
