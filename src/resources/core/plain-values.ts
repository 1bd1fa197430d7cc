import * as pulumi from "@pulumi/pulumi";
import { mapValues } from "lodash";
import { type Json, UNKNOWN, type Value } from "../../diff";
import { eventualValue } from "../../sdk-internals/outputs";
import { isContainer } from "./nested";

const expected = new WeakMap<object, string>();

/** A copy of the output that counts as this text until it resolves, so that what it will claim is known at once. */
export function expectedToBe(output: pulumi.Output<string>, text: string): pulumi.Output<string> {
  const copy = output.apply((value) => value);
  expected.set(copy, text);
  return copy;
}

/** An input as far as it is known at once: any other output or promise in it is {@link UNKNOWN}. */
export function literalValue(input: unknown): Value {
  if (pulumi.Output.isInstance(input) || input instanceof Promise) return expected.get(input) ?? UNKNOWN;
  if (!isContainer(input)) return plain(input);
  return Array.isArray(input) ? (input.map(literalValue) as Json[]) : mapValues(input, literalValue);
}

/** An input once its outputs and promises have resolved. In a preview, some stay {@link UNKNOWN}. */
export async function resolvedValue(input: unknown): Promise<Value> {
  if (pulumi.Output.isInstance(input)) return resolvedValue(await eventualValue(input, UNKNOWN));
  if (input instanceof Promise) return resolvedValue(await input);
  if (!isContainer(input)) return plain(input);
  const copy = literalValue(input) as Record<string, Value>;
  for (const [key, item] of Object.entries(input)) {
    if (typeof item === "object" || typeof item === "function") copy[key] = await resolvedValue(item);
  }
  return copy;
}

function plain(input: unknown): Value {
  return ["string", "number", "boolean"].includes(typeof input) ? (input as Json) : undefined;
}
