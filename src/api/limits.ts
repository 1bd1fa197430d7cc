import { camelCase } from "lodash";
import type { Rate } from "./limiter";
import type { Runtime } from "./runtime";

interface Tunable {
  readonly config: readonly string[];
  readonly env?: string;
  readonly otherwise: number;
}

export interface NamedRate extends Rate {
  readonly name: string;
  readonly perSeconds: 1 | 60;
}

type Source = readonly [name: string, text: string | undefined];

const TUNABLES = {
  /** Calls a second to one host. */
  rateLimit: { config: ["plumbline:rateLimit", "databricks:rateLimit"], env: "DATABRICKS_RATE_LIMIT", otherwise: 15 },
  /** How long one request may take. The servers give up at 60 s, and their answer says more than a timeout does. */
  httpTimeoutSeconds: { config: ["plumbline:httpTimeoutSeconds", "databricks:httpTimeoutSeconds"], otherwise: 65 },
  /** How long one call is retried. */
  retryTimeoutSeconds: { config: ["plumbline:retryTimeoutSeconds", "databricks:retryTimeoutSeconds"], otherwise: 300 },
  /** The first pause between retries. Each retry adds as much again, up to ten times this. */
  retryPauseSeconds: { config: ["plumbline:retryPauseSeconds"], otherwise: 1 },
  /** The longest pause between two polls of something that is being waited for. */
  pollSeconds: { config: ["plumbline:pollSeconds"], otherwise: 1 },
  /** How long a create, an update or a delete may wait, unless `customTimeouts` says otherwise. */
  waitMinutes: { config: ["plumbline:waitMinutes"], otherwise: 30 },
} satisfies Record<string, Tunable>;

export const MAX_ANSWER_BYTES = 64 * 1024 * 1024;
export const MAX_PAGES = 10_000;

/** A timer of more than 24 days fires at once. */
const MAX_SETTING = 1_000_000;

/** A limit that Pulumi config or the environment may set. `usual` stands in for its default. */
export function limit(runtime: Runtime, name: keyof typeof TUNABLES, usual?: number): number {
  const { config, env, otherwise }: Tunable = TUNABLES[name];
  const sources = config.map((key): Source => [key, runtime.config(key)]);
  if (env !== undefined) sources.push([env, runtime.env[env]]);
  return firstSet(sources, usual ?? otherwise) ?? usual ?? otherwise;
}

/** The config key of one kind of call's rate, such as `plumbline:jobsCreatePerSecond`. */
function keyOfQuota({ name, perSeconds }: NamedRate): string {
  return `plumbline:${camelCase(name)}${perSeconds === 60 ? "PerMinute" : "PerSecond"}`;
}

/** How many calls of one kind Pulumi config allows, if it says. */
export function configuredCalls(runtime: Runtime, quota: NamedRate): number | undefined {
  const key = keyOfQuota(quota);
  return firstSet([[key, runtime.config(key)]], quota.calls);
}

function firstSet(sources: readonly Source[], otherwise: number): number | undefined {
  const [source, text] = sources.find(([, value]) => value) ?? [];
  if (text === undefined) return undefined;
  if (Number(text) > 0 && Number(text) <= MAX_SETTING) return Number(text);
  const bound = Number.isFinite(Number(text)) && Number(text) > 0 ? `of at most ${MAX_SETTING}` : "above 0";
  throw new Error(`${source} must be a number ${bound}. Correct it, or remove it to get ${otherwise}.`);
}
