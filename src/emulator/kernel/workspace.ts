import type { KernelEnvironment } from "./environment";
import type { Principal } from "./tokens";

export const CLOUDS = ["aws", "azure", "gcp"] as const;
export type Cloud = (typeof CLOUDS)[number];

export interface Workspace {
  readonly kernel: KernelEnvironment;
  readonly id: string;
  readonly cloud: Cloud;
  /** Tags that every cluster and pool of the workspace gets. */
  defaultTags: Record<string, string>;
  /** Whether the principal is assigned to the workspace. */
  admits: (principal: Principal) => boolean;
}

/** Gives each workspace its own state, made on first use and dropped with the workspace. */
export function perWorkspace<State>(create: (workspace: Workspace) => State): (workspace: Workspace) => State {
  const states = new WeakMap<Workspace, State>();
  return (workspace) => {
    const state = states.get(workspace) ?? create(workspace);
    states.set(workspace, state);
    return state;
  };
}
