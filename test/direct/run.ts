import type * as pulumi from "@pulumi/pulumi";
import _ from "lodash";
import PQueue from "p-queue";
import type { Runtime } from "../../src/api/runtime.js";
import { type JsonObject, UNKNOWN } from "../../src/diff/index.js";
import { Deployment, type Message } from "../../src/providers/lifecycle/deployment.js";
import { resourceTypeOf } from "../../src/providers/registry.js";
import { Program } from "../../src/resources/core/program.js";
import type { Steps } from "../engine/events.js";
import { ignoring, registered, type ResourceOptions } from "./registration.js";
import { markedLike, unwrapped } from "./secrets.js";
import { asSent, shownToProgram, type Stored } from "./state.js";

export type Declared = { readonly id: string } & Record<string, unknown>;

/** Registers a resource, and gives its id and outputs. Arguments are ids, never resources. */
export type Declare = (type: string, name: string, args?: object, options?: ResourceOptions) => Promise<Declared>;

/** The flags of `pulumi up`, with resources by name. */
export interface Flags {
  readonly replace?: string | readonly string[];
  readonly target?: string | readonly string[];
  readonly continueOnError?: boolean;
}

/** A resource of the program, and what the engine has decided to do about it. */
interface Planned {
  readonly type: string;
  readonly name: string;
  readonly old?: Stored;
  readonly inputs: JsonObject;
  readonly step: "create" | "update" | "replace" | "same";
  /** What is deleted before the new object is made, in that order. */
  readonly deletedFirst?: readonly Stored[];
  readonly options: Pick<Stored, "isRetained" | "isProtected" | "trigger"> & Links;
}

type Links = Pick<Stored, "dependencies" | "inputSources">;

/** One provider process, called in the engine's order. It keeps `state` up to date as it goes. */
export class Run {
  readonly steps: Steps = {};
  readonly messages: Message[] = [];
  /** The failures that `continueOnError` went past. */
  readonly errors: string[] = [];
  private readonly deployment: Deployment;
  private readonly program: Program;
  private readonly declared = new Set<Stored>();
  private readonly underWay: Promise<unknown>[] = [];
  private readonly names = new WeakMap<Promise<unknown>, string>();
  private readonly failed = new Set<string>();
  private readonly reached = new Set<Stored>();
  /** Those that are deleted first, as a resource that gives them an argument is. */
  private readonly takenAlong = new Set<Stored>();
  /** The engine checks and diffs one resource at a time. */
  private readonly planning = new PQueue({ concurrency: 1 });

  constructor(
    private readonly state: Stored[],
    runtime: Runtime,
    private readonly flags: Flags & { readonly isPreview?: boolean },
  ) {
    this.deployment = new Deployment(runtime, async (message) => void this.messages.push(message));
    // The program sees the state as it was before a refresh in the same run.
    this.program = new Program(Promise.resolve(shownToProgram(state)));
  }

  readonly declare: Declare = (type, name, args = {}, options = {}) => {
    const id = Promise.resolve()
      .then(async () => (await declared).id)
      .then((given) => (given === UNKNOWN ? undefined : given));
    id.catch(_.noop);
    const declared: Promise<Declared> = this.register(type, name, args, options, id);
    this.names.set(declared, name);
    this.underWay.push(declared);
    declared.catch(_.noop);
    return declared;
  };

  /** After a failure the engine still sees through the steps that it has begun. */
  async settle(): Promise<void> {
    while (this.underWay.length > 0) await Promise.allSettled(this.underWay.splice(0));
  }

  async refresh(): Promise<void> {
    const reads = this.state
      .filter(({ name, isPendingReplacement }) => this.isTargeted(name) && !isPendingReplacement)
      .map(async (stored) => {
        const provider = this.provider(stored.type);
        const { id, props } = await provider.read(stored.id, asSent(stored.outputs));
        if (id === undefined) {
          _.pull(this.state, stored);
          this.steps[stored.name] = "delete";
          return;
        }
        this.store(stored, props);
        const { changes } = await provider.diff(id, asSent(stored.outputs), asSent(stored.inputs));
        this.steps[stored.name] = changes ? "update" : "same";
      });
    this.underWay.push(...reads);
    await Promise.all(reads);
  }

