// The SDK makes an output, with some thirty promises, for each key of a resource's inputs. A class has dozens of arguments,
// of which a program declares few and reads fewer. So the outputs of the others are made when they are first used.
//
// It is still the SDK that makes and resolves them. Until then, what it would have resolved one with is only kept, so the
// value, its secrecy, its dependencies and whether it is known are what they would have been.
import { createRequire } from "node:module";
import * as pulumi from "@pulumi/pulumi";
import { attempt, noop } from "lodash";
import { pauseStackTraces } from "./stack-traces";

type Resolver = (...outcome: unknown[]) => void;
type Transfer = (onto: object, label: string, props: Record<string, unknown>) => Record<string, Resolver>;

const rpc = attempt((): unknown => createRequire(require.resolve("@pulumi/pulumi"))("./runtime/rpc")) as {
  transferProperties?: Transfer;
};

const OUTPUT_PROTOTYPE = (pulumi.Output as unknown as { prototype: object }).prototype;

/**
 * Stands for the output that `make` gives, which is called when the output is first used. A getter on the resource would
 * not do, as Pulumi would copy the getter's code into a function that captures the resource.
 */
export function lazyOutput<T>(make: () => pulumi.Output<T>): pulumi.Output<T> {
  let output: pulumi.Output<T> | undefined;
  const marked = Object.create(OUTPUT_PROTOTYPE) as { __pulumiOutput: boolean };
  marked.__pulumiOutput = true;
  const get = (target: object, key: string | symbol): unknown => {
    // The SDK asks each property of a resource whether it is unknown, whenever the resource is an output's value.
    if (key === "__pulumiUnknown" || Object.hasOwn(target, key)) return Reflect.get(target, key);
    return Reflect.get((output ??= withoutStackTraces(make)), key);
  };
  // A copy, such as lodash's `cloneDeep` makes, gets only the own keys and the prototype. So the prototype forwards too.
  const getPrototypeOf = (): object => new Proxy(marked, { get });
  return new Proxy(marked, { get, getPrototypeOf }) as unknown as pulumi.Output<T>;
}

/**
 * Has the base constructor put off the outputs of our resources' hidden and absent inputs, until the result is called. Call
 * it as soon as that constructor ends. An SDK that works in another way makes every output at once, which costs only time.
 */
export function deferOutputs(isOurs: (resource: object) => boolean): () => void {
  const { transferProperties: transfer } = rpc;
  if (typeof transfer !== "function") return () => undefined;
  const replacement: Transfer = (onto, label, props) =>
    isOurs(onto) ? transferLazily(transfer, onto, label, props) : transfer(onto, label, props);
  Reflect.set(rpc, "transferProperties", replacement);
  return () => void Reflect.set(rpc, "transferProperties", transfer);
}

function transferLazily(transfer: Transfer, ...[resource, label, props]: Parameters<Transfer>): ReturnType<Transfer> {
  const resolvers: Record<string, Resolver> = {};
  for (const [key, input] of Object.entries(props)) {
    // The SDK has rules of its own for a key that the resource already has, such as `id`.
    if (Object.hasOwn(resource, key) || (input !== undefined && !key.startsWith("__"))) {
      Object.assign(resolvers, transfer(resource, label, { [key]: input }));
      continue;
    }
    let outcome: unknown[] | undefined;
    let resolve: Resolver | undefined;
    resolvers[key] = (...given) => (resolve ? resolve(...given) : void (outcome ??= given));
    const make = (): pulumi.Output<unknown> => {
      // The SDK puts the output on what it is given, and makes it depend on that. It takes a list for what is in it.
      const holder = [resource];
      resolve = transfer(holder, label, { [key]: undefined })[key];
      if (outcome) resolve?.(...outcome);
      return Reflect.get(holder, key) as pulumi.Output<unknown>;
    };
    Reflect.set(resource, key, lazyOutput(make));
    // The SDK would wait for each absent input twice, only to leave it out.
    if (input === undefined) Reflect.deleteProperty(props, key);
    // The SDK formats a stack trace each time that it comes to a promise, so a promise gives way to its value.
    if (input instanceof Promise) input.then((value: unknown) => (props[key] = value), noop);
  }
  return resolvers;
}

function withoutStackTraces<T>(work: () => T): T {
  const resumeStackTraces = pauseStackTraces();
  try {
    return work();
  } finally {
    resumeStackTraces();
  }
}
