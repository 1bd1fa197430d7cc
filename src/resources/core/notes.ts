import type { Path } from "../../diff";

/** What each type token starts with. A stored format. */
export const TYPE_PREFIX = "pulumi-nodejs:dynamic/plumbline:";

/** The hidden input and output that carries the notes. Pulumi shows no key that starts with two underscores. */
export const NOTES = "__plumbline";

/** What the class tells its provider, since the engine tells a dynamic provider none of it. A stored format. */
export interface Notes {
  readonly urn: string;
  /** Where the arguments hold secrets. */
  readonly secrets?: readonly Path[];
  readonly ignoreChanges?: readonly string[];
  readonly replaceOnChanges?: readonly string[];
  readonly timeouts?: { readonly create?: string; readonly update?: string; readonly delete?: string };
  /** The program failed to work an argument out, and `check` is to stop the deploy. Never stored. */
  readonly hasFailedInput?: boolean;
  /**
   * Whether the engine will call `delete` for the resource as these inputs are stored, where that is known and matters.
   * It goes by the options that it stored with them, and a provider is shown only the new ones.
   */
  readonly isDeletable?: boolean;
  /** The id to adopt. */
  readonly import?: string;
  /** The arguments that the program left out, and whose defaults are now on record. */
  readonly defaulted?: readonly string[];
}

/**
 * The text of every resource's provider. State keeps it, and refresh and delete run what state kept, so it only finds
 * the installed package. A stored format: never change it.
 */
export function loaderOf(type: string): string {
  return `exports.handler=()=>require("module").createRequire(process.cwd()+"/")("pulumi-plumbline/providers").provider("${type}")`;
}
