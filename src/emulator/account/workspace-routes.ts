import { refusal } from "../kernel/reply";
import type { Account } from "./account";

export function addWorkspaceRoutes(account: Account): void {
  const { workspaces } = account;
  account.kernel.guards.push((call) => workspaces.guard(call));
  account.kernel.deletedWorkspaceGuards.push(() => {
    if (account.switches.deletedWorkspaceSaysForbidden) throw refusal(403, "PERMISSION_DENIED", "Request refused.");
  });
  account.route("POST workspaces", ({ body, principal }) => workspaces.create(body, principal).view());
  account.route("GET workspaces", () => workspaces.all().map((deployment) => deployment.view()));
  account.route("GET workspaces/:id", ({ params }) => workspaces.get(params.id).view());
  account.route("PATCH workspaces/:id", ({ params, query, body }) => {
    const deployment = workspaces.get(params.id);
    deployment.startUpdate(body, query.update_mask?.toString(), workspaces);
    return deployment.view();
  });
  account.route("DELETE workspaces/:id", ({ params }) => {
    const deployment = workspaces.get(params.id);
    workspaces.delete(deployment);
    return account.deleted(deployment.view());
  });
}
