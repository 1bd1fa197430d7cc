import * as pulumi from "@pulumi/pulumi";
import type { Path } from "../../diff";
import { changedAt, isContainer } from "./nested";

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
  return changedAt(input, path, pulumi.secret);
}
