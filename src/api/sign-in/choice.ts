import union from "lodash/union";
import type { Runtime } from "../runtime";
import type { Target } from "./address";
import {
  identityIn,
  type ProviderConfig,
  providerConfigs,
  withConfiguredCloud,
  withConfiguredIdentity,
  withConfiguredTenant,
} from "./azure/provider-config";
import { type Candidate, type Search, search } from "./search";
import type { Source } from "./settings";

export { type Candidate, describe } from "./search";

export interface Choice {
  /** In order. A tool is tried, and a method that a source asks for is taken as it is. */
  readonly candidates: readonly Candidate[];
  /** What was looked at before, and why each was no good. */
  readonly passedOver: readonly string[];
  /** What the user must be told even if the sign-in succeeds. */
  readonly warnings?: readonly string[];
}

/**
 * Works out how to sign in, from settings alone. For Resource Manager the config of Pulumi's Azure providers comes before
 * the environment, as it does for them. For Databricks it comes last, after the tools too: it was set for another provider,
 * and must not displace the identity that owns what is in a workspace.
 */
export function choose(runtime: Runtime, target: Target): Choice {
  const isArm = target.kind === "arm";
  const searchWith = (adjust: (sources: Source[]) => Source[]): Search =>
    search(runtime, target, (sources) => adjust(withConfiguredCloud(runtime, sources, target.kind)));
  const usual = searchWith((sources) => sources);
  const configs = providerConfigs(runtime);
  const isSettled = isArm ? usual.askedFrom === "beforeEnvironment" : usual.askedFrom || usual.isFileFaulty;
  if (isSettled || configs.length === 0) return usual;

  const { found, passedOver, unused } = searchConfigs(configs, (config) => {
    const identity = identityIn(runtime, config);
    return identity && searchWith((sources) => withConfiguredIdentity(sources, config, identity));
  });
  const warnings = [...configs.flatMap(({ unsupported }) => unsupported.map(notSupported)), ...unused.map(notUsed)];
  if (!isArm) {
    const candidates = [...usual.candidates, ...(found?.candidates ?? [])];
    return { candidates, passedOver: union(usual.passedOver, passedOver, warnings) };
  }
  const chosen = found ?? searchWith((sources) => configs.reduce(withConfiguredTenant, sources));
  return { candidates: chosen.candidates, passedOver: union(passedOver, chosen.passedOver), warnings };
}

/** The first config that gives a way to sign in, and the keys of credentials in those that were passed over. */
function searchConfigs(
  configs: readonly ProviderConfig[],
  searchIn: (config: ProviderConfig) => Search | undefined,
): { found?: Search; passedOver: string[]; unused: string[] } {
  const passedOver: string[] = [];
  const unused: string[] = [];
  for (const config of configs) {
    const result = searchIn(config);
    if (result?.askedFrom && result.askedFrom !== "afterEnvironment") return { found: result, passedOver, unused };
    passedOver.push(...(result?.passedOver ?? []));
    unused.push(...config.credentials);
  }
  return { passedOver, unused };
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
