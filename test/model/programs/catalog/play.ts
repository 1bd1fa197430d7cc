import _ from "lodash";
import type { Emulator } from "../../../../src/emulator/index.js";
import { DirectStack, type Options, type Result } from "../../../direct/index.js";
import type { Stored } from "../../../direct/state.js";
import { Violation } from "../../play.js";
import type { Arrival } from "../program.js";
import { inTrouble, KILLED, type Trouble } from "../trouble.js";
import { ADVICE, type User } from "./advice.js";
import { type Args, blueprintOf, CATALOG_THEMES } from "./blueprints.js";
import { added, edited, pick, without } from "./edits.js";
import { breaches, LAWS } from "./laws.js";
import { type Deletion, Metastore, ownNameOf } from "./metastore.js";
import { argsOf, fullNameOf, goesBy, pairsOf, parentOf, programOf, type Spec } from "./program.js";
import type { Deploy, Sequence } from "./sequence.js";

const IN_TURN: Arrival[] = ["reached later"];
/** Each resource may need a few pieces of advice. */
const MOST_TRIES = 30;

interface Circumstances {
  readonly arrivals?: readonly Arrival[];
  readonly flags?: Options & { readonly target?: readonly string[] };
  readonly trouble?: Trouble;
}

/** Plays a sequence in a metastore, and throws a `Violation` at the first law that does not hold. */
export async function play(service: Emulator, sequence: Sequence): Promise<Result[]> {
  service.reset();
  for (const name of sequence.switches) service.switches[name] = true;
  const model = new Model(service, sequence);
  await model.start();
  for (const deploy of sequence.deploys) await model.act(deploy);
  await model.converge();
  return model.results;
}

class Model {
  readonly results: Result[] = [];
  private readonly story: string[] = [];
  private readonly stack: DirectStack;
  private readonly metastore: Metastore;
  /** Each resource as it was last declared, by every Pulumi name that there has been. */
  private readonly lastDeclared = new Map<string, Spec>();
  private readonly halfForced = new Set<string>();
  private specs: readonly Spec[] = [];
  private names = 0;
  /** A kill, or someone else, may have left state behind the service. */
  private needsRefresh = false;
  /** Nothing has happened yet that may rightly leave a grant to nobody. */
  private isTidy = true;
  private hasStray = false;
  private renamedUnseen: string | undefined;

  constructor(
    private readonly service: Emulator,
    private readonly sequence: Sequence,
  ) {
    this.stack = new DirectStack(service, sequence.theme === "metastores" ? { env: service.accountEnv } : {});
    this.metastore = new Metastore(service, sequence.theme);
  }

  async start(): Promise<void> {
    const { start, theme } = this.sequence;
    CATALOG_THEMES[theme].forEach((kind, index) => {
      const [choice = 0, style = 0] = start.slice(2 * index);
      this.specs = added(this.specs, kind, { choice, style, name: this.newName(), theme });
    });
    this.demand(LAWS.wayOut, (await this.deploy(this.specs)).errors);
  }

  async act(deploy: Deploy): Promise<void> {
    const [error] = this.results.at(-1)?.errors ?? [];
    if (deploy.heedsError && error !== undefined) await this.followAdviceOf(error);
    this.metastore.fill(deploy.fills);
    if (deploy.interference) {
      this.renamedUnseen = this.metastore.interfere(deploy.interference)?.id;
      this.needsRefresh ||= !["squat", "pounce"].includes(deploy.interference.verb);
      this.story.push(`others ${deploy.interference.verb}: ${this.liveNames()}`);
    }
    for (const edit of deploy.edits) this.specs = edited(this.specs, edit, this.newName(), this.sequence.theme);

    const { specs } = this;
    const removed = this.stack.state.filter(({ name }) => !specs.some((spec) => goesBy(spec, name)));
    const flags = {
      ..._.pick(deploy, "refresh", "continueOnError"),
      replace: deploy.replace === undefined ? undefined : pick(specs, deploy.replace)?.name,
      target: deploy.target?.map((choice) => pick([...specs, ...removed], choice)?.name ?? ""),
    };
    const ordered = _.sortBy(specs, (spec) => deploy.order[specs.indexOf(spec)]);
    await this.deploy(ordered, { ...deploy, flags });
  }

  /** Passes every parent as a resource, as the errors about order ask, and follows the advice of all others. */
  async converge(): Promise<void> {
    this.specs = this.specs.map((spec) => ({ ...spec, link: "resource" }));
    const whole = () => this.deploy(this.specs, { flags: { refresh: this.needsRefresh } });

    let { errors } = await whole();
    for (let tries = 0; errors[0] !== undefined && tries < MOST_TRIES; tries++) {
      const [error] = errors;
      if (!(await this.followAdviceOf(error))) break;
      ({ errors } = await whole());
    }
    this.demand(LAWS.wayOut, errors);
    const again = await whole();
    this.demand(LAWS.quiet, [...again.writes, ...again.errors]);
  }

