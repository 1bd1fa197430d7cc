import * as pulumi from "@pulumi/pulumi";
import isPlainObject from "lodash/isPlainObject";
import mapValues from "lodash/mapValues";
import type { Path } from "../../diff";

/** An output's value with no dependency attached, or `undefined` if it is unknown. `apply` would never report that. */
export function settled<T>(output: pulumi.Output<T>): Promise<T | undefined> {
  return (output as unknown as { promise(): Promise<T | undefined> }).promise();
}

/** The paths at which an input holds secrets. The provider is given them unwrapped, and could not tell otherwise. */
export async function secretPathsIn(input: unknown, path: Path = []): Promise<Path[]> {
  if (pulumi.Output.isInstance(input)) {
    return (await pulumi.isSecret(input)) ? [path] : secretPathsIn(await settled(input), path);
  }
  if (input instanceof Promise) return secretPathsIn(await input, path);
  if (!isContainer(input)) return [];
  const parts = Object.entries(input).filter(([, item]) => typeof item === "object");
  return (await Promise.all(parts.map(([key, item]) => secretPathsIn(item, [...path, key])))).flat();
}

/** The same input, with whatever it holds at the path marked secret. */
export function withSecretAt(input: unknown, path: Path): unknown {
  if (input == null) return input;
  if (pulumi.Output.isInstance(input)) return input.apply((value) => withSecretAt(value, path));
  if (input instanceof Promise) return input.then((value) => withSecretAt(value, path));
  const [step, ...rest] = path;
  if (step === undefined) return pulumi.secret(input);
  if (!isContainer(input)) return input;
  const visit = (item: unknown, key: string | number): unknown =>
    step === "*" || step === key ? withSecretAt(item, rest) : item;
  return Array.isArray(input) ? input.map(visit) : mapValues(input, visit);
}

function isContainer(value: unknown): value is unknown[] | Record<string, unknown> {
  return Array.isArray(value) || isPlainObject(value);
}
