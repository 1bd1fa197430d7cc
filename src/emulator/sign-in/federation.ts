import type { Kernel } from "../kernel/kernel";
import type { Principal } from "../kernel/tokens";

const AUDIENCE = "federation";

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