  private async followAdviceOf(error: string): Promise<boolean> {
    const user = this.userOf(/^\w+ "(\w+)"/.exec(error)?.[1] ?? "");
    for (const [words, follow] of ADVICE) if (words.test(error) && (await follow(user, error)) !== false) return true;
    return false;
  }

  private userOf(named: string): User {
    // An error may use the name that the resource had before it took an alias.
    const name = [...this.lastDeclared.values()].findLast((each) => goesBy(each, named))?.name ?? named;
    const spec = () => this.specs.find((each) => goesBy(each, name));
    return {
      edit: (change) => {
        const found = spec();
        if (found) this.specs = change(this.specs, found, this.newName());
      },
      redeploy: (args) => this.redeploy(spec(), name, args),
      leaveOut: () => {
        const id = this.storedAs(spec())?.id;
        const managers = this.specs.filter((each) => this.storedAs(each)?.id === id);
        const programs = managers.map((each) => without(this.specs, each));
        this.specs = _.maxBy(programs, "length") ?? this.specs;
      },
      removeChild: (child) => {
        const found = this.specs.find((each) => goesBy(each, child));
        if (found) this.specs = without(this.specs, found);
      },
      refresh: () => void (this.needsRefresh = true),
      renameByHand: () => {
        const found = spec();
        const stored = found && this.storedAs(found);
        if (!stored || _.some(this.metastore.objects(), { fullName: found.objectName })) return false;
        this.metastore.find(stored)?.handle.edit({ new_name: found.objectName });
        this.needsRefresh = true;
        return true;
      },
      forgetLeftOvers: () => {
        const leftOvers = _.remove(
          this.stack.state,
          (stored) => stored.isCondemned && [named, name].includes(stored.name),
        );
        // A removed resource counts as left behind if another adopted its object, and has since replaced that.
        const isStuck = (stored: Stored) => stored.name === name && !spec() && stored.inputs.forceDestroy === true;
        return leftOvers.length > 0 || _.remove(this.stack.state, isStuck).length > 0;
      },
    };
  }

  private async redeploy(declared: Spec | undefined, name: string, args: Args): Promise<void> {
    const spec = declared ?? this.lastDeclared.get(name);
    const stored = spec && this.storedAs(spec);
    const live = stored && this.metastore.find(stored);
    if (!live) return;
    const links = _.pick(live.handle.fields, "catalog_name", "schema_name", "credential_name", "connection_name");
    const deployed = _.omitBy(stored.inputs, (_value, field) => /^__|^fullName$|^workspace$|^account$/.test(field));
    const alone: Spec = {
      ...spec,
      parent: undefined,
      isLiteral: true,
      args: {
        ...deployed,
        ..._.mapKeys(links, (_name, field) => _.camelCase(field)),
        name: ownNameOf(live.fullName),
        ...args,
      },
      options: _.pick(spec.options, "aliases"),
    };
    await this.deploy([alone], { flags: { target: [spec.name] } });
  }

  private async deploy(specs: readonly Spec[], { arrivals = IN_TURN, flags = {}, trouble }: Circumstances = {}) {
    const { stack, metastore } = this;
    for (const spec of specs) this.lastDeclared.set(spec.name, spec);
    const [before, objectsBefore] = [stack.state.map((stored) => ({ ...stored })), metastore.objects()];
    const doubledBefore = this.doubled();
    let deletions = (): Deletion[] => [];
    const result = await inTrouble(this.service, stack, trouble, () => {
      deletions = metastore.watch();
      return stack.trying.up(programOf(specs, arrivals), flags);
    });
    this.results.push(result);
    this.tell(specs, arrivals, { ...flags, trouble }, result);

    const evidence = {
      specs,
      target: flags.target,
      before,
      after: stack.state,
      objectsBefore,
      objectsAfter: metastore.objects(),
      deletions: deletions(),
      halfForced: this.halfForced,
      // A metastore goes by its id alone, so the rule about names is not for it.
      renamedUnseen: flags.refresh || this.sequence.theme === "metastores" ? undefined : this.renamedUnseen,
    };
    for (const [law, found] of breaches(evidence)) this.demand(law, found);
    this.noteHalfForced(specs, result);
    this.hasStray ||= specs.some((spec) => this.isStray(specs, spec, result));
    this.renamedUnseen = undefined;

    const isClean = result.errors.length === 0 && !flags.target;
    this.needsRefresh = result.errors.includes(KILLED) || (this.needsRefresh && !(flags.refresh && isClean));
    // One of two managers may have renamed their object before the program made the other, and the error asks for a refresh.
    this.needsRefresh ||= result.writes.length > 0 && result.errors.some((error) => error.includes(" both manage "));
    // A resource that --target leaves out cannot tell an adopter of a name that its state does not know.
    if (flags.target && this.needsRefresh) doubledBefore.push(...this.doubled());
    if (result.errors.length === 0)
      this.demand(LAWS.oneManager, _.difference(this.doubled(), flags.target ? doubledBefore : []));
    this.isTidy &&= !result.errors.includes(KILLED) && !_.some(specs, "options.retainOnDelete");
    this.isTidy &&= !result.warnings.some((warning) => warning.endsWith("Revoke them by hand."));
    if (isClean && !this.needsRefresh && !this.hasStray) {
      this.demand(LAWS.exists, this.missing(specs));
      if (this.isTidy) this.demand(LAWS.removed, _.difference(metastore.pairs(), pairsOf(specs)));
    }
    return result;
  }

