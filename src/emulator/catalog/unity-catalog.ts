import type { Account } from "../account/account";
import { accountOf } from "../account/metastores";
import type { Kernel } from "../kernel/kernel";
import { refusal } from "../kernel/reply";
import type { Workspace } from "../kernel/workspace";
import { handleActor } from "./actor";
import type { Namespace, Securable } from "./securable";
import { durations, switches } from "./settings";
import type { TypeName } from "./types";
import { create } from "./writes";

/** Something that an API call destroyed, and that no call can bring back. */
export interface LostData {
  readonly kind: "table" | "file" | "modelVersion";
  /** As it was then: `sales.raw.orders`, `sales.raw.inbox/2030/a.csv` or `sales.ml.churn/1`. */
  readonly name: string;
  /** The request, as `writes()` gives it. */
  readonly by: string;
}

/** Managed data that was dropped, and stays in storage for a while. */
export interface DroppedData {
  readonly metastore: Securable;
  readonly type: TypeName;
  readonly url: string;
  readonly purgedAt: number;
}

const SAMPLE_ROOTS = {
  aws: "s3://emulator-metastore",
  azure: "abfss://metastore@emulator.dfs.core.windows.net",
  gcp: "gs://emulator-metastore",
};

/** Everything that Unity Catalog keeps. Which workspace has which metastore is kept by the account. */
export class UnityCatalog {
  readonly switches: Readonly<Record<keyof typeof switches, boolean>>;
  readonly durations: Readonly<typeof durations>;
  readonly account: Account;
  readonly metastoresByName: Namespace = new Map();
  readonly lost: LostData[] = [];
  readonly dropped: DroppedData[] = [];
  /** The URLs under which there is no file. */
  readonly emptyStorage = new Set<string>();
  /** How often each cloud identity has failed validation. */
  readonly failedValidations = new Map<string, number>();
  /** The application ids with which programs sign in. */
  readonly deployerClients: string[] = [];
  /** The metastores of which those clients are admins too, for as long as the deploying user owns them. */
  readonly sharedWithClients = new WeakSet<Securable>();
  readonly #lastCreated = new Map<TypeName, number>();

  constructor(readonly kernel: Kernel) {
    this.switches = kernel.switches(switches);
    this.durations = kernel.durations(durations);
    this.account = accountOf(kernel);
  }

  now(): number {
    return this.kernel.clock.now();
  }

  /** A real create takes time, so two objects of one type differ in `created_at` even while the clock stands still. */
  creationTime(type: TypeName): number {
    const last = this.#lastCreated.get(type) ?? -Infinity;
    const time = Math.max(this.now(), last + 1);
    this.#lastCreated.set(type, time);
    return time;
  }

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

  /** The metastore that a workspace's routes reach. */
  reachedFrom(workspace: Workspace): Securable {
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
