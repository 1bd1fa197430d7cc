import _ from "lodash";
import type { Emulator } from "../../../src/emulator/index.js";
import { DirectStack, type Options, type Result } from "../../direct/index.js";
import { Violation } from "../play.js";
import { added, edited, THEMES } from "./edits.js";
import { type Arrival, declaredBy, isValid, itemsOf, kindOf, programOf, type Spec } from "./program.js";
import type { Deploy, Sequence } from "./sequence.js";
import { inTrouble, KILLED, type Trouble } from "./trouble.js";
import { Workspace } from "./workspace.js";

export const LAWS = {
  exists: "after a clean deploy all that is declared exists",
  irreversible: "nothing irreversible happens to an item that is declared throughout",
  oneManager: "no deploy succeeds with two managers of one object",
  removed: "what is no longer declared is removed",
  wayOut: "doing what the errors say leads to a deploy that succeeds",
  quiet: "the next deploy writes nothing",
} as const;

const SETTINGS: Options = { config: { "plumbline:pollSeconds": 30 } };
const IN_TURN: Arrival[] = ["reached later"];

/** Plays a sequence, and throws a `Violation` at the first law that does not hold. */
export async function play(service: Emulator, sequence: Sequence): Promise<Result[]> {
  service.reset();
  service.switches.pathsIgnoreCase = sequence.ignoresCase;
  const model = new Model(service, sequence);
  await model.start();
  for (const deploy of sequence.deploys) await model.act(deploy);
  await model.converge();
  return model.results;
}

/** The resource that an error says wants an object which another manages. */
function culpritOf([error = ""]: readonly string[]): string | undefined {
  return /^\w+ "(\w+)" (?:and .* both manage|cannot adopt|has the path)/.exec(error)?.[1];
}

class Model {
  readonly results: Result[] = [];
  private readonly story: string[] = [];
  private readonly stack: DirectStack;
  private readonly workspace: Workspace;
  private specs: readonly Spec[] = [];
  private names = 0;
  /** A kill may have left state behind the workspace, and Pulumi asks for a refresh after one. So does an unconfirmed removal. */
  private needsRefresh = false;
  /** Every deploy so far was whole and succeeded, so nothing can have been left to nobody. */
  private isUntroubled = true;

  constructor(
    private readonly service: Emulator,
    private readonly sequence: Sequence,
  ) {
    this.stack = new DirectStack(service, SETTINGS);
    this.workspace = new Workspace(service);
  }

  async start(): Promise<void> {
    const { start, theme } = this.sequence;
    THEMES[theme].forEach((kind, index) => {
      const next = added(this.specs, kind, this.newName(), start[2 * index] ?? 0, start[2 * index + 1] ?? 0);
      if (isValid(next)) this.specs = next.map((spec) => ({ ...spec, options: { replacementTrigger: "first" } }));
    });
    this.demand(LAWS.wayOut, (await this.deploy(this.specs, IN_TURN, {})).errors, []);
  }

  async act(deploy: Deploy): Promise<void> {
    const before = declaredBy(this.specs);
    for (const edit of deploy.edits) this.specs = edited(this.specs, edit, this.newName(), this.sequence.theme);
    const named = (choice: number) => this.specs[choice % this.specs.length]?.name ?? "";
    const flags: Options = {
      ..._.pick(deploy, "refresh", "continueOnError"),
      replace: deploy.replace === undefined ? undefined : named(deploy.replace),
      target: deploy.target?.map(named),
    };
    const ordered = _.sortBy(this.specs, (spec) => deploy.order[this.specs.indexOf(spec)]);
    // A resource that the program is yet to make can be waited for only by a removal that comes at the end of a whole deploy.
    const canWait =
      !flags.target && !this.specs.some(({ options }) => options?.protect || options?.deleteBeforeReplace);
    const arrivals = deploy.arrivals.map((each) => (each === "made later" && !canWait ? "reached later" : each));

    const kept = _.difference(_.intersection(before, declaredBy(this.specs)), this.givenUp(flags, arrivals, canWait));
    const witnesses = this.workspace.witnesses();
    await this.deploy(ordered, arrivals, flags, deploy.trouble);
    this.demand(
      LAWS.irreversible,
      kept.filter((item) => witnesses.get(item)?.() === false),
      [],
    );
  }

  /** Follows the advice of the errors: adopt what is there, depend on parents, and give up one of two managers. */
  async converge(): Promise<void> {
    const inState = (spec: Spec) => this.storedAs(spec) !== undefined;
    this.specs = this.specs.map((spec) => ({
      ...spec,
      adopts: true,
      isLoose: false,
      options: { ...spec.options, protect: undefined },
    }));
    for (const stored of this.stack.state) stored.isProtected = undefined;
    const whole = () =>
      this.deploy(
        _.sortBy(this.specs, (spec) => !inState(spec)),
        IN_TURN,
        { refresh: this.needsRefresh },
      );

    let { errors } = await whole();
    for (let tries = 0; errors.length > 0 && tries < 4; tries++) {
      const name = culpritOf(errors);
      if (errors[0]?.includes("has several")) this.importOne(errors[0]);
      else if (/without forcing|do not force it/.test(errors[0] ?? ""))
        this.specs = this.specs.map((spec) => _.omit(spec, "options.replacementTrigger") as Spec);
      else if (name !== undefined) await this.deployWithout(name);
      ({ errors } = await whole());
    }
    this.demand(LAWS.wayOut, errors, []);
    this.demand(LAWS.quiet, _.pick(await whole(), "writes", "errors"), { writes: [], errors: [] });
  }

