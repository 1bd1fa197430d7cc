import { requireWorkerEnvironment } from "../compute/worker-environment";
import { readFields } from "../kernel/fields";
import type { WorkspaceCall } from "../kernel/kernel";
import type { Principal } from "../kernel/tokens";
import type { Workspace } from "../kernel/workspace";
import { rosterOf } from "../access/scim/roster";
import type { ConfigurationUsage } from "./configuration";
import { Deployment } from "./deployment";
import type { Metastores } from "./metastores";
import { checkReferences, checkShape, Creatable, passesNetworkValidation, regionOf } from "./workspace-fields";
import type { WorkspaceSources } from "./workspace-sources";

/** Every workspace of the emulator, whether or not the account API made it. */
export class Workspaces implements ConfigurationUsage {
  readonly #byId = new Map<string, Deployment>();

  constructor(
    private readonly account: WorkspaceSources,
    private readonly metastores: Metastores,
  ) {}

  /** Those that are being deleted too. */
  all(): Deployment[] {
    const { workspaces } = this.account.kernel;
    for (const workspace of workspaces.values()) if (!this.#byId.has(workspace.id)) this.#register(workspace);
    return [...this.#byId.values()]
      .filter(({ id, goneAt = 0 }) => workspaces.has(id) || this.account.now() < goneAt)
      .map((deployment) => deployment.catchUp());
  }

  get(id: string | undefined): Deployment {
    const found = this.all().find((deployment) => deployment.id === id);
    if (!found) throw this.account.missing("Workspace", id);
    return found;
  }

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
    checkReferences(account, this, fields, regionOf(fields));
    fields.deployment_name = this.#deploymentName(fields.deployment_name);

    const workspace = account.kernel.addWorkspace(fields.location === undefined ? "aws" : "gcp");
    const settlesAt = account.now() + account.durations.workspaceProvision;
    const fails = !passesNetworkValidation(account, fields.network_id);
    const deployment = new Deployment(account, workspace, fields, settlesAt, fails);
    const roster = rosterOf(workspace);
    roster.identityOf(creator);
    workspace.admits = ({ name, kind }) => deployment.hasStarted && roster.find(name, kind) !== undefined;
    workspace.defaultTags = fields.custom_tags ?? {};
    this.#byId.set(workspace.id, deployment);
    this.metastores.attachAutomatically(deployment);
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

  #register(workspace: Workspace): void {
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
