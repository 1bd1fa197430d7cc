import { partition, pick, sortBy, union } from "lodash";
import type { Runtime } from "../runtime";
import type { Target } from "./address";
import {
  identityIn,
  keyOfOtherIdentity,
  type ProviderConfig,
  providerConfigs,
  providerOfSubscription,
  withConfiguredCloud,
  withConfiguredIdentity,
  withConfiguredTenant,
} from "./azure/provider-config";
import { type Candidate, describe, type Search, search } from "./search";
import type { Settings, Source } from "./settings";

export { type Candidate, describe } from "./search";

export interface Choice {
  /** In order. A tool is tried, and a method that a source asks for is taken as it is. */
  readonly candidates: readonly Candidate[];
  /** What was looked at before, and why each was no good. */
  readonly passedOver: readonly string[];
  /** What the user must be told even if the sign-in succeeds. */
  readonly warnings?: readonly string[];
  /** Who the last candidate signs in as, if that is the identity of an Azure provider's config. */
  readonly fallback?: string;
}

type SearchWith = (adjust: (sources: Source[]) => Source[]) => Search;

/**
 * Works out how to sign in, from settings alone. The config of Pulumi's Azure providers was set for those providers, so it
 * never displaces credentials that another source gives.
 */
export function choose(runtime: Runtime, target: Target): Choice {
  const searchWith: SearchWith = (adjust) =>
    search(runtime, target, (sources) => adjust(withConfiguredCloud(runtime, sources, target.kind)));
  const usual = searchWith((sources) => sources);
  return (target.kind === "arm" ? chooseForArm : chooseForDatabricks)(runtime, target, usual, searchWith);
}

/** For Resource Manager that config comes before `az login`, as it does for the Azure providers. */
function chooseForArm(runtime: Runtime, { auth = {} }: Target, usual: Search, searchWith: SearchWith): Choice {
  const owner = auth.clientId ? undefined : providerOfSubscription(runtime);
  const [configs, others] = partition(providerConfigs(runtime), ({ provider }) => provider === (owner ?? provider));
  if (usual.askedFrom) {
    const isChosen = auth.clientId ?? auth.profile ?? auth.type;
    return { ...usual, warnings: isChosen ? [] : configs.flatMap((config) => disagreements(config, usual)) };
  }
  if (usual.namedBy && !auth.clientId) return usual;

  const { found, passedOver, warnings } = searchConfigs(runtime, configs, searchWith);
  const chosen = found ?? searchWith((sources) => configs.reduce(withConfiguredTenant, sources));
  const foreign = others.flatMap(({ credentials }) =>
    credentials.map((key) => `${key} is not used, as the subscription is that of ${owner}:subscriptionId`),
  );
  return { candidates: chosen.candidates, passedOver: union(passedOver, chosen.passedOver, foreign), warnings };
}

/** For Databricks it comes after the tools too, as it must not displace the identity that owns what is in a workspace. */
function chooseForDatabricks(runtime: Runtime, target: Target, usual: Search, searchWith: SearchWith): Choice {
  if (usual.askedFrom || usual.isFileFaulty) return usual;
  const owner = providerOfSubscription(runtime);
  const configs = sortBy(providerConfigs(runtime), ({ provider }) => provider !== owner);
  // A connection that names a client gets no other, so the config can only supply the credentials of that one.
  if (usual.namedBy && !target.auth?.clientId) {
    const barred = configs
      .filter((config) => identityIn(runtime, config))
      .map(
        ({ provider }) =>
          `the config of ${provider} is not used, as ${usual.namedBy} is set. To use its client, name that in auth.clientId`,
      );
    return { ...usual, passedOver: [...usual.passedOver, ...barred] };
  }

  const { found, provider, passedOver, warnings } = searchConfigs(runtime, configs, searchWith);
  return {
    candidates: [...usual.candidates, ...(found?.candidates ?? [])],
    passedOver: union(usual.passedOver, passedOver, warnings),
    fallback: found && `${identityOf(found)} from the config of ${provider}`,
  };
}

/** The first config that gives a way to sign in, and warnings of the settings that were passed over. */
function searchConfigs(
  runtime: Runtime,
  configs: readonly ProviderConfig[],
  searchWith: SearchWith,
): { found?: Search; provider?: string; passedOver: string[]; warnings: string[] } {
  const passedOver: string[] = [];
  const warnings = configs.flatMap(({ unsupported }) => unsupported.map(notSupported));
  for (const config of configs) {
    const identity = identityIn(runtime, config);
    const result = identity && searchWith((sources) => withConfiguredIdentity(sources, config, identity));
    if (result?.askedFrom && result.askedFrom !== "afterEnvironment")
      return { found: result, provider: config.provider, passedOver, warnings };
    passedOver.push(...(result?.passedOver ?? []));
    warnings.push(...config.credentials.map(notUsed));
  }
  return { passedOver, warnings };
}

/** Warns that a config means, or may mean, another identity than the one that a source asks for. */
function disagreements(config: ProviderConfig, used: Search): string[] {
  const [candidate] = used.candidates;
  if (!candidate) return [];
  const key = keyOfOtherIdentity(config, candidate.type, settingsOf(used));
  if (!key) return config.values.azureClientId ? [] : config.unsupported.map(notSupported);
  return [
    `pulumi-plumbline signs in to Azure Resource Manager as ${identityOf(used)} (${describe(candidate)}), though ${key} ` +
      "is for another identity. To choose, name a client in auth.clientId, or remove the settings of one of the two.",
  ];
}

/** The Azure CLI signs in as whoever ran `az login`, whatever client the settings name. */
function settingsOf({ candidates, settings = {} }: Search): Settings {
  return candidates[0]?.type === "azure-cli" ? pick(settings, "azureTenantId") : settings;
}

function identityOf(found: Search): string {
  const { azureClientId, azureTenantId } = settingsOf(found);
  if (azureClientId) return `client ${azureClientId}${azureTenantId ? ` of tenant ${azureTenantId}` : ""}`;
  return found.candidates[0]?.type === "azure-msi" ? "the machine's identity" : "the user of `az login`";
}

function notSupported(key: string): string {
  return (
    `${key} is not supported, so pulumi-plumbline signs in to Azure without it, perhaps as someone else. ` +
    "Give it a client secret, OIDC or a managed identity, or run `az login` as that identity."
  );
}

function notUsed(key: string): string {
  return (
    `${key} is not used, so pulumi-plumbline may sign in to Azure as someone else. ` +
    "Set clientId and tenantId beside it, and for OIDC provide a token."
  );
}