  /**
   * It lacks the `dependsOn` that a parent given as text needs. So it was just made in whatever had its parent's name, or
   * was passed over while a new parent took that name from the old one.
   */
  private isStray(specs: readonly Spec[], spec: Spec, { steps }: Result): boolean {
    const parent = parentOf(specs, spec);
    const stored = this.storedAs(spec);
    if (parent && stored && spec.link === "text" && steps[parent.name] === "create") {
      const live = this.metastore.find(stored);
      if (live && live.fullName !== fullNameOf(specs, spec)) return true;
    }
    // Grants move to another object in an update.
    const placing = ["create", "replace", ...(blueprintOf(spec).objects ? [] : ["update"])];
    if (!parent || spec.link !== "text" || !placing.includes(steps[spec.name] ?? "")) return false;
    const holder = this.storedAs(parent);
    const isElsewhere = holder && this.metastore.find(holder)?.fullName !== fullNameOf(specs, parent);
    return isElsewhere === true && this.storedAs(spec) !== undefined;
  }

  private noteHalfForced(specs: readonly Spec[], { steps }: Result): void {
    for (const { id, name, isPartial, isCondemned } of this.stack.state) {
      const isForced = _.find(specs, { name })?.args.forceDestroy === true;
      if (!isPartial) this.halfForced.delete(id);
      else if (isForced && !isCondemned && steps[name] === "update") this.halfForced.add(id);
    }
  }

  /** The declared names at which there is no object, or another than the one in state, and the grants that do not hold. */
  private missing(specs: readonly Spec[]): string[] {
    const objects = specs.flatMap((spec) => {
      const [stored, fullName] = [this.storedAs(spec), fullNameOf(specs, spec)];
      const isThere = stored && this.metastore.find(stored)?.fullName === fullName;
      return isThere || !blueprintOf(spec).objects ? [] : fullName;
    });
    return [...objects, ..._.difference(pairsOf(specs), this.metastore.pairs())];
  }

  private doubled(): string[] {
    const managers = this.stack.state.filter((stored) => !stored.isCondemned && !stored.isPendingReplacement);
    const owners = this.specs.filter((spec) => blueprintOf(spec).objects);
    const declared = managers.filter(({ name }) => owners.some((spec) => goesBy(spec, name)));
    const counts = _.countBy(declared, ({ type, id }) => `${type} ${id}`);
    return Object.keys(_.pickBy(counts, (count) => count > 1));
  }

  private storedAs(spec: Spec | undefined): Stored | undefined {
    return this.stack.state.find(({ name, isCondemned }) => spec && goesBy(spec, name) && !isCondemned);
  }

  private newName(): string {
    return `r${++this.names}`;
  }

  private liveNames(): string {
    const managerOf = (type: string, ids: readonly string[]) =>
      this.stack.state.find((stored) => stored.type === type && ids.includes(stored.id))?.name ?? "others";
    return this.metastore
      .custom()
      .map(({ blueprint, fullName, ids }) => `${fullName} (${managerOf(blueprint.type, ids)})`)
      .join(", ");
  }

  private tell(specs: readonly Spec[], arrivals: readonly Arrival[], flags: object, result: Result): void {
    const shown = (value: object) => JSON.stringify(_.pickBy(value, (part) => part && part !== "first"));
    const line = (spec: Spec) =>
      `${spec.kind} ${spec.name}${spec.parent ? ` (${spec.parent} by ${spec.link})` : ""} ` +
      shown({ ...argsOf(specs, spec), ...spec.options });
    const lines = [...specs.map(line), `=> ${shown(result.changes)}`, ...result.writes, ...result.warnings];
    this.story.push([`up ${shown(flags)} (${arrivals.join(", ")})`, ...lines, ...result.errors].join("\n    "));
  }

  private demand(law: string, found: readonly string[]): void {
    if (found.length === 0) return;
    throw new Violation(law, [...this.story, `Live: ${this.liveNames()}`, `Found: ${JSON.stringify(found)}`]);
  }
}
