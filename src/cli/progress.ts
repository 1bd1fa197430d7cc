import type { WriteStream } from "node:tty";

/** A run that ends sooner shows nothing. */
const QUIET_MS = 500;
const REDRAW_MS = 100;

/** One line that tells how far a long run is. It shows on a terminal only, so that a log or a pipe stays clean. */
export class Progress {
  private nextDrawAt = Date.now() + QUIET_MS;
  private isShown = false;

  constructor(private readonly stream: Pick<WriteStream, "isTTY" | "write"> = process.stderr) {}

  show(text: string): void {
    if (!this.stream.isTTY || Date.now() < this.nextDrawAt) return;
    this.nextDrawAt = Date.now() + REDRAW_MS;
    this.isShown = true;
    this.stream.write(`\r\x1b[K${text}`);
  }

  /** Takes the line away. Call it before anything else is printed. */
  clear(): void {
    if (this.isShown) this.stream.write("\r\x1b[K");
    this.isShown = false;
  }
}
