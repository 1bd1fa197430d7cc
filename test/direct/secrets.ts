import _ from "lodash";
import type { Path } from "../../src/diff/index.js";

const MARK = "4dabf18193072939515e22adb298388d";

/** Marks an argument as secret, as `pulumi.secret` does. */
export function secret<T>(value: T): T {
  return { [MARK]: "1b47061264138c4ac30d75fd1eb44270", value } as T;
}

export const isSecret = (value: unknown): value is { value: unknown } => _.has(value, [MARK]);

/** The value as a provider gets it. */
export function unwrapped<T>(value: T): T {
  return _.cloneDeepWith(value, (part) => (isSecret(part) ? unwrapped(part.value) : undefined));
}

/** The value as it would be stored. */
export function blanked<T>(value: T): T {
  return _.cloneDeepWith(value, (part) => (isSecret(part) ? "[encrypted]" : undefined));
}

function secretPaths(value: unknown, path: Path = []): Path[] {
  if (isSecret(value)) return [path];
  return _.isObject(value) ? Object.entries(value).flatMap(([key, part]) => secretPaths(part, [...path, key])) : [];
}

/** Marks outputs as the engine does: under the key path of a secret input, and a list that holds one whole. */
export function markedLike(inputs: unknown, outputs: unknown): unknown {
  if (isSecret(outputs) || secretPaths(inputs).length === 0) return outputs;
  if (isSecret(inputs) || !_.isPlainObject(inputs) || !_.isPlainObject(outputs)) return secret(outputs);
  return _.mapValues(outputs as object, (part, key) => markedLike(_.get(inputs, [key]), part));
}
