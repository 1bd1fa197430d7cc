import { toPath } from "lodash";

/** Field names, map keys and the keys of list entries, from the root of a resource down. */
export type Path = readonly string[];

/** Writes a path as a program would: `sparkConf["spark.speculation"]`. */
export function formatPath(path: readonly (string | number)[]): string {
  return path
    .map((step, depth) => {
      if (typeof step === "number") return `[${step}]`;
      if (/^[A-Za-z_]\w*$/.test(step)) return depth === 0 ? step : `.${step}`;
      return `["${step.replace(/["\\]/g, "\\$&")}"]`;
    })
    .join("");
}

export function parsePath(text: string): Path {
  return toPath(text);
}

/** Whether `path` is `pattern` or lies below it. In a pattern, `*` stands for any one step. */
export function isWithin(path: Path, pattern: Path): boolean {
  return pattern.length <= path.length && pattern.every((step, depth) => step === "*" || step === path[depth]);
}

/** A test of whether a path leads to or through one of these, or one of these through it. Their number costs it nothing. */
export function overlapsAny(paths: readonly Path[]): (path: Path) => boolean {
  const stepsTo = (path: Path): string[] => ["", ...path.map((_, depth) => formatPath(path.slice(0, depth + 1)))];
  const ends = new Set(paths.map(formatPath));
  const passed = new Set(paths.flatMap(stepsTo));
  return (path) => passed.has(formatPath(path)) || stepsTo(path).some((step) => ends.has(step));
}

/** What is left of the patterns after one step down. The step may go by several names: a key and a position. */
export function descend(patterns: readonly Path[], ...names: string[]): Path[] {
  return patterns.flatMap(([first, ...rest]) =>
    first !== undefined && (first === "*" || names.includes(first)) ? [rest] : [],
  );
}

/** Whether one of the patterns ends here. */
export function endsHere(patterns: readonly Path[]): boolean {
  return patterns.some((pattern) => pattern.length === 0);
}
