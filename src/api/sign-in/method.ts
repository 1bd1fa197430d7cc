import type { Runtime } from "../runtime";
import type { Target } from "./address";
import { type Cloud, cloudOf, cloudOfType } from "./clouds";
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
  /** Every source in order, the connection first, each with only what may go to the target. */
  readonly sources: readonly Source[];
}

/** Why a method cannot be used. */
export interface Lack {
  readonly lacks: string;
  /** Nobody would expect the method here, so this is told only to those who name it. */
  readonly isIrrelevant?: boolean;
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
  prepare(attempt: Attempt): Pass | Lack;
}

/** Names those of the settings that are not set, as the asking source spells them. */
export function lacking({ source, settings }: Attempt, ...needed: Setting[]): Lack {
  const names = needed.filter((setting) => !settings[setting]).map(source.spell);
  return { lacks: `${names.join(" and ")} ${names.length > 1 ? "are" : "is"} not set` };
}

/** Whether the target is in a cloud. Where the host's name shows none, an ARM id, `cloud` or the named method does. */
export function isIn(cloud: Cloud["name"], { target, source, settings }: Attempt): boolean {
  const shown = cloudOf(target.host)?.name ?? (target.azureResourceId && "azure");
  if (shown) return shown === cloud;
  return (cloudOfType(source.values.authType) ?? settings.cloud?.toLowerCase()) === cloud;
}
