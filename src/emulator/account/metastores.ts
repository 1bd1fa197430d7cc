import { z } from "zod";
import { readFields } from "../kernel/fields";
import type { AccountCall, Kernel } from "../kernel/kernel";
import { Reply } from "../kernel/reply";
import type { Account } from "./account";
import type { Deployment } from "./deployment";
import { regionOf } from "./workspace-fields";

export interface Metastore {
  readonly id: string;
  /** Without one, it serves workspaces of any region. */
  readonly region?: string;
  /** New workspaces of its region are attached to it unasked. */
  readonly isAutomatic?: boolean;
}

export interface Attachment {
  readonly metastoreId: string;
  defaultCatalogName: string;
}

const Body = z.object({ metastore_assignment: z.object({ default_catalog_name: z.string().optional() }) });

const serves = ({ region }: Metastore, { fields }: Deployment): boolean =>
  region === undefined || region === (regionOf(fields) ?? region);

export class Metastores {
  readonly all: Metastore[] = [];
  readonly attachments = new WeakMap<Deployment, Attachment>();
  /** When the API last assigned each workspace a metastore. */
  readonly assignedAt = new WeakMap<Deployment, number>();
  /** Identity federation comes with the first metastore, and stays. */
  readonly #federatedAt = new WeakMap<Deployment, number>();

  constructor(private readonly account: Account) {}

  attach(deployment: Deployment, metastoreId: string | undefined, defaultCatalogName = "hive_metastore"): void {
    const metastore = this.all.find(({ id }) => id === metastoreId);
    if (!metastore) throw this.account.missing("Metastore", metastoreId);
    if (!serves(metastore, deployment)) throw this.account.malformed("The metastore is in another region.");
    this.attachments.set(deployment, { metastoreId: metastore.id, defaultCatalogName });
    if (!this.#federatedAt.has(deployment)) {
      this.#federatedAt.set(deployment, this.account.now() + this.account.durations.identityFederation);
    }
  }

  greet(deployment: Deployment): void {
    const metastore = this.all.find((each) => each.isAutomatic && serves(each, deployment));
    if (metastore) this.attach(deployment, metastore.id);
  }

  isFederated(deployment: Deployment): boolean {
    return this.account.now() >= (this.#federatedAt.get(deployment) ?? Infinity);
  }
}

const accounts = new WeakMap<Kernel, Account>();

/** The account whose metastores Unity Catalog serves. */
export function accountOf(kernel: Kernel): Account {
  const account = accounts.get(kernel);
  if (!account) throw new Error("The account service has not started.");
  return account;
}

export function addMetastoreRoutes(account: Account): void {
  accounts.set(account.kernel, account);
  const { metastores, workspaces } = account;
  const path = "workspaces/:id/metastores/:metastoreId";
  const catalogIn = ({ body }: AccountCall): string | undefined =>
    readFields(Body, body).metastore_assignment.default_catalog_name;
  const attachmentOf = ({ params }: AccountCall): Attachment => {
    const attachment = metastores.attachments.get(workspaces.get(params.id));
    if (attachment && attachment.metastoreId === (params.metastoreId ?? attachment.metastoreId)) return attachment;
    throw account.missing("A metastore assignment for workspace", params.id);
  };

  account.route("GET workspaces/:id/metastore", (call) => {
    const { metastoreId, defaultCatalogName } = attachmentOf(call);
    const workspace_id = BigInt(String(call.params.id));
    return {
      metastore_assignment: { workspace_id, metastore_id: metastoreId, default_catalog_name: defaultCatalogName },
    };
  });
  account.route(`POST ${path}`, (call) => {
    const deployment = workspaces.get(call.params.id);
    if (account.switches.secondMetastoreRefused && metastores.attachments.has(deployment)) {
      throw account.refusal(409, "RESOURCE_ALREADY_EXISTS", `Workspace ${deployment.id} has a metastore already.`);
    }
    metastores.attach(deployment, call.params.metastoreId, catalogIn(call));
    metastores.assignedAt.set(deployment, account.now());
    return new Reply(200);
  });
  account.route(`PUT ${path}`, (call) => {
    const attachment = attachmentOf(call);
    attachment.defaultCatalogName = catalogIn(call) ?? attachment.defaultCatalogName;
    return new Reply(200);
  });
  account.route(`DELETE ${path}`, (call) => {
    attachmentOf(call);
    metastores.attachments.delete(workspaces.get(call.params.id));
    return new Reply(200);
  });
}
