import _ from "lodash";
import type { Runtime } from "../../src/api/runtime.js";
import { type JsonObject, parsePath, UNKNOWN } from "../../src/diff/index.js";
import { Deployment, type Message } from "../../src/providers/lifecycle/deployment.js";
import { resourceTypeOf } from "../../src/providers/registry.js";
import { fieldsOf, loaderOf, NOTES } from "../../src/resources/core/index.js";
import type { Steps } from "../engine/events.js";
import { markedAt, markedLike, secret, secretPaths, unwrapped } from "./secrets.js";

export interface ResourceOptions {
  readonly ignoreChanges?: readonly string[];
  readonly replaceOnChanges?: readonly string[];
  readonly customTimeouts?: { create?: string; update?: string; delete?: string };
  readonly import?: string;
  readonly retainOnDelete?: boolean;
  /** Names that the resource had before. */
  readonly aliases?: readonly string[];
}

export type Declared = { readonly id: string } & Record<string, unknown>;

/** Registers a resource, and gives its id and outputs. Arguments are ids, never resources. */
export type Declare = (type: string, name: string, args?: object, options?: ResourceOptions) => Promise<Declared>;

export interface Stored {
  readonly type: string;
  name: string;
  id: string;
  inputs: JsonObject;
  outputs: JsonObject;
  /** A failure left partial state, so the next deploy calls `update` whatever `diff` says. */
  isPartial?: boolean;
  /** Replaced, and still to be deleted. */
  isCondemned?: boolean;
  isRetained?: boolean;
}

const asSent = <T>(value: T): T => JSON.parse(JSON.stringify(unwrapped(value)));

/** One provider process, called in the engine's order. It keeps `state` up to date as it goes. */
export class Run {
  readonly steps: Steps = {};
  readonly messages: Message[] = [];
  private readonly deployment: Deployment;
  private readonly declared = new Set<Stored>();
  private readonly underWay: Promise<unknown>[] = [];

  constructor(
    private readonly state: Stored[],
    runtime: Runtime,
    private readonly options: { readonly isPreview?: boolean; readonly replace?: string | readonly string[] },
  ) {
    this.deployment = new Deployment(runtime, async (message) => void this.messages.push(message));
  }

  readonly declare: Declare = (type, name, args = {}, options = {}) => {
    const registered = this.register(type, name, args, options);
    this.underWay.push(registered);
    return registered;
  };

  /** After a failure the engine still sees through the steps that it has begun. */
  async settle(): Promise<void> {
    while (this.underWay.length > 0) await Promise.allSettled(this.underWay.splice(0));
  }

