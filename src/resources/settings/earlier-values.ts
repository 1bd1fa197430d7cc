import { isObject, type Json, type JsonObject, member, type Path, UNKNOWN, type Value } from "../../diff";
import type { Advice } from "../core";

/** The secret output that holds, as a list of {@link Setting}, what each declared setting was before it was declared. */
export const EARLIER = "__plumblineEarlier";

/** One value among a resource's settings: a key of a map, a plain field, or a leaf of a block. */
export type Setting = {
  /** Where the arguments have it. */
  path: string[];
  /** Absent where the service shows none. */
  value?: Json;
  /** The service says that the whole setting is not set, which does not tell its default. */
  isUnset?: true;
};

/** Why a setting stays that was unset, and has no reset. */
export const CANNOT_UNSET = "it was not set before, and the service cannot unset it";

export function earlierIn(outputs: JsonObject | undefined): Setting[] {
  return (outputs?.[EARLIER] ?? []) as Setting[];
}

/** Whether the arguments have a value at a path, or may turn out to. */
export function declares(args: Value, [key, ...rest]: Path): boolean {
  if (key === undefined || args === UNKNOWN) return args !== undefined;
  return isObject(args) && declares(member(args, key), rest);
}

/** Preview and the deploy use the same words, so that they show once. */
export function keeps(fields: string, reason: string): string {
  return `keeps ${fields}, though no longer declared: ${reason}.`;
}

/** Tells in preview which of the settings that are no longer declared cannot go back. */
export function namesWhatStays<Args>(canReset: (path: Path) => boolean): Advice<Args> {
  return ({ args, outputs, fields }) => {
    const staying = earlierIn(outputs).filter(
      ({ path, isUnset }) => isUnset && !canReset(path) && !declares(args as Value, path),
    );
    const removals = staying.map(({ path }) => ({ path, kind: "removed", effect: "none" }) as const);
    return removals.length > 0 ? keeps(fields(removals), CANNOT_UNSET) : undefined;
  };
}
