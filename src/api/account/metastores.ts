import { z } from "zod";
import { UNITY_CATALOG } from "../catalog/kinds";
import { WHILE_IAM_CATCHES_UP } from "../catalog/validation";
import { workspaceClient } from "../databricks";
import { type Http, path } from "../http";
import { perClient } from "../per-client";
import { RestCollection } from "../rest-collection";
import type { AccountAddress, Auth } from "../sign-in/address";
import { int64 } from "./collection";
import { isLeaving, provisioningOf } from "./provisioning";
import { hostOf } from "./workspace-host";

const optionalText = z.string().nullish();

const Metastore = z.looseObject({
  metastore_id: z.string(),
  name: z.string(),
  region: optionalText,
  cloud: optionalText,
  global_metastore_id: optionalText,
  storage_root: optionalText,
  storage_root_credential_id: optionalText,
  storage_root_credential_name: optionalText,
});

const Credential = z.looseObject({
  id: z.string(),
  name: z.string(),
  aws_iam_role: z.looseObject({ external_id: optionalText, unity_catalog_iam_arn: optionalText }).nullish(),
  databricks_gcp_service_account: z.looseObject({ email: optionalText }).nullish(),
});

export type MetastoreDetails = z.infer<typeof Metastore>;
export type CredentialDetails = z.infer<typeof Credential>;

/** The account wraps a single object in a field, and gives those of a list bare. */
function unwrapped<T>(field: string, schema: z.ZodType<T>): z.ZodType<T> {
  return z.preprocess((answer) => (answer as Record<string, unknown> | null | undefined)?.[field] ?? answer, schema);
}

/** The metastores of one account, and the little that the account shows of what they hold. */
export class Metastores extends RestCollection<MetastoreDetails> {
  constructor(
    http: Http,
    override readonly account: AccountAddress,
  ) {
    const schema = unwrapped("metastore_info", Metastore);
    const routes = { path: "/metastores", idField: "metastore_id", listField: "metastores", schema };
    super(http, { ...routes, requestWrapper: "metastore_info" }, account);
  }

  /** The storage credentials of a metastore, by their names. */
  credentialsOf(id: string): MetastoreCredentials {
    return new MetastoreCredentials(this.http, this.account, id);
  }

  /** The ids of the workspaces that are attached to a metastore. */
  async workspacesOf(id: string): Promise<string[]> {
    const at = path`/api/2.0/accounts/${this.account.accountId}/metastores/${id}/workspaces`;
    const Answer = z.object({ workspace_ids: z.array(int64).nullish() });
    return (await this.http.json({ method: "GET", path: at }, Answer)).workspace_ids ?? [];
  }

  /** Only a workspace has a call that renames. A repeat of it may be refused, as a metastore's own name counts as taken. */
  async renameThrough(workspaceId: string, auth: Auth | undefined, id: string, name: string): Promise<void> {
    const { http, account } = this;
    const workspace = await provisioningOf(http, account).workspaces.cache.fresh(workspaceId);
    if (!workspace || isLeaving(workspace)) throw new Error("The workspace has been deleted.");
    const address = { host: hostOf(http.origin, workspace), workspaceId, accountId: account.accountId, auth };
    const call = { method: "PATCH", path: UNITY_CATALOG + path`/metastores/${id}`, body: { new_name: name } } as const;
    await workspaceClient(http.runtime, address).send(call);
  }
}

/** A write has `skip_validation` beside the wrapped credential, so the wrapping is done here. */
export class MetastoreCredentials {
  private readonly collection: RestCollection<CredentialDetails>;

  constructor(http: Http, account: AccountAddress, metastoreId: string) {
    const at = path`/metastores/${metastoreId}/storage-credentials`;
    const schema = unwrapped("credential_info", Credential);
    this.collection = new RestCollection(
      http,
      { path: at, idField: "name", listField: "storage_credentials", schema, retryWrite: WHILE_IAM_CATCHES_UP },
      account,
    );
  }

  get(name: string): Promise<CredentialDetails | undefined> {
    return this.collection.get(name);
  }

  list(): Promise<CredentialDetails[]> {
    return this.collection.list();
  }

  create(fields: object, skipValidation?: boolean): Promise<CredentialDetails> {
    return this.collection.create({ credential_info: fields, skip_validation: skipValidation });
  }

  async update(name: string, fields: object, skipValidation?: boolean): Promise<void> {
    await this.collection.update("PUT", name, { credential_info: fields, skip_validation: skipValidation });
  }
}

const madeFor = perClient((): { api?: Metastores } => ({}));

/** An account's client is used for that account alone, so its resources share their reads. */
export function metastoresOf(http: Http, account: AccountAddress): Metastores {
  return (madeFor(http).api ??= new Metastores(http, account));
}
