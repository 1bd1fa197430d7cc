import _ from "lodash";
import { toJson } from "./wire";

/** An answer other than `200` with JSON, which a route gives by returning a plain object. */
export class Reply {
  constructor(
    readonly status: number,
    readonly body: string | Buffer = "",
    readonly headers: Record<string, string> = {},
  ) {}

  static json(status: number, value: unknown, headers: Record<string, string> = {}): Reply {
    return new Reply(status, toJson(value), { "content-type": "application/json", ...headers });
  }

  static html(status: number, text: string, headers: Record<string, string> = {}): Reply {
    const page = `<!doctype html><html><head><title>Databricks</title></head><body><pre>${_.escape(text)}</pre></body></html>`;
    return new Reply(status, page, { "content-type": "text/html", ...headers });
  }
}

/** Thrown to refuse a request. Thrown out of a handle, it is an ordinary error with the service's message. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly reply: Reply,
  ) {
    super(message);
  }
}

/** The shapes in which Databricks and the gateways before it report errors. */
export type ErrorForm = "standard" | "numericCode" | "noCode" | "legacy" | "scim" | "text" | "html" | "empty";

export function errorReply(
  status: number,
  code: string,
  message: string,
  form: ErrorForm = "standard",
  headers: Record<string, string> = {},
): Reply {
  switch (form) {
    case "standard":
      return Reply.json(status, { error_code: code, message }, headers);
    case "numericCode":
      return Reply.json(status, { error_code: status, message }, headers);
    case "noCode":
      return Reply.json(status, { message }, headers);
    case "legacy":
      return Reply.json(status, { error: message }, headers);
    case "scim":
      return Reply.json(status, { detail: message, status: String(status), scimType: code }, headers);
    case "text":
      return new Reply(status, `${code}: ${message}`, { "content-type": "text/plain", ...headers });
    case "html":
      return Reply.html(status, message, headers);
    case "empty":
      return new Reply(status, "", headers);
  }
}

export function refusal(status: number, code: string, message: string, form?: ErrorForm): Refusal {
  return new Refusal(message, errorReply(status, code, message, form));
}

export function invalidParameter(message: string): Refusal {
  return refusal(400, "INVALID_PARAMETER_VALUE", message);
}

export function invalidState(message: string): Refusal {
  return refusal(400, "INVALID_STATE", message);
}
