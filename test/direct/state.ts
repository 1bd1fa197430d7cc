import type { JsonObject } from "../../src/diff/index.js";
import { TYPE_PREFIX } from "../../src/resources/core/index.js";
import type { StackState } from "../../src/resources/core/stored-stack.js";
import { unwrapped } from "./secrets.js";

export interface Stored {
  readonly type: string;
  name: string;
  id: string;
  inputs: JsonObject;
  outputs: JsonObject;
  /** A failure left partial state, so the next deploy calls `update` whatever `diff` says. */
  isPartial?: boolean;
  /** Replaced, and still to be deleted. */
  isCondemned?: boolean;
  /** Deleted to make way for a replacement that has not been made. */
  isPendingReplacement?: boolean;
  isRetained?: boolean;
  isProtected?: boolean;
  trigger?: unknown;
  /** The names of the resources that it depends on. */
  dependencies?: string[];
  /** For each argument that was made of another resource's outputs, the name of that resource. */
  inputSources?: Record<string, string | undefined>;
}

export const urnOf = (type: string, name: string): string => `urn:pulumi:test::direct::${TYPE_PREFIX}${type}::${name}`;

/** A value as it crosses to a provider. */
export const asSent = <T>(value: T): T => JSON.parse(JSON.stringify(unwrapped(value)));

/** The state as the engine shows it to a program. */
export function shownToProgram(state: readonly Stored[]): StackState {
  const live = state.filter(({ isCondemned }) => !isCondemned);
  return Object.fromEntries(
    live.map(({ type, name, outputs }) => [urnOf(type, name), { type: TYPE_PREFIX + type, outputs: asSent(outputs) }]),
  );
}
