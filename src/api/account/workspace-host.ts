import { NetworkError } from "../errors";
import { exchange } from "../exchange";
import type { Runtime } from "../runtime";
import { parseHost } from "../sign-in/address";
import { isAccountHost } from "../sign-in/clouds";
import type { WorkspaceDetails } from "./provisioning";

/** The API need not give a workspace's address. A host that serves more than the account serves its workspaces too. */
export function hostOf(accountHost: string, { workspace_url: url, deployment_name: name }: WorkspaceDetails): string {
  if (!isAccountHost(accountHost)) return accountHost;
  if (url) return parseHost(url).host;
  if (name) return parseHost(accountHost.replace(/\/\/[^.]+/, () => `//${name}`)).host;
  throw new Error("Databricks gave no deployment name for the workspace, so its address is not known.");
}

/** A new workspace's name reaches DNS after the workspace runs. Any outcome but a failed look-up shows that it has. */
export async function isInDns(runtime: Runtime, host: string): Promise<boolean> {
  try {
    await exchange(runtime, { method: "GET", url: new URL("/.well-known/databricks-config", host) });
    return true;
  } catch (error) {
    return !(error instanceof NetworkError && ["ENOTFOUND", "EAI_AGAIN"].includes(error.code));
  }
}
