import type { Runtime } from "../api/runtime";
import type { PollResult, WaitOptions } from "../api/wait";
import type { Edit, JsonObject, Path, PlannedChange, Rules, Value } from "../diff";
import type { Definition } from "../resources/core";

/** A resource's API calls. Everything else is the shared lifecycle's. Values are spelt as arguments are. */
export interface Handler<Args, Api, Raw = unknown> {
  readonly definition: Definition<Args>;
  readonly scope: Scope<Api>;
  /** How long waits may last, unless `customTimeouts` or config says otherwise. Default: 30. */
  readonly timeoutMinutes?: number;
  /**
   * Inputs that `check` works out on this machine, such as a file's hash. The arguments may hold unknown values. A warning
   * is shown only if those inputs have changed.
   */
  computed?(args: JsonObject, warn: (message: string) => void): Promise<JsonObject>;
  /** The object as it is now, or `undefined` if it is surely gone. */
  read(step: Step<Args, Api>, id: string): Promise<Live<Raw> | undefined>;
  /**
   * The live value less what the service or a policy filled in, where a rule's `absent` cannot say that. What is left and is
   * not declared counts as someone's addition. Default: all of the value.
   */
  chosen?(step: Step<Args, Api>, live: Live<Raw>): JsonObject | Promise<JsonObject>;
  /** The ids of the objects that have this one's name. It is used for `ifExists`, and finds an object after a lost answer. */
  find?(step: Step<Args, Api>, options: { readonly skipCache: boolean }): Promise<string[]>;
  /** How to list the objects of this type, for export and lookups. A type whose objects the service cannot list has none. */
  readonly listing?: Listing<Api, Raw>;
  /** One spelling for the ids that name one object, where the service takes several. */
  idKey?(id: string): string;
  /** The id to store for an object that is adopted by the service's own id, where the stored one holds more. */
  completeId?(step: Step<Args, Api>, given: string): Promise<string>;
  create(step: CreateStep<Args, Api>): Promise<Creation>;
  /** It is called only if there is an edit to make, a task to finish, or a change that is already live. */
  update?(step: UpdateStep<Args, Api, Raw>): Promise<Updated>;
  /** An object that is already gone is a success. */
  delete(step: DeleteStep<Args, Api>, id: string): Promise<void>;
  /**
   * For an object whose id is only its name: what tells it from a later object of that name, as stored and as read. One
   * that has nothing of the kind gives `undefined`, and is never taken for an object that the resource had earlier.
   */
  readonly incarnation?: { stored(outputs: JsonObject): Value; live(raw: Raw): Value };
}

export interface Listing<Api, Raw> {
  /**
   * The arguments that name the parent under which objects are listed, such as `catalogName`. What lies at a path is
   * listed under `directory`. Default: none.
   */
  readonly parents?: readonly string[];
  /** Whether a list shows all that a read of one object does. */
  readonly isFull: boolean;
  /** Every object that the caller may see. `parent` holds the arguments that `parents` names. */
  list(api: Api, parent: JsonObject, hint?: NameHint): Promise<Listed<Raw>[]>;
}

/**
 * The names that a caller is after, in any case. A listing may use this to save calls where the service can search, and
 * may as well give every object. So the caller still has to check each name.
 */
export interface NameHint {
  readonly name?: string;
  readonly prefix?: string;
}

export interface Listed<Raw> {
  /** What the `import` option takes. */
  readonly id: string;
  readonly name: string;
  /** The object as `read` would give it. Only a full list gives one, or a search that has read the object itself. */
  readonly raw?: Raw;
  /** What a list that is not full has shown of the object, in the service's spelling. */
  readonly summary?: object;
}

/** The lifecycle treats every type alike, and only hands a handler's own values back to it. */
export type AnyHandler = Handler<JsonObject, unknown>;

export function untyped<Args, Api, Raw>(handler: Handler<Args, Api, Raw>): AnyHandler {
  return handler as unknown as AnyHandler;
}

/** Where a kind of object lives, and how to get there. The arguments given to `normalise` may hold unknown values. */
export interface Scope<Api> {
  /** Values for arguments that the program leaves out. They are recorded, and stay. */
  defaults?(args: JsonObject, runtime: Runtime): JsonObject;
  /** The arguments with addresses in one spelling. Throws at one that cannot be used. */
  normalise?(args: JsonObject): JsonObject;
  /** Throws if the surroundings now name another place than the one that was recorded from them. */
  confirm?(args: JsonObject, defaulted: readonly string[], runtime: Runtime): void;
  connect(args: JsonObject, runtime: Runtime): Api;
  /** What claims and names are kept apart by: a workspace's connection, or any other value. */
  place(args: JsonObject): Value;
  /** After an error in `read` or `delete`: whether the place itself is surely gone, and the object with it. */
  hasVanished?(error: unknown, args: JsonObject, runtime: Runtime): Promise<boolean>;
}

export interface Outcome {
  readonly outputs?: JsonObject;
  /** The object as it now is, if that is at hand. */
  readonly value?: JsonObject;
}

/** The lifecycle reads the object back, unless `value` shows the edits, and fails if the service kept an old value. */
export interface Updated extends Outcome {
  /** The edits that need no reading back, as the handler has confirmed them itself, or has left them on purpose. */
  readonly settled?: readonly Edit[];
}

