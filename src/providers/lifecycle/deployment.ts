import type { Runtime } from "../../api/runtime";
import type { JsonObject } from "../../diff";
import type { Message } from "../../sdk-internals/engine-log";
import { Claims } from "./claims";

export type { Message };

/** What the resources of one deploy know of each other. One provider process serves them all. */
export class Deployment {
  readonly claims = new Claims();
  /** The defaults of each resource that was checked, by URN. A refresh checks none. */
  readonly checked = new Map<string, JsonObject>();
  /** The arguments that `check` kept out of state, by URN, until `create` or `update` needs them. */
  readonly withheld = new Map<string, JsonObject>();
  /** The ids that each resource had before this deploy, by URN. A replacement must not take them for namesakes. */
  readonly predecessors = new Map<string, string[]>();
  /** For a resource whose changed values replace it, by URN: what it replaced before, to which they may lead back. */
  readonly waysBack = new Map<string, readonly string[]>();
  /** The ids made so far, by type, place and name. The list that a deploy checks names against is older than they are. */
  readonly made = new Map<string, string[]>();
  private readonly said = new Set<string>();
  private readonly sending = new Set<Promise<void>>();

  constructor(
    readonly runtime: Runtime,
    private readonly send: (message: Message) => Promise<void>,
  ) {}

  /** Shows a message, once a run. */
  say(message: Message): void {
    const key = `${message.urn} ${message.text}`;
    if (this.said.has(key)) return;
    if (message.level !== "status") this.said.add(key);
    const sent = this.send(message).finally(() => this.sending.delete(sent));
    this.sending.add(sent);
  }

  /** The engine may end the run as soon as it has an answer, so messages must reach it first. */
  async flush(): Promise<void> {
    await Promise.all(this.sending);
  }
}
