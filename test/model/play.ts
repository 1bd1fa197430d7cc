import { inspect } from "node:util";
import _ from "lodash";
import type { Emulator } from "../../src/emulator/index.js";
import { SUBJECT } from "../contract/subject.js";
import { Trial } from "../contract/trial.js";
import type { Options, Program, Result } from "../direct/index.js";
import { type Edit, editsOf, including, onlyOverwrites, patchOf } from "./edits.js";
import { type Strike, underStrikes } from "./faults.js";
import { holds, type Reference } from "./reference.js";
import type { Action, Sequence } from "./sequence.js";

export const LAWS = {
  succeeds: "a clean deploy succeeds",
  matches: "live matches the program",
  intact: "others' additions are intact",
  single: "nothing is doubled or orphaned",
  restarts: "no restart is needless or unannounced",
  quiet: "the next deploy is quiet",
} as const;

export class Violation extends Error {
  constructor(
    readonly law: string,
    story: readonly string[],
  ) {
    super([`Broken: ${law}`, ...story].join("\n"));
  }
}

const START = "2030-01-07T09:00:00Z";
const ANNOUNCEMENT = /restarts if|needs a restart|rolls its|takes up: .*roll/;
/** A service may take back an uninstall only after a restart, which a deploy asks for and must not make itself. */
const AWAITS_RESTART = /marked for removal/;
/** What cannot be removed stays, and a deploy says so. */
const KEEPS_UNDECLARED = /keeps .* no longer declared/;
/** An outage kept a create from both completing the id and taking the object away. */
const ASKS_FOR_ADOPTION = /failed as well .* set ifExists: "adopt"/;
/** Only the user can tell that an object with no id of its own is the one that an unfinished replacement left. */
const OFFERS_EARLIER_OBJECT = /set ifExists: "adopt" to take it back/;
const STAYS_DEACTIVATED = /deactivated, and stays so/;
/** Waits are for minutes of the emulator's time, and each look costs a real request. */
const SETTINGS: Options = { config: { "plumbline:pollSeconds": 30 } };

const shown = (value: unknown) => inspect(value, { depth: 8, breakLength: Infinity, compact: true });

/** Plays a sequence, then deploys cleanly, and throws a `Violation` at the first law that does not hold. */
export async function play(reference: Reference, service: Emulator, sequence: Sequence): Promise<Result[]> {
  service.reset();
  service.clock.set(START);
  for (const name of sequence.switches) service.switches[name] = true;

  // Retries pause for a random time, which a replay must repeat.
  const { random } = Math;
  Math.random = () => 0.5;
  try {
    const model = new Model(reference, new Trial(reference.subject, service));
    for (const action of sequence.actions) await model.act(action);
    await model.converge(sequence.refresh);
    return model.results;
  } finally {
    Math.random = random;
  }
}

/** A stack, and what an onlooker can know of it without asking the product. */
class Model {
  readonly results: Result[] = [];
  private readonly story: (() => string)[] = [];
  private edits: Edit[] = [];
  private isDeclared = true;
  /** The edits of the last deploy, if it succeeded and left the resource standing. */
  private applied: Edit[] | undefined;
  /** What others' additions were made to, as told by its replacing edits. */
  private addedTo: Edit[] | undefined;
  /** The disruptive edits of the last deploy, and whether the object may still be running with others. */
  private disruptive: Edit[] = [];
  private mayRestart = false;
  /** Live has changed in a way that Pulumi's state cannot know of. */
  private needsRefresh = false;
  /** At some time the object has gone, or may have, while state kept it. */
  private mayHaveGone = false;

  constructor(
    private readonly reference: Reference,
    private readonly trial: Trial,
  ) {}

  async act(action: Action): Promise<void> {
    const all = editsOf(this.trial.subject);
    switch (action.kind) {
      case "edit":
        for (const edit of action.edits.map((index) => all[index] as Edit)) {
          const edits = this.edits.includes(edit) ? _.without(this.edits, edit) : including(this.edits, edit);
          if (await this.reference.after(edits)) this.edits = edits;
        }
        this.isDeclared = true;
        return void (await this.deploy(action.refresh, action.strikes));
      case "remove":
        this.isDeclared = false;
        return void (await this.deploy(action.refresh, action.strikes));
      case "refresh":
        return this.refresh(action.strikes);
      case "wait":
        return this.wait(action.seconds);
      case "othersAdd":
        return this.othersAdd();
      case "othersEdit":
        return this.othersEdit(action.edit);
      case "othersDelete":
        return this.othersDelete();
    }
  }