export interface Creation extends Outcome {
  readonly id: string;
  /** The object stands, but may not hold all that is declared: the lifecycle goes on with `read` and `update`. */
  readonly needsUpdate?: boolean;
  /** The object was there already, with all that it holds. */
  readonly wasThere?: boolean;
}

export interface Live<Raw> extends Outcome {
  readonly value: JsonObject;
  readonly raw: Raw;
  /** Nothing is running, so that a restart or a roll would disturb nobody. */
  readonly isIdle?: boolean;
  /** As the object now stands, every edit takes a restart, whatever the rules of the declared arguments say. */
  readonly restartsOnAnyEdit?: boolean;
  /** What people call the entries of the collection that go by an id, by that id, as far as this read shows. */
  readonly names?: ReadonlyMap<string, string>;
  /** The keys of the entries that `exclusive` spares if the deploying identity needs them, which takes calls to tell. */
  readonly mayBeNeeded?: readonly string[];
}

export interface Step<Args, Api> {
  readonly phase: "create" | "adopt" | "read" | "update" | "delete";
  readonly api: Api;
  readonly runtime: Runtime;
  /** What is declared now, with `extra` folded in. */
  readonly args: Args;
  /** The same, less the options of this library: what the object should hold. */
  readonly declared: JsonObject;
  /** What was last declared. Absent at create. */
  readonly applied: Args | undefined;
  /** The outputs as last stored. */
  readonly outputs: JsonObject;
  readonly rules: Rules;
  /** Work that must still be done, by name. State keeps it across a failure, and any of it brings on an update. */
  readonly tasks: Set<string>;
  /** Whether a field is declared, was declared, or has drift. If not, a read can spare the call that fetches it. */
  concerns(field: keyof Args & string): boolean;
  /** Whether `ignoreChanges` covers the whole of a field, or of a computed input. */
  ignores(field: string): boolean;
  /** The entries of a field, or `""` for the field itself, whose change a failure left undone. A delete removes them too. */
  pendingIn(field: keyof Args & string): string[];
  /** Whether a resource of the stack declares the item. */
  isClaimed(parent: string, item: string): boolean;
  /**
   * The spellings, in any case, in which other resources declare the item. `inProgram` leaves out the claims that are only
   * in state, whose resources may be on their way out.
   */
  claimedByOthers(parent: string, item: string, options?: { readonly inProgram: boolean }): string[];
  /** Claims items under another name of their parent, which only a call could find out. */
  claim(parent: string, items: readonly string[]): void;
  /** Waits within the step's timeout, with a live status on the resource's row. */
  wait<T>(poll: () => Promise<PollResult<T>>, options?: Pick<WaitOptions, "slowerBy" | "isPaced">): Promise<T>;
  /** Names the fields of some changes for a message, without the keys of a secret. */
  fields(changes: readonly { readonly path: Path }[]): string;
  /** Messages read on from the resource's name, and are scrubbed of secrets. */
  warn(message: string): void;
  tell(message: string): void;
}

export interface CreateStep<Args, Api> extends Step<Args, Api> {
  /** The objects that `find` gave and that are not in the way, such as the one that this create replaces. */
  readonly namesakes: readonly string[];
  /** Sends the call that makes the object. After a lost answer it looks for the object with `find` before trying again. */
  once(send: () => Promise<string>): Promise<string>;
  /**
   * The object was not there, and a write may have made it under this id, or is about to. From here on any failure but a
   * refusal saves partial state. The next deploy calls `create` again if it finds no object.
   */
  making(id: string): void;
  /** The id is complete. From here on a failure saves partial state, and the next deploy finishes the job in `update`. */
  made(id: string, outputs?: JsonObject): void;
}

export interface DeleteStep<Args, Api> extends Step<Args, Api> {
  /** What the program now declares for the resource, if the delete is part of a replacement. `args` is what was deployed. */
  readonly successor?: Args;
  /** By resource: the texts, such as paths, that its object goes on holding because this deploy has put off its change. */
  readonly outgoingValues: ReadonlyMap<string, readonly string[]>;
  /** For an object with a global id: throws if a resource of the program lies in what has these fields, as they are live. */
  refuseWhileNamed(fields: JsonObject): void;
}

export interface UpdateStep<Args, Api, Raw> extends Step<Args, Api> {
  readonly id: string;
  readonly live: Live<Raw>;
  /** What to write now. Any restart or roll among them was announced, and is allowed. */
  readonly edits: readonly Edit[];
  /** The changes that preview announced and that live already holds. A deploy that was cut off may have written them. */
  readonly alreadyLive: readonly PlannedChange[];
  /** Live with those edits made, for an API that takes the whole object. */
  readonly target: JsonObject;
  /** These edits have landed, and a failure further on must not repeat them. It matters where reads cannot show that. */
  landed(edits: readonly Pick<Edit, "path">[]): void;
  /** Outputs that state must hold even if the update fails further on. */
  remember(outputs: JsonObject): void;
}

/**
 * Thrown by `update` when live has moved on since it was read, or by `create` when a name that `find` showed as free is
 * taken. The lifecycle reads and plans again.
 */
export class Stale extends Error {}
