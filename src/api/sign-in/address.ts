import { memoize } from "lodash";

/** Picks an identity. Only `token` is a credential; the rest says which of those found at call time to use. */
export interface Auth {
  readonly type?: string;
  readonly profile?: string;
  readonly clientId?: string;
  readonly tenantId?: string;
  readonly audience?: string;
  readonly token?: string;
}

export interface WorkspaceAddress {
  readonly host: string;
  readonly workspaceId?: string;
  readonly accountId?: string;
  readonly azureResourceId?: string;
  readonly auth?: Auth;
}

export interface AccountAddress {
  readonly accountId: string;
  readonly host?: string;
  readonly auth?: Auth;
}

/** What is signed in to. Its host is an origin. */
export interface Target extends WorkspaceAddress {
  readonly kind: "workspace" | "account" | "arm";
}

const EXAMPLE = "Give an address such as https://dbc-a1b2c3d4-e5f6.cloud.databricks.com.";

/** The origin of a host as people type or paste it, and the ids in its query. Errors never quote the text. */
export const parseHost = memoize(
  (text: string): Readonly<{ host: string; workspaceId?: string; accountId?: string }> => {
    const url = parseUrl(text);
    const named = (...names: string[]): string | undefined =>
      names.map((name) => url.searchParams.get(name)).find(Boolean) ?? undefined;
    const workspaceId = named("w", "o", "workspace_id");
    const accountId = named("a", "account_id");
    if (workspaceId !== undefined && !/^[\w-]+$/.test(workspaceId)) {
      throw new Error(`The workspace id in the host's query is not an id. ${EXAMPLE}`);
    }
    return { host: url.origin, ...(workspaceId && { workspaceId }), ...(accountId && { accountId }) };
  },
);

/** An account's id is a UUID, so its case means nothing. */
export function plainAccountId(text: string): string {
  return text.trim().toLowerCase();
}

/** An address that credentials may be sent to: HTTPS, or HTTP on this machine. */
export function parseUrl(text: string): URL {
  const trimmed = text.trim();
  const hasScheme = /^[a-z][a-z\d+.-]*:\/\//i.test(trimmed);
  const url = toUrl(hasScheme ? trimmed : `${isLoopback(trimmed) ? "http" : "https"}://${trimmed}`);
  if (url?.username || url?.password) {
    throw new Error("The host holds a user name or a password before an @. Remove that part.");
  }
  // A name without a dot is most often a token, a profile's name, or what is left of a mistyped scheme.
  const isName = url && (/^[\w-]+(\.[\w-]+)+\.?$|^\[/.test(url.hostname) || isLoopback(url.origin));
  if (!isName || !/^https?:$/.test(url.protocol) || /\s/.test(trimmed) || /^[\d/]+$/.test(trimmed)) {
    throw new Error(`The host is not a web address. ${EXAMPLE}`);
  }
  if (url.protocol === "http:" && !isLoopback(url.origin)) {
    throw new Error(`The host ${url.origin} uses plain http, which would expose credentials. Use https.`);
  }
  url.hostname = url.hostname.replace(/\.$/, "");
  return url;
}

/** Whether a host, with or without scheme and port, is this machine. */
export function isLoopback(host: string): boolean {
  const name = toUrl(/^[a-z]+:\/\//i.test(host) ? host : `http://${host === "::1" ? "[::1]" : host}`)?.hostname;
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(name ?? "");
}

function toUrl(text: string): URL | undefined {
  return URL.canParse(text) ? new URL(text) : undefined;
}