  private async deployWithout(name: string): Promise<void> {
    const { specs } = this;
    const which = _.findIndex(specs, { name });
    this.specs = edited(specs, { verb: "remove", picks: [which, 0, 0] }, "", this.sequence.theme);
    const next = culpritOf((await this.deploy(this.specs, IN_TURN, {})).errors);
    if (next !== undefined && which >= 0) await this.deployWithout(next);
    this.specs = specs;
  }

  private importOne(error: string): void {
    const [, name, ids = ""] = /"(\w+)" has several .*\((.*)\)/.exec(error) ?? [];
    const free = _.difference(
      ids.split(", "),
      this.specs.map((spec) => this.storedAs(spec)?.id),
    );
    const options = free[0] === undefined ? {} : { import: free[0] };
    this.specs = this.specs.map((spec) => (spec.name === name ? _.merge({}, spec, { options }) : spec));
  }

  /** The items that this deploy is asked to destroy, and those that the documented limits leave uncovered. */
  private givenUp({ replace, target }: Options, arrivals: readonly Arrival[], canWait: boolean): string[] {
    const { specs } = this;
    const forced = specs.filter((spec) => {
      const stored = this.storedAs(spec);
      const [was, now] = [stored?.trigger, spec.options?.replacementTrigger];
      const isLeftOver =
        stored && this.stack.state.some(({ name, isCondemned }) => isCondemned && name === stored.name);
      const isTriggered = was !== undefined && now !== undefined && was !== now;
      return spec.kind !== "tokens" && (spec.name === replace || isTriggered || isLeftOver);
    });
    // A value that is still an output shows only when the engine reaches its resource.
    const unseen = specs.filter((spec) => {
      const isOutput = spec.kind === "notebook" || arrivals.includes("resolved later");
      const isNew = this.storedAs(spec)?.id !== itemsOf(specs, spec)[0]?.replace("path ", "");
      const isLeftOut = target !== undefined && !target.includes(spec.name);
      // A job that is renamed stays the job that it was, whichever had that name before.
      const isRenamed = (this.storedAs(spec)?.outputs.name ?? spec.values[0]) !== spec.values[0];
      return spec.kind === "job"
        ? isLeftOut || isRenamed
        : this.sequence.theme === "files" && !canWait && isOutput && isNew;
    });
    const own = (spec: Spec) => (kindOf(spec).isList ? itemsOf(specs, spec).slice(0, 1) : itemsOf(specs, spec));
    const oldJobs = _.filter(forced, { kind: "job" }).map((spec) => `job ${this.storedAs(spec)?.outputs.name}`);
    return [...[...forced, ...unseen].flatMap(own), ...oldJobs];
  }

  private storedAs({ name, options }: Spec) {
    const names = [name, ...(options?.aliases ?? [])];
    return this.stack.state.find((stored) => names.includes(stored.name) && !stored.isCondemned);
  }

  private async deploy(specs: readonly Spec[], arrivals: readonly Arrival[], flags: Options, trouble?: Trouble) {
    const { stack, workspace } = this;
    const doubledBefore = this.doubled();
    const ownersBefore = new Map(stack.state.map(({ id, name }) => [id, name]));
    const program = programOf(specs, arrivals, workspace.userIds);
    const result = await inTrouble(this.service, stack, trouble, () => stack.trying.up(program, flags));
    this.results.push(result);
    this.tell(specs, arrivals, { ...flags, trouble }, result);

    const isSuccess = result.errors.length === 0;
    const isUnsure = result.errors.some((error) => error === KILLED || error.includes("could not be confirmed"));
    this.needsRefresh = isUnsure || (this.needsRefresh && !(flags.refresh && !flags.target && isSuccess));
    // What the old resource declared in an object that another adopts counts as someone else's.
    const isHandedOver = stack.state.some(
      ({ id, name }) => result.changes[name] === "create" && (ownersBefore.get(id) ?? name) !== name,
    );
    this.isUntroubled &&=
      isSuccess && !isHandedOver && !flags.target && !result.warnings.some((text) => / for now|stays with/.test(text));
    if (isSuccess) this.demand(LAWS.oneManager, _.difference(this.doubled(), flags.target ? doubledBefore : []), []);
    if (isSuccess && !flags.target && !this.needsRefresh) {
      this.demand(LAWS.exists, _.difference(declaredBy(specs), workspace.items()), []);
      // A directory that was made as the parent of a notebook stays.
      const left = _.difference(workspace.items(), declaredBy(specs), ["path /north", "path /south"]);
      if (this.isUntroubled) this.demand(LAWS.removed, left, []);
    }
    return result;
  }

  private doubled(): string[] {
    const objects = this.specs.flatMap((spec) => (kindOf(spec).isObject ? (this.storedAs(spec) ?? []) : []));
    const counts = _.countBy(_.reject(objects, "isPendingReplacement"), ({ type, id }) => `${type} ${id}`);
    return Object.keys(_.pickBy(counts, (count) => count > 1));
  }

  private newName(): string {
    return `r${++this.names}`;
  }

  private tell(specs: readonly Spec[], arrivals: readonly Arrival[], flags: object, result: Result): void {
    const shown = (value: object) => JSON.stringify(_.pickBy(value));
    const lines = [
      ...specs.map(
        ({ kind, name, values, options, ...rest }) => `${kind} ${name} [${values}] ${shown({ ...rest, ...options })}`,
      ),
      `=> ${shown(result.changes)}`,
      ...result.writes.slice(0, 20),
      ...result.warnings,
      ...result.errors,
    ];
    this.story.push([`up ${shown(flags)} (${arrivals.join(", ")})`, ...lines].join("\n    "));
  }

  private demand(law: string, found: unknown, wanted: unknown): void {
    if (!_.isEqual(found, wanted)) throw new Violation(law, [...this.story, `Found: ${JSON.stringify(found)}`]);
  }
}
