// Which credential the deploy itself signs in with, so that it does not delete that one.
import type { Runtime } from "../runtime";
import type { Target } from "../sign-in/address";
import { azureDevOpsOidc, envOidc, fileOidc, githubOidc } from "../sign-in/federation";
import { oauthClient } from "../sign-in/oauth";
import { search } from "../sign-in/search";

const FEDERATED = [envOidc, fileOidc, githubOidc, azureDevOpsOidc].map(({ type }) => type);

export function signsInWithSecret(runtime: Runtime, target: Target, secret: unknown): boolean {
  const { candidates, settings } = search(runtime, target, (sources) => sources);
  return candidates[0]?.type === oauthClient.type && settings?.clientSecret === secret;
}

/** If the deploy signs in under a federation policy: as which client. With none, the policy is the account's. */
export function federatedSignIn(runtime: Runtime, target: Target): { readonly clientId?: string } | undefined {
  const { candidates, settings } = search(runtime, target, (sources) => sources);
  return FEDERATED.includes(candidates[0]?.type ?? "") ? { clientId: settings?.clientId } : undefined;
}
