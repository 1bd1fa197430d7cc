import type { z } from "zod";
import { LostAnswer, NetworkError, ServiceError } from "./errors";
import { type Answer, type Exchange, exchange, nameOf } from "./exchange";
import { Limiter } from "./limiter";
import { configuredCalls, limit, type NamedRate } from "./limits";
import type { Runtime } from "./runtime";

export type Query = Readonly<Record<string, string | number | boolean | readonly string[] | undefined>>;

export interface Call extends Omit<Exchange, "url"> {
  /** From the origin on. Build it with {@link path} if any of it comes from a user. */
  readonly path: string;
  readonly query?: Query;
  /** Making the call twice does harm. It is repeated only if surely not carried out, and else throws `LostAnswer`. */
  readonly once?: boolean;
  /** Goes ahead of queued calls, as a poll must. */
  readonly urgent?: boolean;
  /** The caller has another way to the answer, so a failure is retried for a few seconds only. */
  readonly isOptional?: boolean;
  /** More refusals that mean "not yet" for this call, and for how long to bear with them. */
  readonly retry?: { readonly when: (error: ServiceError) => boolean; readonly forSeconds?: number };
  /** A limit that this call shares with others of its name, on top of the host's. */
  readonly quota?: Quota;
}

export interface Quota extends NamedRate {
  /** The limit is not confirmed, so it is kept only once the service has throttled a call of this name. */
  readonly isSuspected?: boolean;
}

export interface Credential {
  headers(): Promise<Record<string, string>>;
  /** The host refused these headers. Says whether asking again can give others. */
  renew(refused: Record<string, string>): boolean;
  /** The error to throw when the host has refused the credentials for good. */
  explain?(refusal: ServiceError): Error;
}

export interface Service {
  readonly origin: string;
  readonly credential?: Credential;
  /** Refusals, beyond 429, of calls that were not carried out and may succeed later. */
  readonly isRetryLater?: (error: ServiceError) => boolean;
  /** Transient errors beyond the usual statuses. The call may have been carried out all the same. */
  readonly isTransient?: (error: ServiceError) => boolean;
  /** Retries a call for no longer than this, if the usual time is longer. */
  readonly retrySeconds?: number;
}

const NEVER_SENT = new Set(["ECONNREFUSED", "EAI_AGAIN", "UND_ERR_CONNECT_TIMEOUT"]);
/** No such host, no route, a proxy's refusal, or a certificate that is not trusted. Trying again changes nothing. */
const NEVER_CONNECTS = /^(ENOTFOUND|ENETUNREACH|EHOSTUNREACH|UND_ERR_ABORTED)$|CERT|^UNABLE_TO_/;
const BROKEN_OFF = new Set([
  "ECONNRESET",
  "EPIPE",
  "ETIMEDOUT",
  "CUT_OFF",
  "UND_ERR_SOCKET",
  "UND_ERR_HEADERS_TIMEOUT",
  "UND_ERR_BODY_TIMEOUT",
  "UND_ERR_RES_CONTENT_LENGTH_MISMATCH",
]);

/** A host that takes no connection is more often wrong or gone than busy, so it is given up on early. */
const CONNECT_ATTEMPTS = 4;

/** These often clear by themselves, but do not tell whether the call was carried out. */
const TRANSIENT_STATUSES = [408, 500, 502, 503, 504];

/**
 * A 500 may as well be a lasting fault, so it is given up on early. With the default pauses these attempts take about
 * 70 seconds, which outlasts a limit per minute that a service reports with that status.
 */
const INTERNAL_ERROR_ATTEMPTS = 12;

/** A large upload can take longer than the whole retry budget, so the time of these first attempts is not counted. */
const UNTIMED_UPLOAD_ATTEMPTS = 4;

/** How long an optional call is retried. Throttling gets longer, as the other way to the answer takes more calls. */
const OPTIONAL_SECONDS = { failed: 5, throttled: 65 };

/** Calls to one service: signed, within its rate limits, and retried where that is safe. */
export class Http {
  private readonly throttled = new Set<string>();

  constructor(
    readonly runtime: Runtime,
    private readonly service: Service,
  ) {}

  get origin(): string {
    return this.service.origin;
  }

  /** The path and query of an address that the service gave, such as a next page's. One on another host is refused. */
  pathOf(link: string): string {
    const { origin } = this.service;
    const url = new URL(link, origin);
    if (url.origin !== origin) throw new Error(`${origin} gave a link to ${url.origin}, which is not followed.`);
    return url.pathname + url.search;
  }

  /** Makes a call, and reads from its answer the parts that the schema names. */
  async json<T>(call: Call, schema: z.ZodType<T>): Promise<T> {
    const parsed = schema.safeParse((await this.send(call)).body);
    if (parsed.success) return parsed.data;
    const faults = parsed.error.issues.slice(0, 3).map((issue) => `${issue.path.join(".")}: ${issue.message}`);
    const error = new Error(
      `${nameOf({ ...call, url: this.urlOf(call) })} gave an unexpected answer (${faults.join("; ")}).`,
    );
    throw call.once ? new LostAnswer(error) : error;
  }

