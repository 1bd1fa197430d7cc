import { isEqual } from "lodash";
import { limit } from "../../api/limits";
import { waitFor, WaitTimeout } from "../../api/wait";
import {
  assign,
  type Edit,
  holdsUnknown,
  isWithin,
  type JsonObject,
  member,
  parsePath,
  type Path,
  type Plan,
  plan,
  reconcile,
  type Reconciliation,
  type Rules,
  type Value,
  withoutKeys,
} from "../../diff";
import { documentOf, listed, rulesOf, subjectOf } from "../../resources/core";
import type { AnyHandler, Step } from "../handler";
import { isStored } from "./claims";
import type { Deployment, Message, Registration } from "./deployment";
import type { Holder } from "./holders";
import { optionPaths, withUnknownExtra } from "./option-paths";
import { Ownership } from "./ownership";
import { Secrets } from "./secrets";
import { type Declaration, type State, writeState } from "./state";
import { parseTimeout } from "./timeouts";

const FIELDS_NAMED = 12;

export type Learnt = Partial<Pick<State, "args" | "outputs" | "drift" | "immutableHashes" | "holders">>;

/** One call from the engine, on one resource: what is wanted, what is stored, and the ways to speak of them. */
export class Operation {
  readonly subject: string;
  /** What is declared now, and what was last declared, as the diff sees them. */
  readonly wanted: JsonObject;
  readonly applied: JsonObject | undefined;
  readonly tasks: Set<string>;
  readonly ownership = new Ownership(this);
  predecessors: State["predecessors"];
  incarnations: State["incarnations"];
  /** The object as a holder, once this operation makes or adopts it. */
  holder: Holder | undefined;
  // Most calls find a resource unchanged, and need neither of these. So each is made when it is first used.
  private madeRules: Rules | undefined;
  private madeSecrets: Secrets | undefined;

  constructor(
    readonly deployment: Deployment,
    readonly handler: AnyHandler,
    readonly declaration: Declaration,
    readonly state?: State,
    /** Absent until a create has made or chosen the object. */
    public id?: string,
  ) {
    const { definition } = handler;
    this.subject = subjectOf(definition.type, declaration.notes.urn);
    this.wanted = documentOf(definition, declaration.args);
    this.applied = state && (state === declaration ? this.wanted : documentOf(definition, state.args));
    this.tasks = new Set(state?.tasks);
    this.predecessors = state?.predecessors ?? [];
    this.incarnations = state?.incarnations ?? {};
  }

  get rules(): Rules {
    return (this.madeRules ??= rulesOf(this.handler.definition, this.wanted));
  }

  get secrets(): Secrets {
    const { declaration, state } = this;
    const { schema, reveals } = this.handler.definition;
    return (this.madeSecrets ??= new Secrets(schema, state ? [declaration, state] : [declaration], reveals));
  }

  get urn(): string {
    return this.declaration.notes.urn;
  }

  get registration(): Registration | undefined {
    return this.state === this.declaration ? undefined : this.deployment.registrations.get(this.urn);
  }

  /** The workspace or account that the object is in. While a preview does not know that, it is taken to stay. */
  get place(): Value {
    const place = this.handler.scope.place(this.wanted);
    return holdsUnknown(place) && this.applied ? this.storedPlace : place;
  }

  get storedPlace(): Value {
    return this.handler.scope.place(this.applied ?? this.wanted);
  }

  /** What `diff` announces, and so all that `update` may do by way of restarts and rolls. */
  plan(): Plan {
    const { applied = this.wanted, wanted, state } = this;
    // Most resources of a deploy are declared exactly as they were, and have not drifted.
    if (!state?.drift.length && isEqual(applied, wanted) && !holdsUnknown([wanted, this.declaration.args]))
      return { changes: [], left: [] };
    const replaceOn = optionPaths(
      this.handler.definition,
      this.declaration.notes.replaceOnChanges,
      this.declaration.args,
      state?.args,
    );
    return plan(this.rules, {
      applied,
      wanted: withUnknownExtra(this.handler.definition, wanted, this.declaration.args, state?.args),
      drift: state?.drift,
      immutableHashes: state?.immutableHashes,
      ignored: this.ignored(),
      replaceOn,
    });
  }

  /** The three-way diff. With nothing applied yet, as in an adoption, every difference is drift. */
  reconcile(live: JsonObject, applied = this.applied ?? this.wanted, pending = this.pending()): Reconciliation {
    const { wanted } = this;
    const { collection, serverManaged } = this.handler.definition;
    const exclusive = collection !== undefined && wanted.exclusive === true ? [[collection]] : [];
    const { edits, carried } = reconcile(this.rules, {
      applied,
      wanted,
      live,
      pending,
      exclusive,
      ignored: this.ignored(),
    });
    const moved = serverManaged?.(assign(this.rules, live, edits), this.wanted) ?? [];
    const isExcused = ({ cause, path }: Edit): boolean =>
      cause === "drift" && moved.some((each) => isWithin(path, each));
    return { edits: edits.filter((edit) => !isExcused(edit)), carried };
  }

