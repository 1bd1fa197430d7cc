// Where OAuth tokens are issued. An account, and a workspace on a host of its own, have a fixed path. A unified host,
// which serves an account and its workspaces under any name, tells the path in two public documents.
import { z } from "zod";
import { path } from "../http";
import type { Runtime } from "../runtime";
import type { Target } from "./address";
import { cloudOf } from "./clouds";
import { askTokenService } from "./token-service";

export interface TokenEndpoint {
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
  /** The audience that an OIDC token has, unless a setting names another. */
  readonly audience: string;
}

const HostConfig = z.object({
  oidc_endpoint: z.string(),
  account_id: z.string().nullish(),
  host_type: z.string().nullish(),
  token_federation_default_oidc_audiences: z.array(z.string()).nullish(),
});

type Discovered = Omit<TokenEndpoint, "headers">;

/** Tells apart the workspaces that share an origin. */
export function workspaceHeader({ kind, workspaceId }: Target): Record<string, string> {
  return kind === "workspace" && workspaceId ? { "x-databricks-workspace-id": workspaceId } : {};
}

/** The endpoint that holds unless discovery names another. It takes no call, so it can be used as a key. */
export function usualEndpoint(target: Target): TokenEndpoint {
  const { kind, host, accountId = "" } = target;
  const url = host + (kind === "account" ? path`/oidc/accounts/${accountId}/v1/token` : "/oidc/v1/token");
  return { url, headers: workspaceHeader(target), audience: kind === "account" ? accountId : url };
}

/** Discovery is shared by a host's workspaces. If it fails, the usual endpoint is used, and the next sign-in asks again. */
export async function tokenEndpoint(runtime: Runtime, target: Target): Promise<TokenEndpoint> {
  const usual = usualEndpoint(target);
  if (target.kind !== "workspace" || cloudOf(target.host)) return usual;
  const key = ["discovery", target.host, target.accountId];
  const cache = runtime.shared<{ answer?: Promise<Discovered | undefined> }>(key, () => ({}));
  const found = await (cache.answer ??= discover(runtime, target).catch(() => (cache.answer = undefined)));
  // An account's endpoint is not told of a workspace.
  return found ? { ...found, headers: found.url === usual.url ? usual.headers : {} } : usual;
}

/** An address on another host is passed over, since credentials go only to the host that the user named. */
async function discover(runtime: Runtime, { host, accountId: named }: Target): Promise<Discovered | undefined> {
  const read = <T>(url: string, schema: z.ZodType<T>): Promise<T> =>
    askTokenService(runtime, { method: "GET", url }, schema);
  const isOnHost = (url: string): boolean => new URL(url).origin === host;

  const config = await read(`${host}/.well-known/databricks-config`, HostConfig);
  const accountId = named ?? config.account_id ?? "";
  const issuer = config.oidc_endpoint.replace("{account_id}", () => path`${accountId}`).replace(/\/$/, "");
  if (!isOnHost(issuer)) return undefined;
  const Server = z.object({ token_endpoint: z.string() });
  const { token_endpoint: url } = await read(`${issuer}/.well-known/oauth-authorization-server`, Server);
  if (!isOnHost(url)) return undefined;

  const servesAccount = /^(unified|account)/i.test(config.host_type ?? "") && accountId !== "";
  return { url, audience: config.token_federation_default_oidc_audiences?.[0] ?? (servesAccount ? accountId : url) };
}
