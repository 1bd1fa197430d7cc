import type { Patch, Terms } from "../contract/subject.js";
import type { Declare } from "../direct/index.js";
import type { Offerings } from "./offerings.js";
import type { Workspace } from "./workspace.js";

/** A subject that is seen and disturbed through the public API. */
export interface Staged extends Omit<Terms, "type" | "foreign"> {
  needs?(declare: Declare): Promise<Patch>;
  objects(): Promise<readonly object[]>;
  disruptions?(): Promise<number>;
  readonly foreign?: { add(): Promise<unknown>; readonly live: object };
}

export interface LiveSubject {
  readonly type: string;
  /** The types of object that it makes, which are removed between cases. */
  readonly makes: readonly string[];
  /** Types that it makes once for all of its cases, which are removed after the last. */
  readonly reuses?: readonly string[];
  /** A case carries on with the stack of the one before, which saves the start of a cluster. */
  readonly sharesStack?: boolean;
  /**
   * Makes what others would have made before. Every name, the declared ones too, must come from `workspace.name`. It
   * throws `Skip` if the workspace lacks something that the run cannot make.
   */
  stage(workspace: Workspace, offerings: Offerings): Promise<Staged>;
}
