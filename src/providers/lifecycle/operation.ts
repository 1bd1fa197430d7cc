import omit from "lodash/omit";
import union from "lodash/union";
import { limit } from "../../api/limits";
import { waitFor, WaitTimeout } from "../../api/wait";
import {
  assign,
  type Edit,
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
} from "../../diff";
import { documentOf, guarded, listed, rulesOf, whenKnown } from "../../resources/core";
import type { Claim, Handler, Step } from "../handler";
import type { Deployment, Message } from "./deployment";
import { optionPaths } from "./option-paths";
import { Secrets } from "./secrets";
import { type Declaration, type State, writeState } from "./state";
import { parseTimeout } from "./timeouts";

const FIELDS_NAMED = 12;

/** One call from the engine, on one resource: what is wanted, what is stored, and the ways to speak of them. */
export class Operation<Args, Api, Raw> {
  readonly subject: string;
  readonly rules: Rules;
  readonly secrets: Secrets;
  /** What is declared now, and what was last declared, as the diff sees them. */
  readonly wanted: JsonObject;
  readonly applied: JsonObject | undefined;
  readonly tasks: Set<string>;
  predecessors: State["predecessors"];

  constructor(
    readonly deployment: Deployment,
    readonly handler: Handler<Args, Api, Raw>,
    readonly declaration: Declaration,
    readonly state?: State,
  ) {
    const { definition } = handler;
    this.subject = subjectOf(definition.type, declaration.notes.urn);
    this.secrets = new Secrets(definition.schema, state ? [declaration, state] : [declaration]);
    this.wanted = documentOf(definition, declaration.args);
    this.applied = state && (state === declaration ? this.wanted : documentOf(definition, state.args));
    this.rules = rulesOf(definition, this.wanted);
    this.tasks = new Set(state?.tasks);
    this.predecessors = state?.predecessors ?? [];
  }

  get args(): Args {
    return this.wanted as Args;
  }

  get urn(): string {
    return this.declaration.notes.urn;
  }

  /** What `diff` announces, and so all that `update` may do by way of restarts and rolls. */
  plan(): Plan {
    const { applied = this.wanted, wanted, state } = this;
    const replaceOn = optionPaths(this.handler.definition, this.declaration.notes.replaceOnChanges);
    return plan(this.rules, {
      applied,
      wanted,
      drift: state?.drift,
      fixed: state?.fixed,
      ignored: this.ignored(),
      replaceOn,
    });
  }

  /** The three-way diff. With nothing applied yet, as in an adoption, every difference is drift. */
  reconcile(live: JsonObject): Reconciliation {
    const { applied = this.wanted, wanted } = this;
    const { collection, floating } = this.handler.definition;
    const exclusive = collection !== undefined && wanted.exclusive === true ? [[collection]] : [];
    const { edits, carried } = reconcile(this.rules, {
      applied,
      wanted,
      live,
      owed: this.owed(),
      exclusive,
      ignored: this.ignored(),
    });
    const moved = floating?.(assign(this.rules, live, edits) as Args, this.args) ?? [];
    const isExcused = ({ cause, path }: Edit): boolean =>
      cause === "drift" && moved.some((each) => isWithin(path, each));
    return { edits: edits.filter((edit) => !isExcused(edit)), carried };
  }

