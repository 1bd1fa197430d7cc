import { parsePath, type Path } from "../../diff";
import { type Definition, foldPath } from "../../resources/core";

/** The paths that `ignoreChanges` or `replaceOnChanges` names, as the diff sees them. */
export function optionPaths<Args>({ schema, computed = {} }: Definition<Args>, texts: readonly string[] = []): Path[] {
  const covered = Object.keys(computed).filter((field) => computed[field]?.some((source) => texts.includes(source)));
  return [...texts, ...covered].map((text) => foldPath(schema, parsePath(text)));
}
