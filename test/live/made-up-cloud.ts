// Identities and storage that do not exist, so nothing can be reached through them. Every write skips validation.
import _ from "lodash";
import type { Cloud } from "../../src/emulator/index.js";
import { requireMetastore, UC } from "./securables.js";
import type { Workspace } from "./workspace.js";

const RESOURCE_GROUPS = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups";

/** A credential's identity, as an argument and as the API spells it. */
export function madeUpIdentity(workspace: Workspace, cloud: Cloud, rest: string): { args: object; wire: object } {
  const name = workspace.name(rest);
  const role = `arn:aws:iam::000000000000:role/${name}`;
  const connector = `${RESOURCE_GROUPS}/${name}/providers/Microsoft.Databricks/accessConnectors/${name}`;
  return {
    aws: { args: { awsIamRole: { roleArn: role } }, wire: { aws_iam_role: { role_arn: role } } },
    azure: {
      args: { azureManagedIdentity: { accessConnectorId: connector } },
      wire: { azure_managed_identity: { access_connector_id: connector } },
    },
    // Google Cloud takes no identity of ours. Databricks makes a service account, which has no rights.
    gcp: { args: { databricksGcpServiceAccount: {} }, wire: { databricks_gcp_service_account: {} } },
  }[cloud];
}

export function madeUpUrl(workspace: Workspace, cloud: Cloud, path: string): string {
  const bucket = workspace.name("lake");
  // The name of an Azure storage account has at most 24 letters and digits.
  const account = _.words(workspace.prefix, /\w+/g).join("");
  const root = {
    aws: `s3://${bucket}`,
    azure: `abfss://${bucket}@${account}.dfs.core.windows.net`,
    gcp: `gs://${bucket}`,
  };
  return `${root[cloud]}/${path}`;
}

/** Gives the new storage credential's name. */
export async function addCredential(workspace: Workspace, cloud: Cloud, rest: string): Promise<string> {
  await requireMetastore(workspace);
  const [name, { wire }] = [workspace.name(rest), madeUpIdentity(workspace, cloud, rest)];
  await workspace.post(`${UC}/storage-credentials`, { ...wire, name, skip_validation: true });
  return name;
}
