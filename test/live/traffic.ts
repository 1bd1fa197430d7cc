import { AsyncLocalStorage } from "node:async_hooks";
import { Dispatcher } from "undici";
import type { LoggedRequest } from "../../src/emulator/index.js";

const READS_BY_POST = ["/api/2.1/clusters/events"];

/** Stands between this process and the network, to keep the log that the emulator would, and to bring all work to a stop. */
export class Traffic {
  readonly requests: LoggedRequest[] = [];
  private readonly inFlight = new Set<Promise<unknown>>();
  private readonly exempted = new AsyncLocalStorage<boolean>();
  private isHalted = false;

  constructor() {
    const send = globalThis.fetch;
    globalThis.fetch = (input, init) =>
      this.pass(new URL(input instanceof Request ? input.url : input), init ?? {}, () => send(input, init));

    // A streamed upload goes past `fetch`.
    const upload = Dispatcher.prototype.request;
    const pass = this.pass.bind(this);
    Dispatcher.prototype.request = function (this: Dispatcher, options: Dispatcher.RequestOptions) {
      return pass(new URL(options.path, options.origin), { method: options.method }, () => upload.call(this, options));
    } as typeof upload;
  }

  private async pass<Answer extends { status: number } | { statusCode: number }>(
    url: URL,
    init: RequestInit,
    send: () => Promise<Answer>,
  ): Promise<Answer> {
    if (this.exempted.getStore()) return send();
    if (this.isHalted) return new Promise(() => undefined);
    const sending = send();
    this.inFlight.add(sending);
    const answer = await sending.finally(() => this.inFlight.delete(sending));
    this.record(url, init, "status" in answer ? answer.status : answer.statusCode);
    return answer;
  }

  /** Lets the calls under way end. Later ones are never sent and never return, but for those inside `exempt`. */
  async halt(): Promise<void> {
    this.isHalted = true;
    await Promise.allSettled(this.inFlight);
  }

  exempt<T>(work: () => Promise<T>): Promise<T> {
    return this.exempted.run(true, work);
  }

  /** Headers and sign-in hold credentials, and a failed case prints the log. A throttled call is made again. */
  private record({ pathname: path, searchParams }: URL, { method = "GET", body }: RequestInit, status: number): void {
    if (!path.startsWith("/api/") || status === 429) return;
    this.requests.push({
      method,
      path,
      query: Object.fromEntries(searchParams),
      headers: {},
      workspace: undefined,
      body: typeof body === "string" ? JSON.parse(body) : undefined,
      write: !["GET", "HEAD"].includes(method) && !READS_BY_POST.includes(path),
      status,
      time: Date.now(),
    });
  }
}
