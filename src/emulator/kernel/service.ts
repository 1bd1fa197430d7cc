import type { Kernel } from "./kernel";
import type { Workspace } from "./workspace";

/** What a started service adds to the emulator. */
export interface Started {
  /** Joins `emulator.env`. */
  env?: Record<string, string>;
  /** Becomes part of the emulator object. */
  handles?: object;
  /** Becomes part of `emulator.workspace(id)` and, for the default workspace, of the emulator object. */
  workspaceHandles?: (workspace: Workspace) => object;
}

/** Declare one with `satisfies Service`, so that its names reach the emulator's types, and list it in `services.ts`. */
export interface Service {
  /** Behaviours that nobody has verified, each with what it does when on. */
  switches?: Record<string, string>;
  /** How long things take by default, in milliseconds. */
  durations?: Record<string, number>;
  /** Adds the routes. Runs again, with a new kernel, at every reset. */
  start(kernel: Kernel): Started;
}
