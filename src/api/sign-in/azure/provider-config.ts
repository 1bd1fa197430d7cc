/*
 * The stack config of Pulumi's Azure providers, such as `azure-native:clientId`. Those providers read each setting from
 * their config or else from its `ARM_*` variable, so a stack may keep ids in one and the secret in the other. Here too the
 * config is laid over the environment, but only as far as both can be meant for the same client.
 */
import { omit, pick, pickBy } from "lodash";
import type { Runtime } from "../../runtime";
import type { Target } from "../address";
import { ENVIRONMENT, environmentSource, firstOf, isTrue, type Settings, type Source } from "../settings";

const PROVIDERS = ["azure-native", "azure"];

/** The key of each setting in that config. */
const KEYS = {
  azureClientId: "clientId",
  azureClientSecret: "clientSecret",
  azureTenantId: "tenantId",
  azureUseMsi: "useMsi",
  azureMsiEndpoint: "msiEndpoint",
  azureOidcToken: "oidcToken",
  azureOidcTokenFile: "oidcTokenFilePath",
  azureOidcAudience: "oidcAudience",
} satisfies Settings;

const OIDC_KEYS = ["useOidc", "useAksWorkloadIdentity", "oidcToken", "oidcTokenFilePath"];
const CREDENTIAL_KEYS = ["clientSecret", "useMsi", ...OIDC_KEYS];
const UNSUPPORTED_KEYS = [
  "clientCertificate",
  "clientCertificatePath",
  "clientIdFilePath",
  "clientSecretFilePath",
  "oidcRequestUrl",
  "adoPipelineServiceConnectionId",
  "useDefaultAzureCredential",
  "metadataHost",
];

const CLIENT_SETTINGS = ["azureClientId", "azureClientSecret", "azureUseMsi"] as const;

/** What the config of one provider says about signing in. */
export interface ProviderConfig {
  readonly provider: string;
  readonly values: Settings;
  readonly asksForOidc: boolean;
  /** The full keys that give credentials or ask for a method. */
  readonly credentials: readonly string[];
  /** The full keys that ask for what this library cannot do. */
  readonly unsupported: readonly string[];
}

/** The providers whose config says anything about signing in, in their order. */
export function providerConfigs(runtime: Runtime): ProviderConfig[] {
  return PROVIDERS.flatMap((provider) => {
    const read = (key: string): string | undefined => {
      const value = runtime.config(`${provider}:${key}`)?.trim();
      return key.startsWith("use") && !isTrue(value) ? undefined : value;
    };
    const setAmong = (keys: string[]): string[] => keys.filter(read).map((key) => `${provider}:${key}`);
    const values = pickBy(Object.fromEntries(Object.entries(KEYS).map(([setting, key]) => [setting, read(key)])));
    const [credentials, unsupported] = [setAmong(CREDENTIAL_KEYS), setAmong(UNSUPPORTED_KEYS)];
    const isSilent = Object.keys(values).length + credentials.length + unsupported.length === 0;
    return isSilent ? [] : [{ provider, values, asksForOidc: OIDC_KEYS.some(read), credentials, unsupported }];
  });
}

/** The provider whose config gives the subscription. Another provider's client may have no rights there, or the wrong ones. */
export function providerOfSubscription(runtime: Runtime): string | undefined {
  return PROVIDERS.find((provider) => runtime.config(`${provider}:subscriptionId`)?.trim());
}

/** The key by which a config names another identity than the one that a method signs in as, if it does. */
export function keyOfOtherIdentity(config: ProviderConfig, type: string, used: Settings): string | undefined {
  const { provider, values: own } = config;
  const differs = (setting: keyof typeof KEYS): boolean =>
    own[setting] !== undefined && own[setting].toLowerCase() !== used[setting]?.toLowerCase();
  const [key] = [
    differs("azureClientId") && KEYS.azureClientId,
    used.azureTenantId && differs("azureTenantId") && KEYS.azureTenantId,
    // With no id beside it, a secret or a managed identity is all that tells who is meant.
    !own.azureClientId && differs("azureClientSecret") && KEYS.azureClientSecret,
    !own.azureClientId && own.azureUseMsi && type !== "azure-msi" && KEYS.azureUseMsi,
  ].filter(Boolean);
  return key ? `${provider}:${key}` : undefined;
}

