import type { Runtime } from "./runtime";

interface Tunable {
  readonly config: readonly string[];
  readonly env?: string;
  readonly otherwise: number;
}

const TUNABLES = {
  /** Calls a second to one host. */
  rateLimit: { config: ["plumbline:rateLimit", "databricks:rateLimit"], env: "DATABRICKS_RATE_LIMIT", otherwise: 15 },
  /** How long one request may take. The servers give up at 60 s, and their answer says more than a timeout does. */
  httpTimeoutSeconds: { config: ["plumbline:httpTimeoutSeconds", "databricks:httpTimeoutSeconds"], otherwise: 65 },
  /** How long one call is retried. */
  retryTimeoutSeconds: { config: ["plumbline:retryTimeoutSeconds", "databricks:retryTimeoutSeconds"], otherwise: 300 },
  /** The first pause between retries. Each retry adds as much again, up to ten times this. */
  retryPauseSeconds: { config: ["plumbline:retryPauseSeconds"], otherwise: 1 },
  /** The longest pause between two looks at something that is being waited for. */
  pollSeconds: { config: ["plumbline:pollSeconds"], otherwise: 1 },
} satisfies Record<string, Tunable>;

export const MAX_ANSWER_BYTES = 64 * 1024 * 1024;
export const MAX_PAGES = 10_000;

/** A limit that Pulumi config or the environment may set. */
export function limit(runtime: Runtime, name: keyof typeof TUNABLES): number {
  const { config, env, otherwise }: Tunable = TUNABLES[name];
  const sources = config.map((key) => [key, runtime.config(key)]);
  if (env !== undefined) sources.push([env, runtime.env[env]]);
  const [source, text] = sources.find(([, value]) => value) ?? [];
  if (text === undefined) return otherwise;
  if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
  throw new Error(`${source} must be a number above 0. Correct it, or remove it to get ${otherwise}.`);
}
