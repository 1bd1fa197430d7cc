import { randomBytes } from "node:crypto";
import type { Clock } from "./clock";

export interface Principal {
  /** A user's e-mail address, or a service principal's application id. */
  name: string;
  kind: "user" | "servicePrincipal";
  isAdmin: boolean;
}

/** What a bearer token is good for. */
export interface Grant {
  principal: Principal;
  /** Where it is accepted. Routes of the kernel know `workspace` and `account`; a service may name its own. */
  audiences: string[];
  /** The one workspace that accepts it; without this, all do. */
  workspaceId?: string;
  expiresAt?: number;
}

export interface OAuthClient {
  secret: string;
  principal: Principal;
}

/** Every bearer token that the emulator accepts, whichever service issued it. */
export class Tokens {
  readonly #grants = new Map<string, Grant>();
  /** Those who can sign in with a secret, by client id. */
  readonly clients = new Map<string, OAuthClient>();

  constructor(private readonly clock: Clock) {}

  issue(grant: Grant, token = randomBytes(24).toString("hex")): string {
    this.#grants.set(token, grant);
    return token;
  }

  revoke(token: string): void {
    this.#grants.delete(token);
  }

  verify(token: string | undefined, audience: string): Grant | "unknown" | "expired" {
    const grant = this.#grants.get(token ?? "");
    if (!grant?.audiences.includes(audience)) return "unknown";
    return (grant.expiresAt ?? Infinity) <= this.clock.now() ? "expired" : grant;
  }

  /** Ends the life of every token that has a limited one. */
  expireAll(): void {
    for (const grant of this.#grants.values()) {
      if (grant.expiresAt !== undefined) grant.expiresAt = Math.min(grant.expiresAt, this.clock.now());
    }
  }
}
