import { accountCaller } from "../access/scim/callers";
import { federatedIdentity } from "../credentials/federation-policies";
import type { Kernel } from "../kernel/kernel";
import type { Principal } from "../kernel/tokens";
import type { Wire } from "../kernel/wire";
import { claimsOf, jwtOf } from "./jwt";

const AUDIENCE = "federation";
const UNDER_POLICY = "federation policy";

/** Makes an OIDC token that Databricks and Entra trust, as a CI service would. */
export function issueIdToken(kernel: Kernel, lifetime: number): string {
  return kernel.tokens.issue({
    principal: kernel.user,
    audiences: [AUDIENCE],
    expiresAt: kernel.clock.now() + lifetime,
  });
}

/** Whom a live OIDC token stands for. */
export function subjectOf(kernel: Kernel, idToken: unknown): Principal | undefined {
  const grant = kernel.tokens.verify(String(idToken), AUDIENCE);
  return typeof grant === "string" ? undefined : grant.principal;
}

/** Makes an OIDC token with these claims, which signs in only under a federation policy that takes them. */
export function issueIdTokenWith(kernel: Kernel, claims: Wire, lifetime: number): string {
  const grant = { principal: kernel.user, audiences: [UNDER_POLICY], expiresAt: kernel.clock.now() + lifetime };
  return kernel.tokens.issue(grant, jwtOf(claims));
}

/** Whom a live token of that kind signs in, if a policy takes it. */
export function callerUnderPolicy(kernel: Kernel, idToken: unknown, clientId?: string): Principal | undefined {
  if (typeof kernel.tokens.verify(String(idToken), UNDER_POLICY) === "string") return undefined;
  const identity = federatedIdentity(kernel, claimsOf(String(idToken)), clientId);
  return identity && accountCaller(kernel, identity);
}
