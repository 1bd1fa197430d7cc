import type { JsonObject, Value } from "../../diff";
import type { Claim } from "./claims";

/** The hidden input that carries a {@link Context}, as secret JSON text. `check` takes it out, so it is never stored. */
export const CONTEXT = "__plumblineContext";

/**
 * What the class tells its provider about the rest of the stack. The engine shows a provider one resource at a time, in
 * any order, and under `--target` never shows the others.
 */
export interface Context {
  /** Tells the resource apart from the others that this run of the program has made. */
  readonly serial?: number;
  /** The resource's own stored outputs. With them, a `check` that has no old inputs is a forced replacement. */
  readonly stored?: JsonObject;
  /** The claims of other resources on what this one may remove. */
  readonly claims?: readonly OtherClaim[];
  /** The stored resources that hold this one. */
  readonly holders?: readonly StoredHolder[];
  /** Resources of the program that manage an object which this one may adopt, or has in state too. */
  readonly managers?: readonly (StoredResource & { readonly place: Value })[];
  /** The URNs of the resources that gave the arguments whose references have `conflicts`, by the path of each argument. */
  readonly referred?: Readonly<Record<string, string>>;
  /** The engine is told to delete the old object before it makes a replacement. */
  readonly deletesFirst?: boolean;
  /** The resource has `retainOnDelete`. */
  readonly isRetained?: boolean;
  /** No option keeps the engine from replacing the resource and deleting the old one at the end of the deploy. */
  readonly canDeleteLast?: boolean;
  /** The resource has a parent, whose `retainOnDelete` it inherits unseen. */
  readonly hasParent?: boolean;
  /** Why `replaceWith` was kept from the engine. */
  readonly withholdsReplaceWith?: string;
  /** Why the stack's state could not be read. */
  readonly stateError?: string;
}

export interface StoredResource {
  readonly urn: string;
  /** The URN in its outputs, which stays as it was when the resource is given an alias. */
  readonly storedUrn: string;
  /** State of format 1 has none. */
  readonly id?: string;
}

/** A claim that stands until the engine reaches its resource: as state has it, or as far as the program's is known. */
export interface OtherClaim {
  readonly subject: string;
  readonly by: StoredResource | { readonly serial: number };
  /** `undefined` is the default workspace. */
  readonly place: Value;
  readonly claim: Claim;
}

export interface StoredHolder {
  /** See `addressesOf`. */
  readonly address: string;
  readonly subject: string;
  readonly place: Value;
  readonly stamp: string;
}
