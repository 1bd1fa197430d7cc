import * as pulumi from "@pulumi/pulumi";
import { parsePath, type Path } from "../../diff";
import { settled } from "../../sdk-internals/outputs";
import type { Definition } from "./definition";
import { changedAt, isContainer } from "./nested";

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

/** The same inputs, with those marked secret that are so whether or not the program says it. */
export function withSecretsMarked(
  { secrets = [] }: Pick<Definition<unknown>, "schema" | "spelling" | "secrets">,
  inputs: Record<string, unknown>,
): Record<string, unknown> {
  return ["workspace.auth.token", "account.auth.token", ...secrets]
    .map(parsePath)
    .reduce<unknown>((marked, path) => changedAt(marked, path, pulumi.secret), inputs) as Record<string, unknown>;
}
