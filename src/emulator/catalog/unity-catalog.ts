import type { Kernel } from "../kernel/kernel";
import { refusal } from "../kernel/reply";
import type { Workspace } from "../kernel/workspace";
import { handleActor } from "./actor";
import type { Securable } from "./securable";
import { CatalogState } from "./state";
import { create } from "./writes";

const SAMPLE_ROOTS = {
  aws: "s3://emulator-metastore",
  azure: "abfss://metastore@emulator.dfs.core.windows.net",
  gcp: "gs://emulator-metastore",
};

/** Unity Catalog as routes and handles see it: its state, kept in step with the account's list of metastores. */
export class UnityCatalog extends CatalogState {
  /** One that `provisioning.addMetastore` listed is filled in on first use, with a root and the deployer as admin. */
  metastores(): Securable[] {
    const known = new Set([...this.metastoresByName.values()].map(({ id }) => id));
    for (const { id, region } of this.account.metastores.all.filter((listed) => !known.has(listed.id))) {
      const storage_root = SAMPLE_ROOTS[this.kernel.defaultWorkspace.cloud];
      const fields = { name: `metastore-${id.slice(0, 8)}`, region, storage_root };
      this.sharedWithClients.add(create(handleActor(this, this.kernel.user), "metastore", undefined, fields, id));
    }
    return [...this.metastoresByName.values()];
  }

  attachedTo(workspace: Workspace): Securable | undefined {
    const attachment = this.account.metastores.attachments.get(this.account.workspaces.get(workspace.id));
    return this.metastores().find(({ id }) => id === attachment?.metastoreId);
  }

  /** The metastore that a workspace's routes use. It refuses the call if there is none, or while a new one lags. */
  requireAttachedTo(workspace: Workspace): Securable {
    const metastore = this.attachedTo(workspace);
    const assignedAt = this.account.metastores.assignedAt.get(this.account.workspaces.get(workspace.id)) ?? -Infinity;
    const isNew = this.now() < assignedAt + this.durations.catalogLag;
    if (metastore && !(isNew && this.switches.metastoreAssignmentLags)) return metastore;
    throw refusal(404, "METASTORE_DOES_NOT_EXIST", "No metastore assigned for the current workspace.");
  }

  /** Takes effect at once. `null` detaches the metastore. */
  attach(workspace: Workspace, metastoreId: string | null): void {
    const { metastores, workspaces } = this.account;
    const deployment = workspaces.get(workspace.id);
    metastores.assignedAt.delete(deployment);
    if (metastoreId === null) metastores.attachments.delete(deployment);
    else metastores.attach(deployment, metastoreId);
  }
}

const states = new WeakMap<Kernel, UnityCatalog>();

export function unityCatalogOf(kernel: Kernel): UnityCatalog {
  const state = states.get(kernel) ?? new UnityCatalog(kernel);
  states.set(kernel, state);
  return state;
}
