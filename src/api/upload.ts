// Sends a body that is too large for memory. Two things set that apart from other calls:
//
// - `fetch` keeps a copy of all that it has sent, in case of a redirect, so an upload goes straight to the dispatcher.
// - Its length says nothing of its health, so the timeout measures only how long it has stood still.
import { Readable } from "node:stream";
import type { Dispatcher } from "undici";

export interface Upload {
  readonly size: number;
  /** Reads the bytes from their start, once for each attempt. If it throws, the call is broken off and not retried. */
  chunks(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

/** After the last byte, the service may still have to pass the whole file on to storage. It gets the time for that rate. */
const SLOWEST_BYTES_PER_SECOND = 1024 * 1024;

/** The longest that a timer can run. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** One attempt at an upload, which it aborts if that stands still for too long. */
export class UploadWatch {
  /** What the source of the bytes threw. That is no fault of the network's. */
  readError: Error | undefined;
  private readonly controller = new AbortController();
  private timer: NodeJS.Timeout | undefined;
  private allowedSeconds = 0;
  private sentBytes = 0;
  private isStopped = false;

  constructor(
    readonly upload: Upload,
    private readonly idleSeconds: number,
  ) {}

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  /** The connection asks for a chunk only when it has room for one, so each such request shows progress. */
  async *chunks(): AsyncGenerator<Uint8Array> {
    try {
      for await (const chunk of this.upload.chunks()) {
        this.allow(this.idleSeconds);
        yield chunk;
        this.sentBytes += chunk.length;
      }
    } catch (error) {
      this.readError = error as Error;
      throw error;
    }
    this.allow(this.idleSeconds + Math.floor(this.upload.size / SLOWEST_BYTES_PER_SECOND));
  }

  start(): void {
    this.allow(this.idleSeconds);
  }

  stop(): void {
    this.isStopped = true;
    clearTimeout(this.timer);
  }

  describeStall(): string {
    return `stood still for ${this.allowedSeconds} s, after ${this.sentBytes} of ${this.upload.size} bytes.`;
  }

  private allow(seconds: number): void {
    if (this.isStopped) return;
    clearTimeout(this.timer);
    this.allowedSeconds = seconds;
    this.timer = setTimeout(() => this.controller.abort(), Math.min(seconds * 1000, MAX_TIMER_MS));
  }
}

interface Sending {
  readonly method: Dispatcher.HttpMethod;
  readonly headers: Readonly<Record<string, string>>;
  readonly dispatcher: Dispatcher;
}

/** Gives the answer as `fetch` would. It follows no redirect. */
export async function sendUpload(url: URL, sending: Sending, watch: UploadWatch): Promise<Response> {
  const { method, headers, dispatcher } = sending;
  watch.start();
  const answer = await dispatcher.request({
    origin: url.origin,
    path: url.pathname + url.search,
    method,
    headers: { ...headers, "content-type": "application/octet-stream", "content-length": String(watch.upload.size) },
    // The dispatcher takes any async iterable, though its types name only streams.
    body: watch.chunks() as unknown as Readable,
    signal: watch.signal,
    // The watch stands in for the dispatcher's own limit of five minutes.
    headersTimeout: 0,
  });
  const received = Object.entries(answer.headers).map(([name, value]): [string, string] => [name, String(value)]);
  const init = { status: answer.statusCode, headers: received };
  if (![204, 205, 304].includes(init.status)) return new Response(Readable.toWeb(answer.body) as ReadableStream, init);
  await answer.body.dump();
  return new Response(null, init);
}
