import { stringify } from "lossless-json";
import { AddressBlocked, NetworkError, readErrorBody, ServiceError, without } from "./errors";
import { parseKeepingDigits } from "./json";
import { limit, MAX_ANSWER_BYTES } from "./limits";
import { dispatcherFor } from "./proxies";
import type { Runtime } from "./runtime";
import { sendUpload, type Upload, UploadWatch } from "./upload";
import { USER_AGENT } from "./user-agent";

export interface Exchange {
  readonly method: "GET" | "HEAD" | "POST" | "PUT" | "PATCH" | "DELETE";
  readonly url: URL;
  readonly headers?: Readonly<Record<string, string>>;
  /** Sent as JSON, a `bigint` as a number with all its digits; or as a form, if it is one. */
  readonly body?: unknown;
  /** Raw bytes to send in place of a body. They are never in memory all at once. */
  readonly upload?: Upload;
  /** `bytes` takes a successful answer as it comes, in a `Buffer`. */
  readonly expect?: "json" | "bytes";
  /** For an address that only this machine can reach. */
  readonly noProxy?: boolean;
}

export interface Answer {
  readonly status: number;
  readonly headers: Headers;
  /** Integers too large for a number arrive as their digits. An empty answer is `{}`. */
  readonly body: unknown;
}

const UNTRUSTED = /SELF_SIGNED|^UNABLE_TO_(GET_ISSUER|VERIFY)/;
const BLOCKED_ADDRESS = /^Source IP address\b.*\bis blocked|blocked by Databricks IP ACL/i;

/** Names a call in messages. The query is left out: it may hold a signature or a secret. */
export function nameOf({ method, url }: Pick<Exchange, "method" | "url">): string {
  return `${method} ${url.origin}${url.pathname}`;
}

/** One request and its answer, with no retry. A redirect is never followed, so no token can leave for another host. */
export async function exchange(runtime: Runtime, request: Exchange): Promise<Answer> {
  const { response, bytes } = await transfer(runtime, request);
  const { status, headers } = response;
  const call = nameOf(request);
  if (response.ok && request.expect === "bytes") return { status, headers, body: bytes };
  if (isRedirect(response)) {
    throw new ServiceError(call, status, {
      codes: [],
      detail: describeRedirect(headers.get("location") ?? ""),
      isFromGateway: true,
    });
  }

  const raw = new TextDecoder().decode(bytes);
  if (!response.ok) {
    const refusal = readErrorBody(parseJson(raw), raw);
    const detail = without(credentialsIn(request), refusal.detail);
    if (status === 403 && BLOCKED_ADDRESS.test(detail)) throw new AddressBlocked(call, detail);
    throw new ServiceError(call, status, { ...refusal, detail }, retryAfter(runtime, headers));
  }
  const body = parseJson(raw);
  if (raw.trim() === "") return { status, headers, body: {} };
  if (body !== undefined) return { status, headers, body };
  if (!/^\s*</.test(raw)) throw new NetworkError(`${call} got an answer that was cut off or is not JSON.`, "CUT_OFF");
  const detail =
    "a web page came instead of JSON. Check that the host is the right kind: a workspace's, or an account's.";
  throw new ServiceError(call, status, { codes: ["NOT_JSON"], detail, isFromGateway: true });
}

async function transfer(runtime: Runtime, request: Exchange): Promise<{ response: Response; bytes: Buffer }> {
  const { method, url, body, upload } = request;
  const isForm = body instanceof URLSearchParams || body instanceof FormData;
  const seconds = limit(runtime, "httpTimeoutSeconds");
  const watch = upload && new UploadWatch(upload, seconds);
  const init = {
    method,
    headers: {
      accept: "application/json",
      "user-agent": USER_AGENT,
      ...(body !== undefined && !isForm && { "content-type": "application/json" }),
      ...request.headers,
    },
    body: isForm ? body : stringify(body),
    redirect: "manual",
    dispatcher: await dispatcherFor(runtime, url, request.noProxy),
    signal: watch?.signal ?? AbortSignal.timeout(Math.ceil(seconds * 1000)),
  };
  // The error of fetch would quote the value, which may be a token.
  const unfit = Object.entries(init.headers).find(([, value]) => /[^\x20-\x7e]/.test(value));
  if (unfit)
    throw new Error(
      `The ${unfit[0]} header would hold a line break or another stray character. Check the setting that it comes from.`,
    );
  try {
    const response = await (watch ? sendUpload(url, init, watch) : fetch(url, init as unknown as RequestInit));
    return { response, bytes: await bytesOf(response) };
  } catch (error) {
    if (watch?.readError) throw watch.readError;
    if (watch?.signal.aborted) throw new NetworkError(`${nameOf(request)} ${watch.describeStall()}`, "ETIMEDOUT");
    if (init.signal.aborted) throw new NetworkError(`${nameOf(request)} got no answer in ${seconds} s.`, "ETIMEDOUT");
    const { code = "UNKNOWN", message } = rootCause(error as Error);
    const advice = UNTRUSTED.test(code) ? " If a proxy inspects TLS, name its certificate in NODE_EXTRA_CA_CERTS." : "";
    throw new NetworkError(`${nameOf(request)} failed: ${message.replace(/\.$/, "") || code}.${advice}`, code);
  } finally {
    watch?.stop();
  }
}

/** A `fetch` for another library, with the proxies and the limits of all other calls. It follows no redirect either. */
export function fetchOf(runtime: Runtime): typeof fetch {
  return async (input, init) => {
    const dispatcher = await dispatcherFor(runtime, new URL(input instanceof Request ? input.url : input));
    const signal = AbortSignal.timeout(Math.ceil(limit(runtime, "httpTimeoutSeconds") * 1000));
    const response = await fetch(input, { ...init, dispatcher, signal, redirect: "manual" } as unknown as RequestInit);
    if (isRedirect(response)) {
      await response.body?.cancel();
      throw new Error(describeRedirect(response.headers.get("location") ?? ""));
    }
    return new Response(response.body && (await bytesOf(response)), response);
  };
}

/** Counts as it reads, since a compressed answer's length says nothing of its size. */
async function bytesOf({ body }: Response): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > MAX_ANSWER_BYTES) {
      throw new NetworkError(`the answer is over the limit of ${MAX_ANSWER_BYTES >> 20} MiB`, "TOO_LARGE");
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function credentialsIn({ headers = {} }: Exchange): string[] {
  return Object.entries(headers)
    .filter(([name]) => /authorization|token|identity/i.test(name))
    .map(([, value]) => value.replace(/^(Bearer|Basic) /, ""));
}

function rootCause(error: Error): Error & { code?: string } {
  return error.cause ? rootCause(error.cause as Error) : error;
}

function parseJson(raw: string): unknown {
  try {
    return parseKeepingDigits(raw);
  } catch {
    return undefined;
  }
}

function retryAfter(runtime: Runtime, headers: Headers): number | undefined {
  const isBlocked = headers.get("x-ratelimit-remaining") === "0";
  const value = headers.get("retry-after") ?? (isBlocked ? headers.get("x-ratelimit-reset") : null);
  if (!value) return undefined;
  const wait = Number.isNaN(Number(value)) ? Date.parse(value) - runtime.clock.now() : Number(value) * 1000;
  return wait >= 0 ? wait : undefined;
}

function isRedirect({ status }: Response): boolean {
  return status >= 300 && status < 400;
}

function describeRedirect(location: string): string {
  return location.includes("private-link-validation-error")
    ? "the workspace takes calls only over Private Link. Deploy from inside its network."
    : `a redirect to ${location.split("?")[0]}, which is not followed. Check the host.`;
}
