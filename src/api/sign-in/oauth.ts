import { path } from "../http";
import type { Target } from "./address";
import { lacking, type Method } from "./method";
import { askForAccessToken } from "./token-service";

/** Tells apart the workspaces that share an origin. */
export function workspaceHeader({ kind, workspaceId }: Target): Record<string, string> {
  return kind === "workspace" && workspaceId ? { "x-databricks-workspace-id": workspaceId } : {};
}

export function tokenEndpoint({ kind, host, accountId = "" }: Target): string {
  return host + (kind === "account" ? path`/oidc/accounts/${accountId}/v1/token` : "/oidc/v1/token");
}

export const oauthClient: Method = {
  type: "oauth-m2m",
  askedBy: ["clientId", "clientSecret"],
  prepare(attempt) {
    const { runtime, target } = attempt;
    const { clientId, clientSecret } = attempt.settings;
    if (!clientId || !clientSecret) return lacking(attempt, "clientId", "clientSecret");
    const url = tokenEndpoint(target);
    const basic = btoa(`${encodeURIComponent(clientId)}:${encodeURIComponent(clientSecret)}`);
    const headers = { ...workspaceHeader(target), authorization: `Basic ${basic}` };
    return {
      bearer: {
        key: [url, headers],
        fetch: () =>
          askForAccessToken(runtime, {
            method: "POST",
            url,
            headers,
            body: new URLSearchParams({ grant_type: "client_credentials", scope: "all-apis" }),
            secrets: [clientSecret],
            // A workspace answers a principal that is not assigned to it just as it answers a wrong secret.
            advice: `Check the client's id and secret, and that the service principal is a member of this ${target.kind}.`,
          }),
      },
    };
  },
};