/** The sources with the cloud that the config names. For a workspace or an account it only fills a gap. */
export function withConfiguredCloud(runtime: Runtime, sources: readonly Source[], kind: Target["kind"]): Source[] {
  const key = PROVIDERS.map((provider) => `${provider}:environment`).find((each) => runtime.config(each)?.trim());
  if (key === undefined || (kind !== "arm" && firstOf(sources, "azureEnvironment"))) return [...sources];
  return changingEnvironment(sources, ({ values, spell }) => ({
    values: { ...values, azureEnvironment: runtime.config(key)?.trim() },
    spell: (setting) => (setting === "azureEnvironment" ? key : spell(setting)),
  }));
}

/** The sources with the config's tenant where the environment gives none, unless that is for another client. */
export function withConfiguredTenant(sources: readonly Source[], { values: own }: ProviderConfig): Source[] {
  return changingEnvironment(sources, ({ values }) => ({
    values: namesOtherClient(own, values) ? values : { ...pick(own, "azureTenantId"), ...values },
  }));
}

/** The sources with the identity that a config gives in place of the environment's. */
export function withConfiguredIdentity(
  sources: readonly Source[],
  config: ProviderConfig,
  identity: Settings,
): Source[] {
  // A secret with no id beside it was set for some other client than the one that this config brings.
  const others = sources.map((source) =>
    source.values.azureClientId ? source : { ...source, values: omit(source.values, "azureClientSecret") },
  );
  return changingEnvironment(others, ({ values, spell }) => ({
    values: { ...omit(values, CLIENT_SETTINGS), ...identity },
    spell(setting) {
      const key = (KEYS as Settings)[setting];
      const isInherited = !config.values[setting] && identity[setting];
      return key === undefined || isInherited ? spell(setting) : `${config.provider}:${key}`;
    },
  }));
}

/** The client and credentials that a config gives, completed from the environment, if they can be used. */
export function identityIn(runtime: Runtime, config: ProviderConfig): Settings | undefined {
  const environment = environmentSource(runtime).values;
  const { values: own, asksForOidc, unsupported } = config;
  // Beside a certificate or a file of its own, the config's client is not known to go with anything in the environment.
  if (unsupported.length > 0 && !(own.azureClientId && config.credentials.length > 0)) return undefined;
  // A secret with no id of its own takes the environment's, unless that one has its secret already.
  const isIdFree = environment.azureClientId && !environment.azureClientSecret;
  if (own.azureClientSecret && !own.azureClientId && !isIdFree) return undefined;

  const isOtherClient = namesOtherClient(own, environment);
  const isMsiOff = runtime.config(`${config.provider}:useMsi`) !== undefined && !own.azureUseMsi;
  const inherited = isOtherClient ? [] : CLIENT_SETTINGS.filter((each) => each !== "azureUseMsi" || !isMsiOff);
  const identity = { ...pick(environment, "azureTenantId", ...inherited), ...own };
  // An id alone is not an identity: in a job of GitHub Actions it would be signed in by OIDC, though nobody asked for that.
  const usesOidc = asksForOidc || (!isOtherClient && environmentAsksForOidc(runtime));
  return identity.azureClientSecret || identity.azureUseMsi || usesOidc ? identity : undefined;
}

function environmentAsksForOidc({ env }: Runtime): boolean {
  const tokens = [env.ARM_OIDC_TOKEN, env.ARM_OIDC_TOKEN_FILE_PATH, env.AZURE_FEDERATED_TOKEN_FILE];
  return isTrue(env.ARM_USE_OIDC) || tokens.some(Boolean);
}

function namesOtherClient({ azureClientId: own }: Settings, { azureClientId: other }: Settings): boolean {
  return own !== undefined && other !== undefined && own.toLowerCase() !== other.toLowerCase();
}

function changingEnvironment(sources: readonly Source[], change: (source: Source) => Partial<Source>): Source[] {
  return sources.map((source) => (source.name === ENVIRONMENT ? { ...source, ...change(source) } : source));
}
