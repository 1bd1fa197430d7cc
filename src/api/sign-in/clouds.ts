export interface Cloud {
  readonly name: "aws" | "azure" | "gcp";
  /** What the names of its workspaces and of its account host end in. */
  readonly domain: string;
}

export const AWS_ACCOUNTS = "https://accounts.cloud.databricks.com";

const CLOUDS: readonly Cloud[] = [
  { name: "aws", domain: "cloud.databricks.com" },
  { name: "aws", domain: "cloud.databricks.us" },
  { name: "azure", domain: "azuredatabricks.net" },
  { name: "azure", domain: "databricks.azure.us" },
  { name: "azure", domain: "databricks.azure.cn" },
  { name: "gcp", domain: "gcp.databricks.com" },
];

/** The cloud that a host's name shows. Unified hosts, proxies and loopback show none. */
export function cloudOf(host: string): Cloud | undefined {
  const { hostname } = new URL(host);
  return CLOUDS.find(({ domain }) => hostname.endsWith(`.${domain}`));
}

/** Whether the host serves an account and no workspace. */
export function isAccountHost(host: string): boolean {
  return /^accounts(-dod)?\./.test(new URL(host).hostname);
}

/** The account host that goes with a host. One of no known cloud is taken to serve its account itself. */
export function accountHostOf(host: string): string {
  const cloud = cloudOf(host);
  return cloud && !isAccountHost(host) ? `https://accounts.${cloud.domain}` : host;
}

/** The cloud whose own identities an `auth_type` signs in. Those of Databricks have none. */
export function cloudOfType(authType = ""): Cloud["name"] | undefined {
  if (/azure$|^azure-(?!devops)/i.test(authType)) return "azure";
  return /^google/i.test(authType) ? "gcp" : undefined;
}
