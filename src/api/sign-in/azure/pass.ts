import { type Attempt, isIn, type Lack, type Pass } from "../method";
import type { Grant } from "../tokens";
import { type AzureCloud, azureCloudNamedIn, azureCloudOf } from "./clouds";

/** The application id of Azure Databricks, which is the same in every cloud. */
const DATABRICKS = "2ff814a6-3304-4ab8-85cb-cd0e6f879c1d";

/** Why Entra tokens are no good for the target, if they are not. */
export function outsideAzure(attempt: Attempt): Lack | undefined {
  if (attempt.target.kind === "arm" || isIn("azure", attempt)) return undefined;
  // `auth.clientId` names a client of either kind, and so is not a sign that Azure was meant.
  const { source, sources } = attempt;
  const isMeant = source !== sources[0] && Object.keys(source.values).some((setting) => setting.startsWith("azure"));
  return { lacks: "the host is not known to be in Azure", isIrrelevant: !isMeant };
}

/** Signs calls to ARM, an account or a workspace, given a way to get an Entra token for any resource. */
export function entraPass(attempt: Attempt, grantFor: (resource: string, cloud: AzureCloud) => Grant): Pass {
  const { kind, host, azureResourceId } = attempt.target;
  const cloud = azureCloudOf(host) ?? azureCloudNamedIn([attempt.source, ...attempt.sources]);
  if (kind === "arm") return { bearer: grantFor(cloud.arm, cloud) };
  const bearer = grantFor(DATABRICKS, cloud);
  if (!azureResourceId) return { bearer };
  // With these two, a Contributor of the workspace's resource gets in without being a member, as its creator must.
  const headers = {
    "x-databricks-azure-workspace-resource-id": encodeURI(azureResourceId),
    "x-databricks-azure-sp-management-token": grantFor(cloud.management, cloud),
  };
  return { bearer, headers };
}
