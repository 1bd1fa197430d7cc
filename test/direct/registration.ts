import * as pulumi from "@pulumi/pulumi";
import _ from "lodash";
import type { JsonObject } from "../../src/diff/index.js";
import { resourceTypeOf } from "../../src/providers/registry.js";
import type { Program } from "../../src/resources/core/program.js";
import { registrationOf } from "../../src/resources/core/registration.js";
import { settled } from "../../src/sdk-internals/outputs.js";
import { pauseStackTraces } from "../../src/sdk-internals/stack-traces.js";
import { isSecret, secret } from "./secrets.js";
import { urnOf } from "./state.js";

export interface ResourceOptions extends Pick<
  pulumi.CustomResourceOptions,
  "customTimeouts" | "import" | "retainOnDelete" | "protect" | "deleteBeforeReplace"
> {
  readonly ignoreChanges?: readonly string[];
  readonly replaceOnChanges?: readonly string[];
  readonly replacementTrigger?: unknown;
  /** Names that the resource had before. */
  readonly aliases?: readonly string[];
  /** What `declare` gave for other resources. Awaiting one orders the two as well, but the engine learns of no dependency. */
  readonly dependsOn?: readonly Promise<unknown>[];
  /** The arguments that are made of the outputs of one of those. The engine asks about them before it deletes that one first. */
  readonly inputsFrom?: Readonly<Record<string, Promise<unknown>>>;
  /** The program makes the resource at once, and the engine reaches it only after this. */
  readonly reachedAfter?: Promise<unknown>;
}

/** What the engine is sent for a resource, from the code that the class runs. Arguments may hold promises. */
export async function registered(
  program: Program,
  type: string,
  name: string,
  args: object,
  given: ResourceOptions,
  id: Promise<string | undefined>,
) {
  const { aliases = [], dependsOn: _dependsOn, inputsFrom: _inputsFrom, ...opts } = given;
  const resumeStackTraces = pauseStackTraces();
  const { inputs, options, lateOptions } = (() => {
    try {
      const urns = Promise.resolve([name, ...aliases].map((each) => urnOf(type, each)));
      const request = { definition: resourceTypeOf(type).definition, name, urns, id, args: withOutputs(args), opts };
      return registrationOf(request as never, program);
    } finally {
      resumeStackTraces();
    }
  })();
  const goal = (await serialised(inputs)) as JsonObject;
  return { goal, options: { ...lateOptions, ..._.omitBy(options, _.isUndefined) } as pulumi.CustomResourceOptions };
}

/** The new inputs with the old values at the paths that the engine ignores. */
export function ignoring(paths: readonly string[] = [], olds: JsonObject, goal: JsonObject): JsonObject {
  const exact = paths.filter((text) => !text.includes("*"));
  const inputs = exact.length > 0 ? _.cloneDeep(goal) : goal;
  for (const path of exact) {
    if (_.has(olds, path)) _.set(inputs, path, _.get(olds, path));
    else _.unset(inputs, path);
  }
  return inputs;
}

function withOutputs<T>(value: T): T {
  return _.cloneDeepWith(value, (part) => {
    if (isSecret(part)) return pulumi.secret(withOutputs(part.value));
    return part instanceof Promise ? part : undefined;
  });
}

async function serialised(input: unknown): Promise<unknown> {
  if (pulumi.Output.isInstance(input)) {
    const value = await serialised(await settled(input));
    return value !== undefined && (await pulumi.isSecret(input)) ? secret(value) : value;
  }
  if (input instanceof Promise) return serialised(await input);
  if (!_.isObject(input)) return input;
  const entries: [string, unknown][] = [];
  for (const [key, part] of Object.entries(input))
    entries.push([key, _.isObject(part) ? await serialised(part) : part]);
  return Array.isArray(input)
    ? entries.map(([, part]) => part)
    : Object.fromEntries(entries.filter(([, part]) => part !== undefined));
}
