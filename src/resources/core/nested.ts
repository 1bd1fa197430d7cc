import * as pulumi from "@pulumi/pulumi";
import { isPlainObject, mapValues } from "lodash";
import type { Path } from "../../diff";

/** The same input, with whatever it holds at the path changed, also inside outputs and promises. `*` is any entry. */
export function changedAt(input: unknown, path: Path, change: (value: unknown) => unknown): unknown {
  if (input == null) return input;
  if (pulumi.Output.isInstance(input)) return input.apply((value) => changedAt(value, path, change));
  if (input instanceof Promise) return input.then((value) => changedAt(value, path, change));
  const [step, ...rest] = path;
  if (step === undefined) return change(input);
  if (!isContainer(input)) return input;
  const visit = (item: unknown, key: string | number): unknown =>
    step === "*" || step === key ? changedAt(item, rest, change) : item;
  return Array.isArray(input) ? input.map(visit) : mapValues(input, visit);
}

/** What an input holds at the path, as far as no output or promise is in the way. */
export function plainlyAt(input: unknown, [step, ...rest]: Path): unknown[] {
  if (step === undefined) return input === undefined ? [] : [input];
  if (!isContainer(input)) return [];
  return Object.entries(input).flatMap(([key, item]) => (step === "*" || step === key ? plainlyAt(item, rest) : []));
}

/** Whether an input holds an output or a promise, at any depth. */
export function holdsPending(input: unknown): boolean {
  if (pulumi.Output.isInstance(input) || input instanceof Promise) return true;
  return isContainer(input) && Object.values(input).some(holdsPending);
}

export function isContainer(value: unknown): value is unknown[] | Record<string, unknown> {
  return Array.isArray(value) || isPlainObject(value);
}
