import { z } from "zod";
import { type Http, path } from "../http";
import { perClient } from "../per-client";
import type { AccountAddress } from "../sign-in/address";
import { Collection, type Entry, int64 } from "./collection";
import { MetastoreAssignments } from "./metastore-assignments";
import { PermissionAssignments } from "./permission-assignments";

const Network = z.looseObject({
  network_id: z.string(),
  vpc_status: z.string().optional(),
  subnet_ids: z.array(z.string()).optional(),
  security_group_ids: z.array(z.string()).optional(),
  error_messages: z.array(z.object({ error_type: z.string().optional(), error_message: z.string() })).optional(),
});

const Workspace = z.looseObject({
  workspace_id: int64,
  workspace_name: z.string().optional(),
  workspace_status: z.string().optional(),
  workspace_status_message: z.string().optional(),
  workspace_url: z.string().optional(),
  deployment_name: z.string().optional(),
  network_id: z.string().optional(),
});

export type NetworkDetails = z.infer<typeof Network>;
export type WorkspaceDetails = z.infer<typeof Workspace>;

export const isLeaving = ({ workspace_status: status = "" }: WorkspaceDetails): boolean => status.startsWith("CANCELL");

/** The calls that make an account's workspaces, and that join the account to them. */
export class Provisioning {
  readonly credentials: Collection<Entry>;
  readonly storage: Collection<Entry>;
  readonly keys: Collection<Entry>;
  readonly privateAccess: Collection<Entry>;
  readonly endpoints: Collection<Entry>;
  readonly networks: Collection<NetworkDetails>;
  readonly workspaces: Collection<WorkspaceDetails>;
  readonly metastoreAssignments: MetastoreAssignments;
  readonly permissionAssignments: PermissionAssignments;

  constructor(
    readonly http: Http,
    readonly accountId: string,
  ) {
    const base = path`/api/2.0/accounts/${accountId}`;
    const plain = (name: string, idField: string): Collection<Entry> =>
      new Collection<Entry>(http, `${base}/${name}`, z.looseObject({ [idField]: z.string() }), (entry) =>
        String(entry[idField]),
      );
    this.credentials = plain("credentials", "credentials_id");
    this.storage = plain("storage-configurations", "storage_configuration_id");
    this.keys = plain("customer-managed-keys", "customer_managed_key_id");
    this.privateAccess = plain("private-access-settings", "private_access_settings_id");
    this.endpoints = plain("vpc-endpoints", "vpc_endpoint_id");
    this.networks = new Collection(http, `${base}/networks`, Network, (network) => network.network_id);
    this.workspaces = new Collection(http, `${base}/workspaces`, Workspace, (workspace) => workspace.workspace_id);
    this.metastoreAssignments = new MetastoreAssignments(http, base);
    this.permissionAssignments = new PermissionAssignments(http, base);
  }
}

/** An account's client serves that account alone. */
const madeFor = perClient((): { api?: Provisioning } => ({}));

export function provisioningOf(http: Http, { accountId }: Pick<AccountAddress, "accountId">): Provisioning {
  return (madeFor(http).api ??= new Provisioning(http, accountId));
}
