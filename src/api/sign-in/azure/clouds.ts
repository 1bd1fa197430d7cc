import { SignInError } from "../../errors";
import { cloudOf } from "../clouds";
import type { Source } from "../settings";

export interface AzureCloud {
  /** What Azure's tools call it, in lower case. The first is the usual name. */
  readonly names: readonly [string, ...string[]];
  /** What the names of its Databricks hosts end in. */
  readonly domain: string;
  readonly authority: string;
  readonly arm: string;
  /** The resource of the token that shows a workspace what its bearer may do in Azure. */
  readonly management: string;
}

const PUBLIC: AzureCloud = {
  names: ["public", "azurecloud", "azurepubliccloud"],
  domain: "azuredatabricks.net",
  authority: "https://login.microsoftonline.com/",
  arm: "https://management.azure.com/",
  management: "https://management.core.windows.net/",
};

const AZURE_CLOUDS: readonly AzureCloud[] = [
  PUBLIC,
  {
    names: ["usgovernment", "usgov", "azureusgovernment", "azureusgovernmentcloud"],
    domain: "databricks.azure.us",
    authority: "https://login.microsoftonline.us/",
    arm: "https://management.usgovcloudapi.net/",
    management: "https://management.core.usgovcloudapi.net/",
  },
  {
    names: ["china", "azurechinacloud"],
    domain: "databricks.azure.cn",
    authority: "https://login.chinacloudapi.cn/",
    arm: "https://management.chinacloudapi.cn/",
    management: "https://management.core.chinacloudapi.cn/",
  },
];

/** The cloud that the earliest of the sources names, or else the public one. */
export function azureCloudNamedIn(sources: readonly Source[]): AzureCloud {
  const source = sources.find(({ values }) => values.azureEnvironment);
  if (!source) return PUBLIC;
  const cloud = AZURE_CLOUDS.find(({ names }) => names.includes(source.values.azureEnvironment?.toLowerCase() ?? ""));
  if (cloud) return cloud;
  const known = AZURE_CLOUDS.map(({ names }) => names[0]).join(", ");
  throw new SignInError(`Cannot use ${source.spell("azureEnvironment")}. It must be one of: ${known}.`);
}

/** The cloud that the name of a Databricks host or of a Resource Manager shows. */
export function azureCloudOf(host: string): AzureCloud | undefined {
  return AZURE_CLOUDS.find(({ domain, arm }) => domain === cloudOf(host)?.domain || arm === `${host}/`);
}