  async send(call: Call): Promise<Answer> {
    const { runtime, service } = this;
    const url = this.urlOf(call);
    let retryingSince: number | undefined;
    let hasRenewed = false;
    let internalErrors = 0;

    for (let attempt = 1; ; attempt++) {
      const limiters = this.limitersOf(call);
      const queuedAt = runtime.clock.now();
      for (const limiter of limiters) await limiter.turn(call);
      // Time spent behind our own calls says nothing of the service, so it uses up none of the retry budget.
      if (retryingSince !== undefined) retryingSince += runtime.clock.now() - queuedAt;
      const signed = (await service.credential?.headers()) ?? {};
      const sentAt = runtime.clock.now();
      try {
        return await exchange(runtime, { ...call, url, headers: { ...call.headers, ...signed } });
      } catch (error) {
        if (!hasRenewed && isTokenRefused(error) && service.credential?.renew(signed)) {
          hasRenewed = true;
          continue;
        }
        if (call.quota && this.isThrottled(error)) this.throttled.add(call.quota.name);
        if (error instanceof ServiceError && error.status === 500) internalErrors++;
        const retryBudget = this.retryBudgetFor(error, call, attempt, internalErrors);
        const asked = error instanceof ServiceError ? error.retryAfter : undefined;
        const pause = asked ?? backOff(runtime, attempt);
        if (call.upload && retryingSince !== undefined && attempt <= UNTIMED_UPLOAD_ATTEMPTS)
          retryingSince += runtime.clock.now() - sentAt;
        // An optional call that took long to fail, as in a timeout, has used up its time.
        retryingSince ??= call.isOptional ? sentAt : runtime.clock.now();
        if (retryBudget === 0 || runtime.clock.now() + pause > retryingSince + retryBudget * 1000) {
          throw (isTokenRefused(error) && service.credential?.explain?.(error as ServiceError)) || error;
        }
        if (asked !== undefined) limiters[0]?.pause(asked);
        // With no pause at all, a service that always says "retry after 0" would be called without end.
        await runtime.clock.sleep(Math.max(pause, attempt * 10));
      }
    }
  }

  /** For how many seconds an error is worth retrying. */
  private retryBudgetFor(error: unknown, call: Call, attempt: number, internalErrors: number): number {
    const usual = Math.min(
      limit(this.runtime, "retryTimeoutSeconds"),
      this.service.retrySeconds ?? Infinity,
      call.isOptional ? OPTIONAL_SECONDS[this.isThrottled(error) ? "throttled" : "failed"] : Infinity,
    );
    if (error instanceof NetworkError) {
      if (NEVER_SENT.has(error.code)) return attempt < CONNECT_ATTEMPTS ? usual : 0;
      if (call.once && !NEVER_CONNECTS.test(error.code)) throw new LostAnswer(error);
      return BROKEN_OFF.has(error.code) ? usual : 0;
    }
    if (!(error instanceof ServiceError)) return 0;
    if (this.isThrottled(error)) return usual;
    if (call.retry?.when(error)) return Math.min(usual, call.retry.forSeconds ?? usual);
    const isKnownToPass = this.service.isTransient?.(error) === true;
    const isTransient = isKnownToPass || TRANSIENT_STATUSES.includes(error.status);
    if (call.once && (isTransient || error.status >= 500 || error.code === "NOT_JSON")) throw new LostAnswer(error);
    return isKnownToPass || (isTransient && internalErrors < INTERNAL_ERROR_ATTEMPTS) ? usual : 0;
  }

  private isThrottled(error: unknown): boolean {
    return error instanceof ServiceError && (error.status === 429 || this.service.isRetryLater?.(error) === true);
  }

  /** The narrowest first. */
  private limitersOf({ quota }: Call): Limiter[] {
    const { runtime, service } = this;
    const calls = quota && configuredCalls(runtime, quota);
    const holds = quota && (calls !== undefined || !quota.isSuspected || this.throttled.has(quota.name));
    const quotas = holds ? [{ ...quota, calls: calls ?? quota.calls }] : [];
    const rates = [...quotas, { name: "host", calls: limit(runtime, "rateLimit"), perSeconds: 1 }];
    return rates.map((rate) =>
      runtime.shared(["limiter", service.origin, rate], () => new Limiter(runtime.clock, rate)),
    );
  }

  private urlOf(call: Call): URL {
    const url = new URL(this.service.origin + call.path);
    for (const [name, value] of Object.entries(call.query ?? {})) {
      for (const item of value === undefined ? [] : [value].flat()) url.searchParams.append(name, String(item));
    }
    return url;
  }
}

/** A template tag for paths, in which each value stays one segment of text. */
export function path(literals: TemplateStringsArray, ...values: (string | number)[]): string {
  const segments = values.map((value) => {
    if (/^\.{0,2}$/.test(String(value)))
      throw new Error(`"${value}" cannot be used as an id or a name. Give the real one.`);
    return encodeURIComponent(value);
  });
  return String.raw({ raw: literals }, ...segments);
}

/** Milliseconds to pause before a retry. */
export function backOff(runtime: Runtime, attempt: number): number {
  return (Math.min(attempt, 10) + 0.05 + Math.random() * 0.7) * limit(runtime, "retryPauseSeconds") * 1000;
}

function isTokenRefused(error: unknown): boolean {
  if (!(error instanceof ServiceError)) return false;
  return (
    error.status === 401 ||
    (error.status === 403 && /token/i.test(error.detail) && /expired|invalid/i.test(error.detail))
  );
}