  async converge(refresh: boolean): Promise<void> {
    const { trial, reference } = this;
    // Until it has gone, no client can tell such a workspace from one that stays.
    if (this.mayHaveGone && trial.service.switches.deletedWorkspaceLooksRunning) this.wait(600);
    // An option may put work off for as long as it is set.
    this.edits = _.reject(this.edits, { effect: "none" });
    const { errors } = await this.deploy(refresh || this.needsRefresh);
    this.demand(LAWS.succeeds, errors, []);
    if (this.hasSaid(AWAITS_RESTART)) {
      this.wait(600);
      for (const cluster of trial.service.clusters()) cluster[cluster.state === "RUNNING" ? "restart" : "start"]();
      this.demand(LAWS.succeeds, (await this.deploy(true)).errors, []);
    }

    const wanted = await reference.after(this.declared);
    const { revivedBy } = trial.subject;
    const mayBeDeactivated = this.mayHaveGone || this.hasSaid(STAYS_DEACTIVATED);
    if (revivedBy && mayBeDeactivated && trial.objects.length < (wanted?.objects ?? 0)) {
      this.edits.push({ args: revivedBy, effect: "inPlace" });
      this.demand(LAWS.succeeds, (await this.deploy(false)).errors, []);
    }

    const found = reference.pictureOf(trial);
    this.demand(LAWS.single, _.omit(found, "holds"), _.omit(wanted, "holds"));
    // What can be deactivated outlives its resource, and comes back with what it had.
    const wasRemoved = this.results.some(({ changes }) => ["replace", "delete"].includes(changes[SUBJECT] ?? ""));
    const mayHoldMore = this.hasSaid(KEEPS_UNDECLARED) || (revivedBy && wasRemoved);
    const judged = mayHoldMore ? _.intersection(found.holds, wanted?.holds) : found.holds;
    this.demand(LAWS.matches, judged, wanted?.holds);
    // A principal that is declared inactive is not among the objects.
    if (wanted?.objects !== 0 && this.declared && this.addedTo && _.isEmpty(_.xor(this.addedTo, this.replacing))) {
      this.demand(LAWS.intact, holds(trial, trial.subject.foreign?.live ?? {}) || trial.objects, true);
    }

    const next = _.pick(await this.deploy(true), "changes", "writes", "warnings", "errors");
    this.demand(LAWS.quiet, next, { changes: {}, writes: [], warnings: [], errors: [] });
  }

  private hasSaid(words: RegExp): boolean {
    return this.results.some(({ warnings }) => warnings.some((warning) => words.test(warning)));
  }

  private get declared(): Edit[] | undefined {
    return this.isDeclared ? this.edits : undefined;
  }

  private get replacing(): Edit[] {
    return _.filter(this.edits, { effect: "replace" });
  }

  private programOf(edits: readonly Edit[] | undefined): Program {
    const { trial } = this;
    return edits ? trial.program(patchOf(trial.subject, edits)) : trial.surroundings;
  }

  private async deploy(refresh: boolean, strikes: readonly Strike[] = []): Promise<Result> {
    const { trial, declared } = this;
    const disruptive = _.intersection(this.edits, this.reference.disruptive);
    this.mayRestart ||= !_.isEmpty(_.xor(disruptive, this.disruptive));
    this.disruptive = disruptive;

    const before = this.disruptions();
    const result = await this.operate(
      () =>
        `up${refresh ? " --refresh" : ""} ${declared ? shown(patchOf(trial.subject, declared)) : "without the resource"}`,
      strikes,
      () => trial.stack.trying.up(this.programOf(declared), { ...SETTINGS, refresh }),
    );
    const step = result.changes[SUBJECT];
    const isSuccess = result.errors.length === 0;
    const isRemoval = step === "replace" || step === "delete";

    const restarts = step === "create" || isRemoval ? 0 : this.disruptions() - before;
    const allowed = this.mayRestart && result.warnings.some((warning) => ANNOUNCEMENT.test(warning)) ? 1 : 0;
    if (restarts > allowed) this.demand(LAWS.restarts, { restarts }, { restarts: allowed });
    const isSettled = isSuccess && refresh && !_.some(this.edits, { effect: "none" });
    if (restarts > 0 || isSettled) this.mayRestart = false;

    if ((isRemoval || step === "create") && !this.reference.doAdditionsOutlive) this.addedTo = undefined;
    // A delete that fails can store nothing, though it may have been carried out.
    if (!isSuccess && this.mayHaveDeleted(result)) this.needsRefresh = this.mayHaveGone = true;
    if (isSuccess && refresh) this.needsRefresh = false;
    this.applied = isSuccess ? declared : undefined;
    const says = (pattern: RegExp) => result.errors.some((error) => pattern.test(error));
    const isLeftOver = _.some(this.trial.stack.state, "isCondemned") && says(OFFERS_EARLIER_OBJECT);
    if (isLeftOver || (_.some(strikes, { times: "all" }) && says(ASKS_FOR_ADOPTION))) {
      this.edits = including(this.edits, { args: { ifExists: "adopt" }, effect: "none" });
      const adoption = await this.deploy(true);
      this.demand(LAWS.succeeds, adoption.errors, []);
      this.edits.pop();
      if (isLeftOver) return adoption;
    }
    return result;
  }

