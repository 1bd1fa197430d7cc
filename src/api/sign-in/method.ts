import type { Runtime } from "../runtime";
import type { Target } from "./address";
import type { Setting, Settings, Source } from "./settings";
import type { Grant } from "./tokens";

/** What a method has to work with. */
export interface Attempt {
  readonly runtime: Runtime;
  readonly target: Target;
  /** The source that asks for the method. */
  readonly source: Source;
  /** Its values, with the gaps filled from the other sources. */
  readonly settings: Settings;
}

/** How to sign calls. */
export interface Pass {
  /** A fixed token, or the way to get one. */
  readonly bearer: string | Grant;
  /** More headers. One whose token is empty is left out. */
  readonly headers?: Readonly<Record<string, string | Grant>>;
}

export interface Method {
  /** Its `auth_type`. */
  readonly type: string;
  /** A source that has one of these asks for the method. */
  readonly askedBy: readonly Setting[];
  /** The pass, or why there is none. Makes no call. */
  prepare(attempt: Attempt): Pass | { readonly lacks: string };
}

/** Names those of the settings that are not set, as the asking source spells them. */
export function lacking({ source, settings }: Attempt, ...needed: Setting[]): { lacks: string } {
  const names = needed.filter((setting) => !settings[setting]).map(source.spell);
  return { lacks: `${names.join(" and ")} ${names.length > 1 ? "are" : "is"} not set` };
}
