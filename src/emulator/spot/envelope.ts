import { STATUS_CODES } from "node:http";
import type { Kernel } from "../kernel/kernel";
import { Reply } from "../kernel/reply";
import type { Request } from "../kernel/request";

export interface ErrorEntry {
  code: string;
  message: string;
  field?: string;
}

/** Thrown to refuse a call. The route puts it in an envelope. */
export class SpotRefusal extends Error {
  constructor(
    readonly errors: ErrorEntry[],
    readonly status = 400,
  ) {
    super(errors.map(({ message }) => message).join("; "));
  }
}

export function refused(code: string, message: string, status?: number): SpotRefusal {
  return new SpotRefusal([{ code, message }], status);
}

export function invalid(path: readonly PropertyKey[], fault: string): SpotRefusal {
  const message = `"${String(path.at(-1) ?? "body")}" ${fault}`;
  return new SpotRefusal([{ code: "ValidationError", message, field: `body:${path.join(".")}` }]);
}

export function envelope(
  kernel: Kernel,
  { path, method }: Request,
  code: number,
  response: object,
  headers?: Record<string, string>,
): Reply {
  const request = { id: kernel.ids.uuid(), url: path, method, timestamp: new Date(kernel.clock.now()).toISOString() };
  return Reply.json(
    code,
    { request, response: { status: { code, message: STATUS_CODES[code] }, ...response } },
    headers,
  );
}

/** The part of an envelope that carries results. `kind` follows that of a group. */
export function items(found: readonly object[], kind = ""): object {
  return { kind: `spotinst:aws:ec2:group${kind}`, items: found, count: found.length };
}
