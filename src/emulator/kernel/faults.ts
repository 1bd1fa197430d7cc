import { STATUS_CODES } from "node:http";
import { refuseUnknown } from "./lookup";
import { type ErrorForm, errorReply, type Reply } from "./reply";
import type { Request } from "./request";

export interface StatusFault {
  status: number;
  code?: string;
  message?: string;
  form?: ErrorForm;
  /** Seconds, sent as `Retry-After`. */
  retryAfter?: number;
  /** Carry the request out before failing. */
  carriedOut?: boolean;
}

export interface RedirectFault {
  redirect: string;
  /** 302 by default. */
  status?: number;
}

/** Stages a race: the request is handled as usual, between the two callbacks. */
export interface Hook {
  before?: (request: Request) => unknown;
  after?: (request: Request) => unknown;
}

const NAMED_FAULTS = [
  // The connection drops before the request is carried out.
  "reset",
  // The request is carried out, and then the connection drops.
  "lostAnswer",
  // The request is neither carried out nor answered.
  "hangBefore",
  // The request is carried out and never answered.
  "hangAfter",
  // `200` with a sign-in page. The request is not carried out.
  "htmlPage",
  // The request is carried out, and the connection drops half-way through the answer.
  "cutOff",
  // Every token with a limited life expires, and the request gets a 401.
  "expiredToken",
] as const;

export type Fault = (typeof NAMED_FAULTS)[number] | StatusFault | RedirectFault | Hook;

export interface Injection {
  /** Any method by default. */
  method?: string;
  /** The whole path without its query, or an expression to find in it. */
  path: string | RegExp;
  /** Only writes, or only reads. Both by default. */
  write?: boolean;
  /** How many requests it affects: 1 by default, `Infinity` for all. */
  times?: number;
  /** How many matching requests pass first. */
  skip?: number;
  fault: Fault;
}

type Candidate = Pick<Request, "method" | "path"> & { write: boolean };

function matches({ method, path, write }: Injection, request: Candidate): boolean {
  if (write !== undefined && write !== request.write) return false;
  if (method !== undefined && method.toUpperCase() !== request.method) return false;
  return typeof path === "string" ? path === request.path : request.path.search(path) >= 0;
}

/** A fault that can never be triggered would let a test pass without trying anything. */
function validateInjection({ path, fault }: Injection): void {
  if (typeof path === "string" && !/^\/[^?]*$/.test(path)) {
    throw new Error(`"${path}" matches no request. Give the whole path, from "/" and without its query, or a RegExp.`);
  }
  if (typeof fault === "string") refuseUnknown("fault", [fault], NAMED_FAULTS);
  else if (!["status", "redirect", "before", "after"].some((key) => key in fault)) {
    throw new Error("This fault does nothing. Give it a status, a redirect, or a before or after callback.");
  }
}

export class Faults {
  #waiting: (Injection & { times: number; skip: number })[] = [];

  inject(injection: Injection): void {
    validateInjection(injection);
    this.#waiting.push({ ...injection, times: injection.times ?? 1, skip: injection.skip ?? 0 });
  }

  clear(): void {
    this.#waiting = [];
  }

  /** The fault that applies to this request: the first injected of those that are due. */
  take(request: Candidate): Fault | undefined {
    for (const injection of this.#waiting) {
      if (injection.times <= 0 || !matches(injection, request) || injection.skip-- > 0) continue;
      injection.times--;
      return injection.fault;
    }
    return undefined;
  }
}

const USUAL_CODES: Record<number, string> = {
  400: "INVALID_PARAMETER_VALUE",
  401: "UNAUTHENTICATED",
  403: "PERMISSION_DENIED",
  404: "RESOURCE_DOES_NOT_EXIST",
  409: "ABORTED",
  429: "REQUEST_LIMIT_EXCEEDED",
  503: "TEMPORARILY_UNAVAILABLE",
};

export function statusReply({ status, code, message, form, retryAfter }: StatusFault): Reply {
  return errorReply(
    status,
    code ?? USUAL_CODES[status] ?? "UNKNOWN",
    message ?? STATUS_CODES[status] ?? "Error",
    form,
    retryAfter === undefined ? {} : { "retry-after": String(retryAfter) },
  );
}