  private mayHaveDeleted({ changes, writes }: Result): boolean {
    const isRemoval = ["replace", "delete"].includes(changes[SUBJECT] ?? "");
    return writes.length > 0 && (isRemoval || _.some(this.trial.stack.state, "isCondemned"));
  }

  private async refresh(strikes: readonly Strike[]): Promise<void> {
    const { writes } = await this.operate(_.constant("refresh"), strikes, () =>
      this.trial.stack.trying.refresh(SETTINGS),
    );
    this.demand("a refresh writes nothing", writes, []);
  }

  private wait(seconds: number): void {
    const before = this.trial.objects.length;
    this.trial.service.clock.advance(seconds * 1000);
    this.story.push(() => `${seconds} s pass`);
    // Some objects expire.
    if (this.trial.objects.length !== before) this.vanish();
  }

  private othersAdd(): void {
    const { subject, service } = this.trial;
    if (!subject.foreign || !this.applied || this.addedTo) return;
    // A subject looks for its object under the first name, and makes its additions only once.
    _.attempt(() => subject.foreign?.add(service));
    if (!holds(this.trial, subject.foreign.live)) return;
    this.addedTo = this.replacing;
    this.story.push(() => `others add ${shown(subject.foreign?.live)}`);
  }

  private async othersEdit(choice: number): Promise<void> {
    const { applied, trial } = this;
    if (!applied) return;
    const declared = patchOf(trial.subject, applied);
    const fit = editsOf(trial.subject).filter(
      ({ args, effect, isNoDrift }) =>
        effect !== "none" &&
        effect !== "replace" &&
        !isNoDrift &&
        onlyOverwrites(trial.subject, declared, { ...declared, ...args }),
    );
    const edit = fit[choice % fit.length];
    if (!edit) return;
    const program = (other: Trial) => other.program({ ...declared, ...edit.args });
    await this.asOthers(() => `others set ${shown(edit.args)}`, program);
    const displaced = _.difference(applied, including(applied, edit));
    this.mayRestart ||= _.intersection([edit, ...displaced], this.reference.disruptive).length > 0;
  }

  private async othersDelete(): Promise<void> {
    if (!this.applied) return;
    await this.asOthers(_.constant("others delete it"), (other) => other.surroundings);
    this.vanish();
  }

  private vanish(): void {
    this.needsRefresh = this.mayHaveGone = true;
    this.applied = undefined;
    if (!this.reference.doAdditionsOutlive) this.addedTo = undefined;
  }

  /** Changes live behind the stack's back, through a copy of its state. */
  private async asOthers(title: () => string, program: (other: Trial) => Program): Promise<void> {
    const other = new Trial(this.trial.subject, this.trial.service);
    other.stack.state.push(..._.cloneDeep(this.trial.stack.state));
    await this.operate(title, [], () => other.stack.trying.up(program(other), SETTINGS));
    this.needsRefresh = true;
  }

  private async operate(title: () => string, strikes: readonly Strike[], run: () => Promise<Result>): Promise<Result> {
    const result = await underStrikes(this.trial.service, strikes, run);
    this.results.push(result);
    this.story.push(() => {
      const calls = result.requests.map(({ method, path, status }) => `${method} ${path} ${status ?? "unanswered"}`);
      const lines = [...strikes.map(shown), ...calls, ...result.warnings, ...result.errors];
      return [`${title()}: ${shown(result.changes)}`, ..._.sortedUniq(lines)].join("\n    ");
    });
    return result;
  }

  private disruptions(): number {
    return this.trial.objects.length > 0 ? this.trial.disruptions : 0;
  }

  private demand(law: string, found: unknown, wanted: unknown): void {
    if (_.isEqual(found, wanted)) return;
    const story = this.story.map((tell) => `  ${tell()}`);
    throw new Violation(law, [...story, `Wanted: ${shown(wanted)}`, `Found:  ${shown(found)}`]);
  }
}