  step(phase: Step<Args, Api>["phase"]): Step<Args, Api> {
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
      args: this.args,
      declared: Object.fromEntries(Object.entries(wanted).filter(([key]) => !rules.field(key).rule.isOption)),
      applied: applied as Args | undefined,
      outputs: state?.outputs ?? {},
      rules,
      tasks: this.tasks,
      concerns: (field) =>
        (member(wanted, field) ??
          member(applied, field) ??
          state?.drift.find(({ path }) => parsePath(path)[0] === field)) !== undefined,
      owedIn: (field) => this.owed().flatMap(([first, entry = ""]) => (first === field ? [entry] : [])),
      isClaimed: (parent, item) => this.isClaimed(parent, item),
      claim: (parent, items) => this.deployment.claims.add(handler.scope.place(wanted), parent, items),
      wait: (look, options) =>
        waitFor(runtime, look, { ...options, deadline, onStatus }).catch((error: unknown) => {
          throw error instanceof WaitTimeout
            ? new WaitTimeout(`${error.message} Deploy again, or raise customTimeouts.`)
            : error;
        }),
      warn: (message) => this.warn(message),
      tell: (message) => this.say("info", `${this.subject} ${message}`),
    };
  }

  /** `--diff` output has no rows, so every warning names its resource. */
  warn(message: string): void {
    this.say("warning", `${this.subject} ${message}`);
  }

  /** Names the fields of changes, edits or drift. */
  fields(changes: readonly { readonly path: Path | string }[]): string {
    const paths = changes.map(({ path }) => (typeof path === "string" ? parsePath(path) : path));
    const names = [...new Set(paths.map((path) => this.secrets.name(path)))];
    const more = names.length - FIELDS_NAMED;
    return listed(more > 1 ? [...names.slice(0, FIELDS_NAMED), `${more} more`] : names);
  }

  /** What the resource shares in a parent, as far as that is known. */
  shared(id: string | undefined): Claim | undefined {
    return whenKnown(() => this.handler.claims?.(guarded(this.args), id));
  }

  /** What must be claimed for a delete of the resource to be skipped. */
  own(id: string): Claim {
    const shared = this.shared(id);
    return shared && !shared.at
      ? shared
      : { parent: this.handler.definition.type, items: [this.handler.idKey?.(id) ?? id] };
  }

  claim(id?: string): void {
    for (const claim of [this.shared(id), id === undefined ? undefined : this.own(id)]) {
      if (claim) this.deployment.claims.add(this.handler.scope.place(this.wanted), claim.parent, claim.items);
    }
  }

  /** Tells a replacement in this deploy of the object, and of those that it replaced in turn. */
  precede(id: string): void {
    const { predecessors } = this.deployment;
    predecessors.set(this.urn, union(predecessors.get(this.urn), this.predecessors, [id]));
  }

  /** Whether a resource of this type in this deploy has the object as its own. */
  isManaged(id: string): boolean {
    return this.isClaimed(this.handler.definition.type, this.handler.idKey?.(id) ?? id);
  }

  claimAsNew(id: string): void {
    const { definition, scope } = this.handler;
    this.deployment.claims.add(scope.place(this.wanted), `new ${definition.type}`, [this.handler.idKey?.(id) ?? id]);
  }

  /** The field that names the object's holder, if this deploy has made that anew, and so empty. */
  renewedHolder(): string | undefined {
    const holder = whenKnown(() => this.handler.holder?.(guarded(this.args)));
    return holder && this.isClaimed(`new ${holder.type}`, holder.id) ? holder.field : undefined;
  }

  isClaimed(parent: string, item: string): boolean {
    return this.deployment.claims.has(this.handler.scope.place(this.wanted), parent, item);
  }

  /** The outputs to store: what is declared now, with whatever was learnt. */
  store(learnt: Partial<Pick<State, "outputs" | "drift" | "fixed">>): JsonObject {
    const { definition } = this.handler;
    const {
      outputs = this.state?.outputs ?? {},
      drift = this.state?.drift ?? [],
      fixed = this.state?.fixed ?? {},
    } = learnt;
    const args = omit(this.declaration.args, definition.withheld ?? []);
    const paths = drift.map(({ path }) => parsePath(path));
    const stored = writeState({
      args,
      notes: this.declaration.notes,
      outputs,
      drift,
      fixed,
      predecessors: this.predecessors,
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

  private owed(): Path[] {
    return this.state?.drift.filter(({ owed }) => owed).map(({ path }) => parsePath(path)) ?? [];
  }

  private ignored(): Path[] {
    return optionPaths(this.handler.definition, this.declaration.notes.ignoreChanges);
  }
}

export function nameIn(urn: string): string {
  return urn.split("::").slice(3).join("::");
}

export function subjectOf(type: string, urn: string): string {
  return `${type} "${nameIn(urn)}"`;
}