  /** `self` is the URN whose claims are not those of another resource. */
  step(phase: Step<JsonObject, unknown>["phase"], self = this.urn): Step<JsonObject, unknown> {
    const { handler, declaration, wanted, applied, state, rules } = this;
    const { runtime } = this.deployment;
    handler.scope.confirm?.(wanted, declaration.notes.defaulted ?? [], runtime);
    const timeout = declaration.notes.timeouts?.[phase === "update" || phase === "delete" ? phase : "create"];
    const allowed = parseTimeout(timeout ?? "") || limit(runtime, "waitMinutes", handler.timeoutMinutes) * 60_000;
    const deadline = runtime.clock.now() + allowed;
    const onStatus = (text: string): void => this.say("status", text);

    return {
      phase,
      api: handler.scope.connect(wanted, runtime),
      runtime,
      args: this.wanted,
      declared: Object.fromEntries(Object.entries(wanted).filter(([key]) => !rules.field(key).rule.isOption)),
      applied: applied,
      outputs: state?.outputs ?? {},
      rules,
      tasks: this.tasks,
      concerns: (field) =>
        (member(wanted, field) ??
          member(applied, field) ??
          state?.drift.find(({ path }) => parsePath(path)[0] === field)) !== undefined,
      ignores: (field) => this.ignores(field),
      pendingIn: (field) => this.pending().flatMap(([first, entry = ""]) => (first === field ? [entry] : [])),
      isClaimed: (parent, item) => this.ownership.isClaimed(parent, item),
      claimedByOthers: (parent, item, options) =>
        this.ownership
          .others(parent, item, self)
          .filter((holding) => !(options?.inProgram && isStored(holding)))
          .map((holding) => holding.item),
      claim: (parent, items) => this.ownership.add({ parent, items, isGlobal: handler.definition.hasGlobalIds }),
      wait: (poll, options) =>
        waitFor(runtime, poll, { ...options, deadline, onStatus }).catch((error: unknown) => {
          throw error instanceof WaitTimeout
            ? new WaitTimeout(`${error.message} Deploy again, or raise customTimeouts.`)
            : error;
        }),
      fields: (changes) => this.fields(changes),
      warn: (message) => this.warn(message),
      tell: (message) => this.tell(message),
    };
  }

  /** `--diff` output has no rows, so every warning names its resource. */
  warn(message: string): void {
    this.say("warning", `${this.subject} ${message}`);
  }

  /** Warns on the row of another resource, which the message must name. */
  warnOn(urn: string, message: string): void {
    this.deployment.say({ urn, level: "warning", text: this.secrets.scrub(message) });
  }

  tell(message: string): void {
    this.say("info", `${this.subject} ${message}`);
  }

  ignores(field: string): boolean {
    return this.ignored().some((pattern) => isWithin([field], pattern));
  }

  /** Names the fields of changes, edits or drift. */
  fields(changes: readonly { readonly path: Path | string }[]): string {
    const paths = changes.map(({ path }) => (typeof path === "string" ? parsePath(path) : path));
    return this.few(paths.map((path) => this.secrets.name(path)));
  }

  /** Lists names for a message, and counts those past the first few. */
  few(all: readonly string[]): string {
    const names = [...new Set(all)];
    const more = names.length - FIELDS_NAMED;
    return listed(more > 1 ? [...names.slice(0, FIELDS_NAMED), `${more} more`] : names);
  }

  /** The outputs to store: what is declared now, with whatever was learnt. */
  store(learnt: Learnt): JsonObject {
    const { definition } = this.handler;
    const {
      outputs = this.state?.outputs ?? {},
      drift = this.state?.drift ?? [],
      immutableHashes = this.state?.immutableHashes ?? {},
      holders = this.state?.holders ?? [],
    } = learnt;
    const args = withoutKeys(learnt.args ?? this.declaration.args, definition.withheld ?? []);
    const paths = drift.map(({ path }) => parsePath(path));
    const stored = writeState({
      args,
      notes: this.declaration.notes,
      outputs,
      drift,
      immutableHashes,
      id: this.id,
      predecessors: this.predecessors,
      incarnations: this.incarnations,
      stamp: definition.holds && (this.holder ?? this.state)?.stamp,
      holders,
      tasks: [...this.tasks],
      formerSecrets: this.secrets.formerAt(paths),
    });
    // The hash of a guessable secret gives it away.
    const hidesDrift = paths.some((path) => this.secrets.touches(path));
    const always = [...(definition.secrets ?? []), ...(hidesDrift ? ["drift"] : [])];
    return this.secrets.seal(stored, [...(definition.outputs ?? []), "drift"], always);
  }

  /** Whether an error means that the workspace is gone, and this object with it. */
  async hasVanished(error: unknown): Promise<boolean> {
    return (await this.handler.scope.hasVanished?.(error, this.wanted, this.deployment.runtime)) ?? false;
  }

  private say(level: Message["level"], text: string): void {
    this.deployment.say({ urn: this.urn, level, text: this.secrets.scrub(text) });
  }

  pending(): Path[] {
    return this.state?.drift.filter(({ owed }) => owed).map(({ path }) => parsePath(path)) ?? [];
  }

  ignored(): Path[] {
    return optionPaths(
      this.handler.definition,
      this.declaration.notes.ignoreChanges,
      this.declaration.args,
      this.state?.args,
    );
  }
}
