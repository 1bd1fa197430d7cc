import type { Runtime } from "../../api/runtime";
import type { JsonObject, Value } from "../../diff";
import type { Context } from "../../resources/core";
import type { Message } from "../../sdk-internals/engine-log";
import type { AnyHandler, Live } from "../handler";
import { Claims } from "./claims";
import { type Holder, Holders } from "./holders";
import type { State } from "./state";

export type { Message };

/** What one deploy knows of a resource that the engine has checked. A refresh checks none. */
export interface Registration {
  readonly handler: AnyHandler;
  readonly context: Context;
  /** The defaults that its first `check` came to. */
  readonly defaults: JsonObject;
  /** The arguments that `check` kept out of state, until `create` or `update` needs them. */
  withheld: JsonObject;
  /** What the program declares. */
  wanted: JsonObject;
  /** Some of that is secret. */
  readonly hasSecrets: boolean;
  /** What it was before this deploy: from `diff`, or else as far as its old inputs show. */
  before?: { readonly state: State; readonly id?: string };
  wasDiffed?: boolean;
  /** What its old inputs say: see `Notes`. */
  wasDeletable?: boolean;
  replacement?: Replacement;
  /** Its object was there before, and was taken over. */
  hasAdopted?: boolean;
}

export interface Replacement {
  /**
   * A changed argument; an option or a flag that skips `diff`; an earlier deploy that deleted and did not create; or the
   * replacement of an ancestor, which deletes this object too.
   */
  readonly cause: "changed" | "forced" | "resumed" | "ancestor";
  /** The old object. Its id is unknown only in a forced replacement from state of format 1. */
  readonly state: State;
  readonly id: string | undefined;
  /** The old and the new object cannot both exist. */
  readonly clashes: boolean;
  /** The new object is in another workspace or account. */
  readonly moves: boolean;
  readonly holder: Holder;
}

/** What a read in this run has seen of an object, beyond what state may hold. */
export interface Sighting {
  /** For each path that has drifted, the words that name it in a warning. */
  readonly drift: Map<string, string[]>;
  /** The live list that `exclusive` would govern. */
  collection?: { readonly entries: Value } & Pick<Live<unknown>, "names" | "mayBeNeeded">;
}

/** What the resources of one deploy know of each other. One provider process runs them all. */
export class Deployment {
  readonly claims = new Claims();
  readonly holders = new Holders();
  /** By URN. */
  readonly registrations = new Map<string, Registration>();
  /** The URNs of those that were there before, by type and id. */
  readonly urnsById = new Map<string, string>();
  /** By the URN in each resource's outputs. */
  readonly sightings = new Map<string, Sighting>();
  /** Whether a refresh in this run found each object, by the URN in its outputs and then by id. */
  readonly refreshed = new Map<string, Map<string, boolean>>();
  /** The resources whose object this run has deleted, by the URN in their outputs. */
  readonly deleted = new Set<string>();
  /** The global ids of the objects that this deploy deletes in order to replace them, each with its resource. */
  readonly deletedFirst = new Map<string, string>();
  /** The ids made so far, by type, place and name. The list that a deploy checks names against is older than they are. */
  readonly made = new Map<string, string[]>();
  /** What objects go on holding because this deploy has put off their changes, by resource. */
  readonly outgoingValues = new Map<string, string[]>();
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
