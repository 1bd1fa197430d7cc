import { SignInError } from "../errors";
import type { Clock, Runtime } from "../runtime";

export interface Token {
  readonly value: string;
  /** Milliseconds since the epoch. */
  readonly expiresAt: number;
}

/** A way to get one kind of token. */
export interface Grant {
  /** Everything that the token depends on. Grants with equal keys share their tokens. */
  readonly key: readonly unknown[];
  fetch(): Promise<Token>;
}

const MINUTE = 60_000;
/** Azure Databricks refuses a token that has 30 s or less to live. */
const LAST_USE = 40_000;

/** The process's one supply of a grant's tokens. */
export function supplyOf(runtime: Runtime, grant: Grant): TokenSupply {
  return runtime.shared(["token", ...grant.key], () => new TokenSupply(runtime.clock, grant));
}

/** Keeps a token, and renews it ahead of its expiry, once for all who are asking. */
export class TokenSupply {
  private held: (Token & { renewAt: number }) | undefined;
  private pending: Promise<string> | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly grant: Grant,
  ) {}

  async get(): Promise<string> {
    if (this.held && this.clock.now() < this.held.renewAt) return this.held.value;
    return (this.pending ??= this.renew().finally(() => (this.pending = undefined)));
  }

  /** Forgets a refused token, unless another caller has replaced it already. */
  drop(refused: string | undefined): void {
    if (this.held?.value === refused) this.held = undefined;
  }

  private async renew(): Promise<string> {
    try {
      const token = await this.grant.fetch();
      const life = token.expiresAt - this.clock.now();
      const lead = Math.max(Math.min(life / 2, 20 * MINUTE), Math.min(LAST_USE, life * 0.75));
      this.held = { ...token, renewAt: token.expiresAt - lead };
    } catch (error) {
      // An early renewal that fails need not fail a deploy, while the old token is good.
      if (!this.held || this.clock.now() >= this.held.expiresAt - LAST_USE) throw error;
      this.held.renewAt = Math.min(this.clock.now() + MINUTE, this.held.expiresAt - LAST_USE);
    }
    return this.held.value;
  }
}

/** A grant that calls can do without: if it is refused, its token is empty for a while. */
export function optional(clock: Clock, grant: Grant): Grant {
  return {
    key: ["optional", ...grant.key],
    fetch: () =>
      grant.fetch().catch((error: unknown) => {
        if (!(error instanceof SignInError)) throw error;
        return { value: "", expiresAt: clock.now() + 10 * MINUTE };
      }),
  };
}
