import { requireWorkerEnvironment } from "../compute/worker-environment";
import { readFields } from "../kernel/fields";
import type { WorkspaceCall } from "../kernel/kernel";
import { refusal } from "../kernel/reply";
import type { Principal } from "../kernel/tokens";
import type { Workspace } from "../kernel/workspace";
import { rosterOf } from "../access/scim/roster";
import type { Account } from "./account";
import { Deployment } from "./deployment";
import { checkReferences, checkShape, Creatable, isNetworkSound, regionOf } from "./workspace-fields";

/** Every workspace of the emulator, whether or not the account API made it. */
export class Workspaces {
  readonly #byId = new Map<string, Deployment>();

  constructor(private readonly account: Account) {}

  /** Those that are being deleted too. */
  all(): Deployment[] {
    const { workspaces } = this.account.kernel;
    for (const workspace of workspaces.values()) if (!this.#byId.has(workspace.id)) this.#enlist(workspace);
    return [...this.#byId.values()]
      .filter(({ id, goneAt = 0 }) => workspaces.has(id) || this.account.now() < goneAt)
      .map((deployment) => deployment.catchUp());
  }

  get(id: string | undefined): Deployment {
    const found = this.all().find((deployment) => deployment.id === id);
    if (!found) throw this.account.missing("Workspace", id);
    return found;
  }

  /** The workspace that keeps a configuration from being deleted. */
  using(configurationId: string): Deployment | undefined {
    return this.all().find((deployment) => deployment.uses(configurationId));
  }

  create(sent: unknown, creator: Principal): Deployment {
    const { account } = this;
    const fields = readFields(Creatable, sent);
    checkShape(account, fields);
    account.requireFreeName(
      fields.workspace_name,
      this.all().map((other) => other.fields.workspace_name),
    );
    checkReferences(account, fields, regionOf(fields));
    fields.deployment_name = this.#deploymentName(fields.deployment_name);

    const workspace = account.kernel.addWorkspace(fields.location === undefined ? "aws" : "gcp");
    const settlesAt = account.now() + account.durations.workspaceProvision;
    const fails = !isNetworkSound(account, fields.network_id);
    const deployment = new Deployment(account, workspace, fields, settlesAt, fails);
    const roster = rosterOf(workspace);
    roster.identityOf(creator);
    workspace.admits = ({ name, kind }) => deployment.hasStarted && roster.find(name, kind) !== undefined;
    workspace.defaultTags = fields.custom_tags ?? {};
    this.#byId.set(workspace.id, deployment);
    account.metastores.greet(deployment);
    return deployment;
  }

  delete(deployment: Deployment): void {
    deployment.goneAt ??= this.account.now() + this.account.durations.workspaceDelete;
    this.account.kernel.workspaces.delete(deployment.id);
  }

  /** A new workspace is `RUNNING` a while before it can run anything. */
  guard(call: WorkspaceCall): void {
    const settlesAt = this.#byId.get(call.workspace.id)?.catchUp().settlesAt ?? -Infinity;
    requireWorkerEnvironment(call, settlesAt + this.account.durations.workerEnvironment);
  }

  #enlist(workspace: Workspace): void {
    const fields = Creatable.parse({ workspace_name: `workspace-${workspace.id}`, deployment_name: workspace.id });
    this.#byId.set(workspace.id, new Deployment(this.account, workspace, fields, -Infinity));
  }

  #deploymentName(asked: string | undefined): string {
    const { kernel, deploymentPrefix } = this.account;
    if (asked === undefined) return `dbc-${kernel.ids.hex(8)}-${kernel.ids.hex(4)}`;
    if (deploymentPrefix === undefined) {
      throw this.account.malformed("Deployment name cannot be used until a deployment name prefix is defined.");
    }
    const name = asked === "EMPTY" ? deploymentPrefix : `${deploymentPrefix}-${asked}`;
    if (this.all().some(({ fields }) => fields.deployment_name === name)) {
      throw this.account.malformed(`The deployment name ${name} is in use.`);
    }
    return name;
  }
}

export function addWorkspaceRoutes(account: Account): void {
  const { workspaces } = account;
  account.kernel.guards.push((call) => workspaces.guard(call));
  account.kernel.goneGuards.push(() => {
    if (account.switches.deletedWorkspaceSaysForbidden) throw refusal(403, "PERMISSION_DENIED", "Request refused.");
  });
  account.route("POST workspaces", ({ body, principal }) => workspaces.create(body, principal).view());
  account.route("GET workspaces", () => workspaces.all().map((deployment) => deployment.view()));
  account.route("GET workspaces/:id", ({ params }) => workspaces.get(params.id).view());
  account.route("PATCH workspaces/:id", ({ params, query, body }) => {
    const deployment = workspaces.get(params.id);
    deployment.startUpdate(body, query.update_mask?.toString());
    return deployment.view();
  });
  account.route("DELETE workspaces/:id", ({ params }) => {
    const deployment = workspaces.get(params.id);
    workspaces.delete(deployment);
    return account.deleted(deployment.view());
  });
}