  /** Deletes what was not declared, last made first. Neighbours of one type go at once. */
  async sweep(): Promise<void> {
    const doomed = this.state.filter((stored) => !this.declared.has(stored) && this.isTargeted(stored.name)).reverse();
    while (doomed.length > 0) {
      const batch = doomed.splice(0, _.takeWhile(doomed, { type: doomed[0]?.type }).length);
      const deletes = batch.map(async (stored) => {
        if (this.isNeededByFailure(stored.name)) return;
        if (!stored.isCondemned) this.steps[stored.name] = "delete";
        await this.goingOn(stored.name, async () => {
          if (stored.isProtected && !stored.isCondemned) throw new Error(`"${stored.name}" is protected.`);
          await this.remove(stored);
          _.pull(this.state, stored);
        });
      });
      this.underWay.push(...deletes);
      await Promise.all(deletes);
    }
  }

  private async register(
    type: string,
    name: string,
    args: object,
    given: ResourceOptions,
    id: Promise<string | undefined>,
  ): Promise<Declared> {
    const { dependsOn = [], reachedAfter, aliases = [] } = given;
    const [{ goal, options }] = await Promise.all([
      registered(this.program, type, name, args, given, id),
      reachedAfter,
      ...dependsOn,
    ]);
    const dependencies = _.compact(dependsOn.map((each) => this.names.get(each)));
    const names = [name, ...aliases];
    const old = this.state.find((stored) => stored.type === type && names.includes(stored.name) && !stored.isCondemned);
    const unchanged = () => (old ? outputsOf(this.keep(old)) : unknownOutputs(type, UNKNOWN, goal));
    if (!this.isTargeted(name)) return unchanged();
    const missing = dependencies.find((each) => !this.failed.has(each) && !_.some(this.state, { name: each }));
    if (missing) throw new Error(`"${name}" depends on "${missing}", which is not targeted.`);

    const links = { dependencies, inputSources: _.mapValues(given.inputsFrom, (each) => this.names.get(each)) };
    const planned = await this.planning.add(() => this.plan(type, name, old, goal, options, links));
    const isSkipped = dependencies.some((each) => this.failed.has(each));
    const outputs = isSkipped ? undefined : await this.goingOn(name, () => this.carryOut(planned));
    if (outputs) return outputs;
    this.failed.add(name);
    if (old && !old.isCondemned) this.declared.add(old);
    return unknownOutputs(type, UNKNOWN, {});
  }

  private async plan(
    type: string,
    name: string,
    old: Stored | undefined,
    goal: JsonObject,
    given: pulumi.CustomResourceOptions,
    links: Links,
  ): Promise<Planned> {
    const { retainOnDelete: isRetained, protect: isProtected, replacementTrigger: trigger } = given;
    const base = { type, name, old, options: { isRetained, isProtected, trigger, ...links } };
    if (!old) return { ...base, step: "create", inputs: await this.check(type, {}, goal) };
    this.reached.add(old);
    if (this.takenAlong.has(old) && old.isPendingReplacement)
      return { ...base, step: "replace", inputs: await this.check(type, {}, goal) };

    const isForced = [this.flags.replace].flat().includes(name);
    const isTriggered = trigger !== undefined && old.trigger !== undefined && trigger !== old.trigger;
    const inputs = await (isForced
      ? this.check(type, {}, goal)
      : this.check(type, old.inputs, ignoring(given.ignoreChanges, old.inputs, goal)));
    const diff =
      isForced || isTriggered ? {} : await this.provider(type).diff(old.id, asSent(old.outputs), asSent(inputs));
    if (!isForced && !isTriggered && !diff.replaces?.length && !old.isPendingReplacement)
      return { ...base, step: diff.changes || old.isPartial ? "update" : "same", inputs };

    if (isProtected && old.isProtected) throw new Error(`"${name}" is protected, and cannot be replaced.`);
    const deletesFirst = given.deleteBeforeReplace ?? diff.deleteBeforeReplace;
    const checked = isForced ? inputs : await this.check(type, {}, goal);
    const deletedFirst = deletesFirst ? [...(await this.dependentsToReplace(old)), old] : [];
    return { ...base, step: "replace", deletedFirst, inputs: checked };
  }

  /**
   * Before the engine deletes a resource first, it has each dependent diffed, with no `check`, as if the arguments that came
   * from that resource were unknown. Those that answer "replace" are deleted before it, whether targeted or not.
   */
  private async dependentsToReplace(root: Stored): Promise<Stored[]> {
    const going = [root];
    for (const stored of this.state.filter((each) => !this.reached.has(each))) {
      const lost = _.pickBy(stored.inputSources, (name) => going.some((each) => each.name === name));
      if (_.isEmpty(lost) || stored.isPendingReplacement || this.takenAlong.has(stored)) continue;
      const inputs = { ...stored.inputs, ..._.mapValues(lost, () => UNKNOWN) };
      const { replaces } = await this.provider(stored.type).diff(stored.id, asSent(stored.outputs), asSent(inputs));
      if (!replaces?.length) continue;
      if (stored.isProtected) throw new Error(`"${stored.name}" is protected, and cannot be replaced.`);
      going.push(stored);
      this.takenAlong.add(stored);
    }
    return going.slice(1).reverse();
  }

