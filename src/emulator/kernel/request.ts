import { createHash } from "node:crypto";
import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { parse as parseQuery, type ParsedUrlQuery } from "node:querystring";
import { buffer } from "node:stream/consumers";
import { refusal } from "./reply";
import { parseJson } from "./wire";

export interface Request {
  method: string;
  /** Without the query, and still percent-encoded. */
  path: string;
  /** A repeated parameter is a list. */
  query: ParsedUrlQuery;
  headers: IncomingHttpHeaders;
  /** Parsed JSON or form fields. `undefined` if there is no body, or it is of another type. */
  body: unknown;
  /** Empty for an upload of more than {@link MAX_KEPT_BYTES}. */
  bytes: Buffer;
  /** Describes a body of raw bytes, however large. */
  upload?: Digest;
}

export interface Digest {
  readonly size: number;
  readonly sha256: string;
}

export const MAX_KEPT_BYTES = 8 * 1024 * 1024;

export async function receive(incoming: IncomingMessage): Promise<Request> {
  const [path = "", ...query] = (incoming.url ?? "").split("?");
  const isUpload = incoming.headers["content-type"] === "application/octet-stream";
  return {
    method: incoming.method ?? "",
    path,
    query: { ...parseQuery(query.join("?")) },
    headers: incoming.headers,
    body: undefined,
    ...(isUpload ? await receiveUpload(incoming) : { bytes: await buffer(incoming) }),
  };
}

async function receiveUpload(incoming: AsyncIterable<Buffer>): Promise<Pick<Request, "bytes" | "upload">> {
  const hash = createHash("sha256");
  const kept: Buffer[] = [];
  let size = 0;
  for await (const chunk of incoming) {
    hash.update(chunk);
    size += chunk.length;
    if (size <= MAX_KEPT_BYTES) kept.push(chunk);
    else kept.length = 0;
  }
  return { bytes: Buffer.concat(kept), upload: { size, sha256: hash.digest("hex") } };
}

export function parseBody({ bytes, headers }: Request): unknown {
  const type = headers["content-type"] ?? "application/json";
  if (bytes.length === 0) return undefined;
  if (type.startsWith("application/x-www-form-urlencoded")) return { ...parseQuery(bytes.toString()) };
  if (!type.includes("json")) return undefined;
  try {
    return parseJson(bytes.toString());
  } catch {
    throw refusal(
      400,
      "MALFORMED_REQUEST",
      "Invalid JSON given in the body of the request - failed to parse given JSON",
    );
  }
}

export function bearerToken({ headers }: Request): string | undefined {
  return /^Bearer (.+)$/i.exec(headers.authorization ?? "")?.[1];
}

/** The workspace that the request names. All workspaces share the emulator's origin. */
export function namedWorkspaceId({ headers }: Request): string | undefined {
  return (headers["x-databricks-workspace-id"] ?? headers["x-databricks-org-id"])?.toString();
}
