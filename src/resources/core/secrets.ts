import * as pulumi from "@pulumi/pulumi";
import { mapValues } from "lodash";
import type { z } from "zod";
import { parsePath, type Path } from "../../diff";
import { settled } from "../../sdk-internals/outputs";
import type { Definition } from "./definition";
import { changedAt, holdsPending, isContainer } from "./nested";
import { fieldsOf, partOf } from "./shapes";
import { camelCase } from "./wire";

/** The paths at which an input holds secrets. The provider is given them unwrapped, and could not tell otherwise. */
export async function secretPathsIn(input: unknown, path: Path = []): Promise<Path[]> {
  if (pulumi.Output.isInstance(input)) {
    return (await pulumi.isSecret(input)) ? [path] : secretPathsIn(await settled(input), path);
  }
  if (input instanceof Promise) return secretPathsIn(await input, path);
  if (!isContainer(input)) return [];
  const parts = Object.entries(input).filter(([, item]) => holdsPending(item));
  return (await Promise.all(parts.map(([key, item]) => secretPathsIn(item, [...path, key])))).flat();
}

/** The same inputs, with those marked secret that are so whether or not the program says it. */
export function withSecretsMarked(
  { schema, secrets = [] }: Pick<Definition<unknown>, "schema" | "spelling" | "secrets">,
  inputs: Record<string, unknown>,
): Record<string, unknown> {
  return ["workspace.auth.token", "account.auth.token", ...secrets]
    .map(parsePath)
    .reduce<unknown>((marked, path) => markedAt(schema, marked, path), inputs) as Record<string, unknown>;
}

/** Marks what an input holds at a path, also where an `extra` on the way gives the rest of it as the API spells it. */
function markedAt(schema: z.core.$ZodType | undefined, input: unknown, path: Path, isInExtra = false): unknown {
  const [step, ...rest] = path;
  return changedAt(input, [], (value) => {
    if (step === undefined) return pulumi.secret(value);
    if (!isContainer(value)) return value;
    const visit = (item: unknown, key: string | number): unknown => {
      if (key === "extra" && !isInExtra && fieldsOf(schema)?.extra) return markedAt(schema, item, path, true);
      const name = isInExtra ? camelCase(String(key)) : key;
      return step === "*" || step === name ? markedAt(partOf(schema, name), item, rest, isInExtra) : item;
    };
    return Array.isArray(value) ? value.map(visit) : mapValues(value, visit);
  });
}
