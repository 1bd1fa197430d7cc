import { AsyncLocalStorage } from "node:async_hooks";
import type { LoggedRequest } from "../../src/emulator/index.js";

const READS_BY_POST = ["/api/2.1/clusters/events"];

/** Stands between this process and `fetch`, to keep the log that the emulator would, and to bring all work to a stop. */
export class Traffic {
  readonly requests: LoggedRequest[] = [];
  private readonly inFlight = new Set<Promise<unknown>>();
  private readonly exempted = new AsyncLocalStorage<boolean>();
  private isHalted = false;

  constructor() {
    const send = globalThis.fetch;
    globalThis.fetch = async (input, init) => {
      if (this.exempted.getStore()) return send(input, init);
      if (this.isHalted) return new Promise(() => undefined);
      const sending = send(input, init);
      this.inFlight.add(sending);
      const response = await sending.finally(() => this.inFlight.delete(sending));
      this.record(new URL(input instanceof Request ? input.url : input), init ?? {}, response.status);
      return response;
    };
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
      write: method !== "GET" && !READS_BY_POST.includes(path),
      status,
      time: Date.now(),
    });
  }
}
