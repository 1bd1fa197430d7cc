import { omit, pickBy } from "lodash";
import type { Target } from "./address";
import { accountHostOf, cloudOf, cloudOfType, isAccountHost } from "./clouds";
import type { Setting, Settings, Source } from "./settings";

/** What the credentials of a source were set for. */
export type Home = Pick<Settings, "host" | "workspaceId" | "accountId">;

/** Whether the home is the very workspace or account that is signed in to. */
export function isHomeOf(home: Home, target: Target): boolean {
  if (home.host !== target.host) return false;
  return target.kind === "account"
    ? agree(home.accountId, target.accountId)
    : agree(home.workspaceId, target.workspaceId);
}

/** Whether the home is an account, or is known to be in one, that the target belongs to. */
export function sharesAccount(home: Home, target: Target): boolean {
  if (!home.host || !agree(home.accountId, target.accountId)) return false;
  if (home.accountId && target.accountId) return true;
  const isAccount = home.accountId !== undefined || isAccountHost(home.host);
  return home.host === target.host || (isAccount && sameDomain(home.host, target.host));
}

/**
 * A source less the credentials that must not go to the target, with the reason for each that was taken out.
 * Those of Azure and Google stay: their secrets go to Azure and Google, whatever the host.
 */
export function withinReach(source: Source, home: Home, target: Target): { source: Source; reasons: string[] } {
  if (target.kind === "arm") return { source: { ...source, values: forArm(source.values) }, reasons: [] };
  const { token, clientId, clientSecret, authType } = source.values;
  const reasons: string[] = [];
  const dropped: Setting[] = [];
  const isElsewhere = home.host ? !isHomeOf(home, target) : !agree(home.workspaceId, target.workspaceId);
  const isSameHost = (home.host ?? target.host) === target.host;
  const place =
    isSameHost && target.kind === "workspace"
      ? `workspace ${home.workspaceId}`
      : isSameHost
        ? `account ${home.accountId}`
        : home.host;

  // An account does take an OAuth or Entra token, but only one that was set for it.
  const isUnfit = target.kind === "account" && (isPersonalToken(token) || !home.host);
  if (token && (isUnfit || isElsewhere)) {
    dropped.push("token", ...(authType === "pat" ? (["authType"] as const) : []));
    const why = isUnfit ? "is for a workspace, and no account takes it" : `is for ${place}, and goes nowhere else`;
    reasons.push(`${source.spell("token")} ${why}`);
  }
  // A connection that names the client vouches for its host.
  const isVouchedFor = clientId !== undefined && clientId === target.auth?.clientId;
  if (home.host && isElsewhere && !sharesAccount(home, target) && !isVouchedFor) {
    dropped.push("clientId", "clientSecret", "oidcTokenEnv", "databricksIdTokenFilepath", "audience", "cloud");
    if (!cloudOfType(authType) || !cloudOf(target.host)) dropped.push("authType");
    if (clientId ?? clientSecret) {
      reasons.push(
        `${source.spell(clientId ? "clientId" : "clientSecret")} is for ${place}. ` +
          "To use that client here, name it in the connection's auth.clientId",
      );
    }
  }
  return { source: { ...source, values: omit(source.values, dropped) }, reasons };
}

export function isPersonalToken(token: string | undefined): boolean {
  return token?.startsWith("dapi") === true;
}

/** ARM takes Azure's identities alone. Beside a method of Databricks, a connection's client is not one of them. */
function forArm(values: Settings): Settings {
  const azure = pickBy(values, (_value, setting) => setting.startsWith("azure"));
  if (cloudOfType(values.authType) === "azure") return { ...azure, authType: values.authType };
  const isDatabricksClient = values.authType && !values.azureClientSecret && values.clientId === values.azureClientId;
  return isDatabricksClient ? omit(azure, "azureClientId") : azure;
}

function sameDomain(one: string, other: string): boolean {
  const parent = (host: string): string => accountHostOf(host).replace("//accounts-dod.", "//accounts.");
  return parent(one) === parent(other);
}

function agree(one: string | undefined, other: string | undefined): boolean {
  return !one || !other || one.toLowerCase() === other.toLowerCase();
}
