import type { Deployment } from "./deployment";
import type { AccountEnvironment } from "./environment";
import { regionOf } from "./workspace-fields";

export interface Metastore {
  readonly id: string;
  /** Without a region, it can be attached to workspaces of any region. */
  readonly region?: string;
  /** New workspaces of its region are attached to it automatically. */
  readonly isAutomatic?: boolean;
}

export interface Attachment {
  readonly metastoreId: string;
  defaultCatalogName: string;
}

const acceptsRegionOf = ({ region }: Metastore, { fields }: Deployment): boolean =>
  region === undefined || region === (regionOf(fields) ?? region);

/** The account's metastores, and which workspace has which. Unity Catalog keeps their contents. */
export class Metastores {
  readonly all: Metastore[] = [];
  readonly attachments = new WeakMap<Deployment, Attachment>();
  /** When the API last assigned each workspace a metastore. */
  readonly assignedAt = new WeakMap<Deployment, number>();
  /** Identity federation comes with the first metastore, and stays. */
  readonly #federatedAt = new WeakMap<Deployment, number>();

  constructor(private readonly account: AccountEnvironment) {}

  attach(deployment: Deployment, metastoreId: string | undefined, defaultCatalogName = "hive_metastore"): void {
    const metastore = this.all.find(({ id }) => id === metastoreId);
    if (!metastore) throw this.account.missing("Metastore", metastoreId);
    if (!acceptsRegionOf(metastore, deployment)) throw this.account.malformed("The metastore is in another region.");
    this.attachments.set(deployment, { metastoreId: metastore.id, defaultCatalogName });
    if (!this.#federatedAt.has(deployment)) {
      this.#federatedAt.set(deployment, this.account.now() + this.account.durations.identityFederation);
    }
  }

  attachAutomatically(deployment: Deployment): void {
    const metastore = this.all.find((each) => each.isAutomatic && acceptsRegionOf(each, deployment));
    if (metastore) this.attach(deployment, metastore.id);
  }

  isFederated(deployment: Deployment): boolean {
    return this.account.now() >= (this.#federatedAt.get(deployment) ?? Infinity);
  }
}
