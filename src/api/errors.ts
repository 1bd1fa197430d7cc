import { escapeRegExp } from "lodash";
import { z } from "zod";

export interface ErrorBody {
  /** Every code that the answer gave, the main one first. */
  readonly codes: readonly string[];
  /** The service's own words. */
  readonly detail: string;
  /** The answer is in none of the APIs' forms: a web page, a redirect, bare text or nothing. */
  readonly isFromGateway?: boolean;
  /** The current version of the object, which some refusals carry. */
  readonly etag?: string;
}

/** The service answered, and said no. */
export class ServiceError extends Error implements ErrorBody {
  readonly codes: readonly string[];
  readonly detail: string;
  readonly isFromGateway: boolean;
  readonly etag: string | undefined;

  constructor(
    call: string,
    readonly status: number,
    { codes, detail, isFromGateway = false, etag }: ErrorBody,
    /** How long the service asked to be left alone, in milliseconds. */
    readonly retryAfter?: number,
  ) {
    super(
      `${call} answered ${[...new Set([String(status), ...codes.slice(0, 1)])].join(" ")}: ${detail || "no reason given"}`,
    );
    this.codes = codes;
    this.detail = detail;
    this.isFromGateway = isFromGateway;
    this.etag = etag;
  }

  get code(): string | undefined {
    return this.codes[0];
  }
}

/**
 * IP access lists keep this machine out. It comes as a 403, but is no `ServiceError`, so that nothing takes it for a
 * missing object, a missing right or a bad token.
 */
export class AddressBlocked extends Error {
  constructor(call: string, detail: string) {
    super(
      `${call} answered 403: ${detail.replace(/\.?$/, ".")} IP access lists keep this machine out, whoever signs in. ` +
        `Run from an address that they allow, or have an admin allow this one, which takes a few minutes to apply.`,
    );
  }
}

/** No whole answer came. */
export class NetworkError extends Error {
  constructor(
    message: string,
    /** The system's or the HTTP client's code, such as `ENOTFOUND`. */
    readonly code: string,
  ) {
    super(message);
  }
}

/** A call that must not be made twice may or may not have been carried out. Look before repeating it. */
export class LostAnswer extends Error {
  constructor(cause: Error) {
    super(`${cause.message} It is not known whether the call was carried out.`, { cause });
  }
}

/** No credentials were found for a host, or it would not take them. */
export class SignInError extends Error {}

/** A message less the secrets that a service may have echoed in it. */
export function without(secrets: readonly (string | undefined)[], message: string): string {
  const inForm = (secret: string): string => new URLSearchParams([["", secret]]).toString().slice(1);
  // No encoding makes a secret shorter, so one that is longer than the message is not in it.
  const forms = secrets.flatMap((secret) =>
    secret && secret.length <= message.length ? [secret, encodeURIComponent(secret), inForm(secret)] : [],
  );
  // Whole words only, or a very short secret would garble the message and could be read from the gaps.
  const sought = forms.map((form) =>
    form.length < 8 ? new RegExp(`(?<!\\w)${escapeRegExp(form)}(?!\\w)`, "g") : form,
  );
  return sought.reduce<string>((rest, form) => rest.replaceAll(form, "[secret]"), message);
}

const text = z
  .union([z.string(), z.number().transform(String)])
  .nullish()
  .catch(undefined);
const entry = z.object({ code: text, message: text, field: text });
const entries = z.array(entry).nullish().catch(undefined);

const ErrorBody = z.object({
  error_code: text,
  message: text,
  detail: text,
  scimType: text,
  error_description: text,
  details: z
    .array(z.object({ metadata: z.object({ etag: text }).nullish().catch(undefined) }))
    .nullish()
    .catch(undefined),
  error: z
    .union([z.string(), entry.extend({ details: entries })])
    .nullish()
    .catch(undefined),
  response: z.object({ errors: entries, data: text, status: entry.nullish() }).nullish().catch(undefined),
});

const MAX_DETAIL = 20_000;

/** Reads the codes and the message from any of the forms in which the services and their gateways report errors. */
export function readErrorBody(body: unknown, raw: string): ErrorBody {
  const parsed = ErrorBody.safeParse(body);
  const found = parsed.success ? fromJson(parsed.data) : fromText(raw);
  const codes = found.flatMap(({ code }) => (code ? [code] : []));
  const details = found.flatMap(({ message, field }) => (message ? [field ? `${field}: ${message}` : message] : []));
  const detail = details.join("; ").trim();
  // Cutting a long message could leave half of a secret, which no scrubbing would recognise.
  const shown = detail.length > MAX_DETAIL ? `a message of ${detail.length} characters` : detail;
  const etag = parsed.data?.details?.map(({ metadata }) => metadata?.etag).find(Boolean);
  return { codes, detail: shown, isFromGateway: !parsed.success && codes.length === 0, ...(etag && { etag }) };
}

type Entry = z.infer<typeof entry>;

function fromJson(body: z.infer<typeof ErrorBody>): Entry[] {
  const { error, response } = body;
  if (response)
    return response.errors?.length ? response.errors : [{ message: response.data ?? response.status?.message }];
  if (typeof error === "string") {
    return [body.error_description ? { code: error, message: body.error_description } : { message: error }];
  }
  if (error) return [error, ...(error.details ?? [])];
  return [{ code: body.error_code ?? body.scimType, message: body.message ?? body.detail }];
}

function fromText(raw: string): Entry[] {
  const isPage = /^\s*</.test(raw);
  const words = isPage ? (/<pre>([^<]*)/i.exec(raw) ?? /<title>([^<]*)/i.exec(raw))?.[1] : raw;
  const [, code, message] = /^(?:([A-Z][A-Z_]+): )?(.*)$/s.exec((words ?? "an HTML page").trim()) ?? [];
  return [{ code, message }];
}
