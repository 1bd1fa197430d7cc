import type { JsonObject } from "../../diff";
import type { Governed } from "./policy-paths";

/** The versions of a cluster's specification from which a request is put together. */
export interface SpecSides extends Governed {
  /** The live specification with the edits made. */
  readonly target: JsonObject;
  readonly live: JsonObject;
  readonly declared: JsonObject;
  /** What the last create or edit sent, where reads show it. */
  readonly asked?: JsonObject;
  /** Names the part of a job that holds the specification. */
  readonly owner?: string;
}
