import { SignInError } from "../errors";
import type { Runtime } from "../runtime";
import { type Auth, parseHost, plainAccountId } from "./address";

/** Each setting by its name in the official provider's config, with its key in a profile and its variable. */
const SPELLINGS = {
  host: ["host", "DATABRICKS_HOST"],
  workspaceId: ["workspace_id", "DATABRICKS_WORKSPACE_ID"],
  accountId: ["account_id", "DATABRICKS_ACCOUNT_ID"],
  azureWorkspaceResourceId: ["azure_workspace_resource_id", "DATABRICKS_AZURE_RESOURCE_ID"],
  cloud: ["cloud", "DATABRICKS_CLOUD"],
  authType: ["auth_type", "DATABRICKS_AUTH_TYPE"],
  profile: ["profile", "DATABRICKS_CONFIG_PROFILE"],
  configFile: ["config_file", "DATABRICKS_CONFIG_FILE"],
  token: ["token", "DATABRICKS_TOKEN"],
  username: ["username", "DATABRICKS_USERNAME"],
  clientId: ["client_id", "DATABRICKS_CLIENT_ID"],
  clientSecret: ["client_secret", "DATABRICKS_CLIENT_SECRET"],
  audience: ["audience", "DATABRICKS_TOKEN_AUDIENCE"],
  oidcTokenEnv: ["oidc_token_env", "DATABRICKS_OIDC_TOKEN_ENV"],
  databricksIdTokenFilepath: ["databricks_id_token_filepath", "DATABRICKS_OIDC_TOKEN_FILEPATH"],
  databricksCliPath: ["databricks_cli_path", "DATABRICKS_CLI_PATH"],
  azureClientId: ["azure_client_id", "ARM_CLIENT_ID"],
  azureClientSecret: ["azure_client_secret", "ARM_CLIENT_SECRET"],
  azureTenantId: ["azure_tenant_id", "ARM_TENANT_ID"],
  azureUseMsi: ["azure_use_msi", "ARM_USE_MSI"],
  azureEnvironment: ["azure_environment", "ARM_ENVIRONMENT"],
  googleCredentials: ["google_credentials", "GOOGLE_CREDENTIALS"],
  googleServiceAccount: ["google_service_account", "DATABRICKS_GOOGLE_SERVICE_ACCOUNT"],
} as const;

/** Holds an OIDC token, unless `oidcTokenEnv` names another variable. */
export const OIDC_VARIABLE = "DATABRICKS_OIDC_TOKEN";

export type Setting = keyof typeof SPELLINGS;
/** Only the config of an Azure provider gives these. The methods that need them read the environment's themselves. */
export type AzureConfigSetting = "azureOidcToken" | "azureOidcTokenFile" | "azureOidcAudience" | "azureMsiEndpoint";
export type Settings = Readonly<Partial<Record<Setting | AzureConfigSetting, string>>>;

/** The name of the source that holds the environment's variables. */
export const ENVIRONMENT = "the environment";

/** One place where settings are written. */
export interface Source {
  /** Such as "the environment". */
  readonly name: string;
  /** The host among them is an origin. */
  readonly values: Settings;
  /** What a setting is called there, such as `DATABRICKS_TOKEN`. */
  readonly spell: (setting: Setting) => string;
  /** The profile that this is. */
  readonly profile?: { readonly name: string; readonly file: string };
}

export function connectionSource(auth: Auth = {}): Source {
  const fields: Partial<Record<Setting, keyof Auth>> = {
    authType: "type",
    profile: "profile",
    token: "token",
    clientId: "clientId",
    azureClientId: "clientId",
    azureTenantId: "tenantId",
    audience: "audience",
  };
  return gather(
    "the connection",
    (setting) => fields[setting] && auth[fields[setting]],
    (setting) => (fields[setting] ? `the connection's auth.${fields[setting]}` : SPELLINGS[setting][1]),
  );
}

export function configSource(runtime: Runtime): Source {
  const spell = (setting: Setting): string => `databricks:${setting}`;
  return gather("Pulumi config", (setting) => runtime.config(spell(setting)), spell);
}

export function environmentSource({ env }: Runtime): Source {
  // The variables of Azure's SDKs count as a set, so that one principal's id never meets another's secret.
  const usesSdkNames = !env.ARM_CLIENT_ID && !env.ARM_CLIENT_SECRET && env.AZURE_CLIENT_ID;
  const spell = (setting: Setting): string => {
    const variable = SPELLINGS[setting][1];
    if (setting === "oidcTokenEnv" && !env[variable] && env[OIDC_VARIABLE]) return OIDC_VARIABLE;
    return usesSdkNames && !env[variable] ? variable.replace(/^ARM_(?=CLIENT|TENANT)/, "AZURE_") : variable;
  };
  const read = (variable: string): string | undefined => (variable === OIDC_VARIABLE ? variable : env[variable]);
  return gather(ENVIRONMENT, (setting) => read(spell(setting)), spell);
}

export function profileSource(name: string, file: string, section: ReadonlyMap<string, string>): Source {
  const title = `profile [${name}] of ${file}`;
  const source = gather(
    title,
    (setting) => section.get(SPELLINGS[setting][0]),
    (setting) => `${SPELLINGS[setting][0]} in ${title}`,
  );
  return { ...source, profile: { name, file } };
}

/** The value that the earliest of the sources gives. */
export function firstOf(sources: readonly Source[], setting: Setting): string | undefined {
  return sources.find(({ values }) => values[setting])?.values[setting];
}

/** Reads a setting, and names it in the error if it is faulty. */
export function reading<T>(setting: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new SignInError(`Cannot use ${setting}. ${(error as Error).message}`);
  }
}

export function isTrue(flag = ""): boolean {
  return /^(true|t|1|yes|on)$/i.test(flag);
}

function gather(name: string, read: (setting: Setting) => string | undefined, spell: Source["spell"]): Source {
  const values: Partial<Record<Setting, string>> = {};
  for (const setting of Object.keys(SPELLINGS) as Setting[]) {
    const value = read(setting)?.trim();
    if (value && (setting !== "azureUseMsi" || isTrue(value))) values[setting] = value;
  }
  // Older versions of the Databricks CLI write this word into a profile for which no workspace was chosen.
  if (values.workspaceId === "none") delete values.workspaceId;
  if (values.accountId) values.accountId = plainAccountId(values.accountId);
  const { host } = values;
  const address = host ? reading(spell("host"), () => parseHost(host)) : undefined;
  return { name, spell, values: { ...address, ...values, ...(address && { host: address.host }) } };
}
