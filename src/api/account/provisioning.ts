import { memoize } from "lodash";
import { z } from "zod";
import { type Http, path } from "../http";
import { perClient } from "../per-client";
import { RestCollection, type RestRoutes } from "../rest-collection";
import type { AccountAddress } from "../sign-in/address";
import { ACCOUNT_RETRIES, int64 } from "./collection";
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

class Workspaces extends RestCollection<WorkspaceDetails> {
  /** GCP needs the mask, and AWS passes over it. */
  async patch(id: string, body: object): Promise<void> {
    await this.update("PATCH", id, body, { query: { update_mask: Object.keys(body).join(",") }, once: true });
  }
}

/** The calls that make an account's workspaces, and that join the account to them. */
export class Provisioning {
  readonly credentials: RestCollection;
  readonly storage: RestCollection;
  readonly keys: RestCollection;
  readonly privateAccess: RestCollection;
  readonly endpoints: RestCollection;
  readonly networks: RestCollection<NetworkDetails>;
  readonly workspaces: Workspaces;
  readonly metastoreAssignments: MetastoreAssignments;
  readonly permissionAssignments: (workspaceId: string) => PermissionAssignments;

  constructor(
    readonly http: Http,
    readonly accountId: string,
  ) {
    const base = path`/api/2.0/accounts/${accountId}`;
    const routes = (name: string, idField: string): Omit<RestRoutes, "schema"> => ({
      path: `/${name}`,
      idField,
      ...ACCOUNT_RETRIES,
    });
    const account = { accountId };
    const plain = (name: string, idField: string): RestCollection =>
      new RestCollection(http, routes(name, idField), account);
    this.credentials = plain("credentials", "credentials_id");
    this.storage = plain("storage-configurations", "storage_configuration_id");
    this.keys = plain("customer-managed-keys", "customer_managed_key_id");
    this.privateAccess = plain("private-access-settings", "private_access_settings_id");
    this.endpoints = plain("vpc-endpoints", "vpc_endpoint_id");
    this.networks = new RestCollection(http, { ...routes("networks", "network_id"), schema: Network }, account);
    this.workspaces = new Workspaces(http, { ...routes("workspaces", "workspace_id"), schema: Workspace }, account);
    this.metastoreAssignments = new MetastoreAssignments(http, base);
    this.permissionAssignments = memoize(
      (workspaceId: string) =>
        new PermissionAssignments(http, base + path`/workspaces/${workspaceId}/permissionassignments`),
    );
  }
}

/** An account's client is used for that account alone. */
const madeFor = perClient((): { api?: Provisioning } => ({}));

export function provisioningOf(http: Http, { accountId }: Pick<AccountAddress, "accountId">): Provisioning {
  return (madeFor(http).api ??= new Provisioning(http, accountId));
}
