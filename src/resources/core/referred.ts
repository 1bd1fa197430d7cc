import * as pulumi from "@pulumi/pulumi";
import { isEmpty } from "lodash";
import { formatPath, type JsonObject, parsePath, type Path } from "../../diff";
import { settled, sourcesOf } from "../../sdk-internals/outputs";
import { isContainer } from "./nested";
import { type References, typeOf } from "./references";

/** An argument that a reference describes, with the block that holds it. */
export interface Referring {
  readonly path: readonly (string | number)[];
  readonly block: JsonObject;
  readonly value: unknown;
}

/** Each place at which the arguments have a value for a reference, whose path may hold `*`. */
export function blocksWith(args: object, reference: string): Referring[] {
  const visit = (block: unknown, [step, ...rest]: Path, above: Referring["path"]): Referring[] => {
    if (!isContainer(block)) return [];
    const entries: [string | number, unknown][] = Array.isArray(block) ? [...block.entries()] : Object.entries(block);
    return entries
      .filter(([key, value]) => value !== undefined && (step === "*" || step === key))
      .flatMap(([key, value]) =>
        rest.length > 0
          ? visit(value, rest, [...above, key])
          : { path: [...above, key], block: block as JsonObject, value },
      );
  };
  return visit(args, parsePath(reference), []);
}

/** The resources that gave the arguments whose references have `conflicts`, by path. A new one has no id to be found by. */
export async function referredResources(
  references: References = {},
  args: object,
): Promise<[string, pulumi.Resource][]> {
  const found: [string, pulumi.Resource][] = [];
  for (const [reference, { conflicts, to }] of Object.entries(references)) {
    for (const { path, value } of conflicts ? blocksWith(args, reference) : []) {
      const sources = pulumi.Output.isInstance(value) ? await sourcesOf(value) : [];
      const [only, another] = sources.filter((source) => Object.hasOwn(to, typeOf(source) ?? ""));
      if (only && !another) found.push([formatPath(path), only]);
    }
  }
  return found;
}

export async function referredUrns(
  references: References | undefined,
  args: object,
): Promise<Record<string, string> | undefined> {
  const urns: Record<string, string> = {};
  for (const [path, resource] of await referredResources(references, args))
    urns[path] = (await settled(resource.urn)) ?? "";
  return isEmpty(urns) ? undefined : urns;
}
