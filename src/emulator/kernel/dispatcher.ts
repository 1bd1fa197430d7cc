import type { IncomingMessage, ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import _ from "lodash";
import { type Fault, Faults, statusReply } from "./faults";
import { expiredToken, type Kernel } from "./kernel";
import { errorReply, Refusal, refusal, Reply } from "./reply";
import { parseBody, receive, type Request } from "./request";

export interface LoggedRequest extends Omit<Request, "bytes"> {
  /** The id of the workspace that it was for, if it was for one. */
  workspace: string | undefined;
  /** False for reads, also those that use POST, and for token requests. */
  write: boolean;
  /** `undefined` until an answer is sent, and stays so if the answer is lost. */
  status: number | undefined;
  /** When it arrived, by the emulator's clock. */
  time: number;
}

type Outcome = Reply | { cutOff: Reply } | "drop" | "hang";

function replyFor(error: unknown): Reply {
  if (error instanceof Refusal) return error.reply;
  return errorReply(500, "INTERNAL_ERROR", `The emulator failed: ${String(error)}`);
}

/** Takes each request through the log, the faults and its route. */
export class Dispatcher {
  readonly log: LoggedRequest[] = [];
  readonly faults = new Faults();

  constructor(
    private readonly kernel: Kernel,
    private readonly latencyMs: number,
  ) {}

  async serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const request = await receive(incoming);
    const body = _.attempt(parseBody, request);
    if (!(body instanceof Refusal)) request.body = body;
    const match = this.kernel.router.match(request);
    const entry: LoggedRequest = {
      ..._.cloneDeep(_.pick(request, "method", "path", "query", "headers", "body", "upload")),
      workspace: match?.route.inWorkspace ? this.kernel.workspaceIdOf(request) : undefined,
      write: match?.route.write ?? !["GET", "HEAD"].includes(request.method),
      status: undefined,
      time: this.kernel.clock.now(),
    };
    this.log.push(entry);

    const carryOut = async (): Promise<Reply> => {
      try {
        if (!match) throw refusal(404, "ENDPOINT_NOT_FOUND", `No API found for '${request.method} ${request.path}'`);
        if (body instanceof Refusal) throw body;
        const result = await match.run();
        return result instanceof Reply ? result : Reply.json(200, result ?? {});
      } catch (error) {
        return replyFor(error);
      }
    };
    if (this.latencyMs > 0) await sleep(this.latencyMs);
    const outcome = await this.#underFault(this.faults.take(entry), request, carryOut).catch(replyFor);

    if (outcome === "drop") response.destroy();
    if (typeof outcome === "string") return;
    const reply = outcome instanceof Reply ? outcome : outcome.cutOff;
    const bytes = Buffer.from(reply.body);
    entry.status = reply.status;
    // The answer to a HEAD gives the length of a body that it does not have.
    response.writeHead(reply.status, { "content-length": bytes.length, ...reply.headers });
    if (outcome instanceof Reply) response.end(bytes);
    else response.write(bytes.subarray(0, bytes.length >> 1), () => response.destroy());
  }

  async #underFault(fault: Fault | undefined, request: Request, carryOut: () => Promise<Reply>): Promise<Outcome> {
    switch (fault) {
      case undefined:
        return carryOut();
      case "reset":
        return "drop";
      case "lostAnswer":
        return carryOut().then(() => "drop");
      case "hangBefore":
        return "hang";
      case "hangAfter":
        return carryOut().then(() => "hang");
      case "htmlPage":
        return Reply.html(200, "Sign in to continue");
      case "cutOff":
        return { cutOff: await carryOut() };
      case "expiredToken":
        this.kernel.tokens.expireAll();
        return expiredToken().reply;
    }
    if ("redirect" in fault) return new Reply(fault.status ?? 302, "", { location: fault.redirect });
    if ("status" in fault) {
      if (fault.carriedOut) await carryOut();
      return statusReply(fault);
    }
    await fault.before?.(request);
    const reply = await carryOut();
    await fault.after?.(request);
    return reply;
  }
}
