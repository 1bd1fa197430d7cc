import * as pulumi from "@pulumi/pulumi";
import { mapValues, omit, once } from "lodash";
import type { z } from "zod";
import type { Runtime } from "../api/runtime";
import { compact, isObject, isWithin, type Json, type JsonObject, parsePath, type Path, type Value } from "../diff";
import { currentRun, isMocked } from "../sdk-internals/monitor";
import { INSTEAD_OF_PROVIDER_CONFIG } from "../resources/connections";
import { type Check, excessIn, faultsIn, type Inputs, refusal, refuseTooDeep } from "../resources/core";

/** A question that a program asks a service while it runs. */
export interface Lookup<Args, Result> {
  /** The function's name. Under `setMocks`, the call's token is `plumbline:index:` and this. */
  readonly name: string;
  readonly schema: z.ZodType<Args>;
  readonly checks?: readonly Check<Args>[];
  /** Imports what it needs of `src/api` and `src/providers` when it is called, so that importing the package stays light. */
  find(args: Args, runtime: Runtime): Promise<Result>;
}

/** A function in the shape of a lookup that asks no service. It gives its real answer under `setMocks` too. */
export interface Calculation<Args, Result> extends Omit<Lookup<Args, Result>, "find"> {
  calculate(args: Args): Result;
}

type Question<Args, Result> = Lookup<Args, Result> | Calculation<Args, Result>;

export type LookupOptions = Pick<pulumi.InvokeOutputOptions, "dependsOn">;

/** One for each run of a program: with the Automation API, a process may run many, each with its own config. */
const runtimes = new WeakMap<object, () => Promise<Runtime>>();

function runtimeOf(run: object): Promise<Runtime> {
  const make =
    runtimes.get(run) ??
    once(async () => new (await import("../api/runtime.js")).Runtime({ config: pulumi.runtime.getConfig }));
  runtimes.set(run, make);
  return make();
}

export async function lookUp<Args, Result>(lookup: Question<Args, Result>, given: Args): Promise<Result> {
  const excess = excessIn({ ...given });
  if (excess) throw refusal(`${lookup.name}: ${excess}`);
  const args = compact(given as JsonObject);
  // A mock makes up the id of a workspace that the program creates, and need not make it a number.
  const checked = isMocked() ? (omit(args, "workspace.workspaceId") as JsonObject) : args;
  const faults = faultsIn({ ...lookup, insteadOf: INSTEAD_OF_PROVIDER_CONFIG }, checked);
  if (faults.length > 0) throw refusal(`${lookup.name}: ${faults.join(" ")}`);

  if ("calculate" in lookup) return lookup.calculate(args as Args);
  if (isMocked()) return (await pulumi.runtime.invoke(`plumbline:index:${lookup.name}`, args)) as Result;
  try {
    return await lookup.find(args as Args, await runtimeOf(currentRun() ?? lookup));
  } catch (error) {
    throw refusal(`${lookup.name}: ${(error as Error).message}`);
  }
}

/** Waits for the arguments, and so makes no call in a preview in which one is unknown. */
export function lookUpOutput<Args, Result>(
  lookup: Question<Args, Result>,
  args: Inputs<Args>,
  { dependsOn = [] }: LookupOptions = {},
): pulumi.Output<Result> {
  refuseTooDeep(lookup.name, args);
  // A token in the connection is no reason for the answer to be a secret.
  const given = Object.entries<unknown>(args).map(([key, value]) => {
    const output = pulumi.output(value as object);
    return [key, key === "workspace" || key === "account" ? pulumi.unsecret(output) : output] as const;
  });
  const ready = pulumi
    .output(dependsOn)
    .apply((resources) =>
      [resources].flat().map((resource) => (pulumi.CustomResource.isInstance(resource) ? resource.id : resource.urn)),
    );
  return pulumi
    .all([pulumi.output(Object.fromEntries(given)), pulumi.output(ready)])
    .apply(([known]) => lookUp(lookup, known as Args));
}

/** An answer less the values at these paths, in which `*` is any entry. A lookup's result is not kept secret. */
export function withoutSecrets(answer: JsonObject, secrets: readonly string[] = []): JsonObject {
  const patterns = secrets.map(parsePath);
  const prune = (value: Value, path: Path): Value => {
    if (patterns.some((pattern) => isWithin(path, pattern))) return undefined;
    if (Array.isArray(value)) return value.map((entry, index) => prune(entry, [...path, String(index)]) as Json);
    return isObject(value) ? mapValues(value, (item, key) => prune(item, [...path, key])) : value;
  };
  return compact(prune(answer, []) as JsonObject);
}

/** The one match of a lookup by name. */
export function theOnly<T>(matches: readonly T[], what: string, idOf: (match: T) => string): T {
  const [first, ...more] = matches;
  if (first === undefined)
    throw new Error(`There is no ${what}. Check the spelling, the workspace, and that you may see it.`);
  if (more.length > 0)
    throw new Error(`There is more than one ${what} (${matches.map(idOf).join(", ")}). Look it up by id.`);
  return first;
}