  private async carryOut(planned: Planned): Promise<Declared> {
    const { type, name, old, inputs, step, options } = planned;
    this.steps[name] = step;
    if (!old || step === "replace") {
      for (const stored of planned.deletedFirst ?? []) {
        await this.remove(stored);
        if (stored.isCondemned) _.pull(this.state, stored);
        else stored.isPendingReplacement = true;
      }
      return this.create(planned);
    }

    const { dependencies = [] } = old;
    Object.assign(this.keep(old), { name, ...options });
    if (this.flags.isPreview) return step === "update" ? unknownOutputs(type, old.id, inputs) : outputsOf(old);
    if (step === "same") return outputsOf(Object.assign(old, { inputs }));
    try {
      const { outs } = await this.provider(type).update(old.id, asSent(old.outputs), asSent(inputs));
      return outputsOf(this.store(Object.assign(old, { inputs, isPartial: false }), outs));
    } catch (error) {
      const { properties } = error as { properties?: JsonObject };
      // The engine spares what a failed resource depended on before.
      old.dependencies = _.union(old.dependencies, dependencies);
      if (properties) Object.assign(old, { isPartial: true, outputs: markedLike(inputs, properties) });
      throw error;
    }
  }

  private async check(type: string, olds: JsonObject, news: JsonObject): Promise<JsonObject> {
    const { inputs, failures = [] } = await this.provider(type).check(asSent(olds), asSent(news));
    if (failures.length > 0) throw new Error(failures.map(({ reason }) => reason).join("\n"));
    return markedLike(news, { ...inputs, __provider: news.__provider }) as JsonObject;
  }

  private async create({ type, name, old, inputs, options }: Planned): Promise<Declared> {
    const made = (id: string, outputs: JsonObject | undefined, isPartial: boolean): Stored => {
      if (old?.isPendingReplacement) _.pull(this.state, old);
      else if (old) old.isCondemned = true;
      return this.keep(this.store({ type, name, id, inputs, outputs: {}, isPartial, ...options }, outputs));
    };
    if (this.flags.isPreview) return unknownOutputs(type, made(UNKNOWN, {}, false).id, inputs);
    try {
      const { id, outs } = await this.provider(type).create(asSent(inputs));
      return outputsOf(made(id, outs, false));
    } catch (error) {
      const { id, properties } = error as { id?: string; properties?: JsonObject };
      if (id !== undefined) made(id, properties, true);
      throw error;
    }
  }

  private async remove(stored: Stored): Promise<void> {
    if (!this.flags.isPreview && !stored.isRetained && !stored.isPendingReplacement)
      await this.provider(stored.type).delete(stored.id, asSent(stored.outputs));
  }

  /** Does a step. Under `continueOnError` its failure is noted, and gives `undefined`. */
  private async goingOn<T>(name: string, step: () => Promise<T>): Promise<T | undefined> {
    try {
      return await step();
    } catch (error) {
      if (!this.flags.continueOnError || "matcherResult" in (error as Error)) throw error;
      this.errors.push((error as Error).message);
      this.failed.add(name);
      return undefined;
    }
  }

  /** The engine deletes nothing that a resource whose step failed depends on. */
  private isNeededByFailure(name: string): boolean {
    return this.state.some(
      (other) =>
        other.dependencies?.includes(name) && (this.failed.has(other.name) || this.isNeededByFailure(other.name)),
    );
  }

  private isTargeted(name: string): boolean {
    return this.flags.target === undefined || [this.flags.target].flat().includes(name);
  }

  private keep(stored: Stored): Stored {
    _.pull(this.state, stored).push(stored);
    this.declared.add(stored);
    return stored;
  }

  private store(stored: Stored, outputs: JsonObject | undefined): Stored {
    // The host cannot send `undefined`.
    expect(outputs).toStrictEqual(JSON.parse(JSON.stringify(outputs)));
    return Object.assign(stored, { outputs: markedLike(stored.inputs, outputs) });
  }

  private provider(type: string) {
    return resourceTypeOf(type).providerFor(this.deployment);
  }
}

function outputsOf({ id, outputs }: Stored): Declared {
  return { ...unwrapped(outputs), id };
}

function unknownOutputs(type: string, id: string, inputs: JsonObject): Declared {
  const unknown = (resourceTypeOf(type).definition.outputs ?? []).map((output) => [output, UNKNOWN]);
  return { ...Object.fromEntries(unknown), ...unwrapped(inputs), id };
}