  async refresh(): Promise<void> {
    const reads = [...this.state].map(async (stored) => {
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
    const doomed = this.state.filter((stored) => !this.declared.has(stored)).reverse();
    while (doomed.length > 0) {
      const batch = doomed.splice(0, _.takeWhile(doomed, { type: doomed[0]?.type }).length);
      const deletes = batch.map(async (stored) => {
        if (!stored.isCondemned) this.steps[stored.name] = "delete";
        await this.remove(stored);
      });
      this.underWay.push(...deletes);
      await Promise.all(deletes);
    }
  }

  private async register(type: string, name: string, args: object, options: ResourceOptions): Promise<Declared> {
    const names = [name, ...(options.aliases ?? [])];
    const old = this.state.find((stored) => stored.type === type && names.includes(stored.name) && !stored.isCondemned);
    const news = inputsOf(type, name, args, options, old);
    const isForced = [this.options.replace].flat().includes(name);
    const inputs = await this.check(type, old && !isForced ? old.inputs : {}, news);
    if (!old) return this.create(type, name, inputs, options, "create");

    const diff = isForced ? {} : await this.provider(type).diff(old.id, asSent(old.outputs), asSent(inputs));
    if (isForced || diff.replaces?.length) {
      const fresh = isForced ? inputs : await this.check(type, {}, news);
      const { schema, clashes } = resourceTypeOf(type).definition;
      if (diff.deleteBeforeReplace || (fieldsOf(schema)?.ifExists && !clashes)) await this.remove(old);
      return this.create(type, name, fresh, options, "replace", old);
    }

    const isUpdate = diff.changes || old.isPartial;
    this.steps[name] = isUpdate ? "update" : "same";
    Object.assign(old, { name, isRetained: options.retainOnDelete });
    this.keep(old);
    if (this.options.isPreview) return isUpdate ? unknownOutputs(type, old.id, inputs) : outputsOf(old);
    if (!isUpdate) return outputsOf(Object.assign(old, { inputs }));
    try {
      const { outs } = await this.provider(type).update(old.id, asSent(old.outputs), asSent(inputs));
      return outputsOf(this.store(Object.assign(old, { inputs, isPartial: false }), outs));
    } catch (error) {
      const { properties } = error as { properties?: JsonObject };
      if (properties) Object.assign(old, { isPartial: true, outputs: markedLike(inputs, properties) });
      throw error;
    }
  }

  private async check(type: string, olds: JsonObject, news: JsonObject): Promise<JsonObject> {
    const { inputs, failures = [] } = await this.provider(type).check(asSent(olds), asSent(news));
    if (failures.length > 0) throw new Error(failures.map(({ reason }) => reason).join("\n"));
    return markedLike(news, { ...inputs, __provider: news.__provider }) as JsonObject;
  }

  private async create(
    type: string,
    name: string,
    inputs: JsonObject,
    { retainOnDelete }: ResourceOptions,
    step: "create" | "replace",
    predecessor?: Stored,
  ): Promise<Declared> {
    this.steps[name] = step;
    const made = (id: string, outputs: JsonObject | undefined, isPartial: boolean): Stored => {
      if (predecessor) predecessor.isCondemned = true;
      return this.keep(
        this.store({ type, name, id, inputs, outputs: {}, isPartial, isRetained: retainOnDelete }, outputs),
      );
    };
    if (this.options.isPreview) return unknownOutputs(type, made(UNKNOWN, {}, false).id, inputs);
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
    if (!this.options.isPreview && !stored.isRetained)
      await this.provider(stored.type).delete(stored.id, asSent(stored.outputs));
    _.pull(this.state, stored);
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
    return resourceTypeOf(type).serve(this.deployment);
  }
}

/** What the class and the engine make of a program's arguments. */
function inputsOf(type: string, name: string, args: object, options: ResourceOptions, old?: Stored): JsonObject {
  const { secrets = [], computed } = resourceTypeOf(type).definition;
  const always = ["workspace.auth.token", "account.auth.token", ...secrets];
  const standIns = _.mapValues(computed, (sources) =>
    secretPaths(_.pick(args, sources)).length > 0 ? secret("") : "",
  );
  const inputs = always.map(parsePath).reduce<unknown>(markedAt, _.cloneDeep({ ...args, ...standIns })) as JsonObject;
  const { ignoreChanges = [], replaceOnChanges, customTimeouts } = options;
  const notes = {
    urn: `urn:pulumi:test::direct::pulumi-nodejs:dynamic/plumbline:${type}::${name}`,
    secrets: secretPaths(inputs),
    ignoreChanges,
    replaceOnChanges,
    timeouts: customTimeouts,
    import: options.import,
  };
  for (const path of old ? ignoreChanges.filter((text) => !text.includes("*")) : []) {
    if (_.has(old?.inputs, path)) _.set(inputs, path, _.get(old?.inputs, path));
    else _.unset(inputs, path);
  }
  return { ...inputs, __provider: loaderOf(type), [NOTES]: _.omitBy(notes, _.isEmpty) as JsonObject };
}

function outputsOf({ id, outputs }: Stored): Declared {
  return { ...unwrapped(outputs), id };
}

function unknownOutputs(type: string, id: string, inputs: JsonObject): Declared {
  const unknown = (resourceTypeOf(type).definition.outputs ?? []).map((output) => [output, UNKNOWN]);
  return { ...Object.fromEntries(unknown), ...unwrapped(inputs), id };
}
