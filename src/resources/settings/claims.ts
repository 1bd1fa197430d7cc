import { type Claim, whenKnown } from "../core";

/** The claim of a resource whose own fields are the settings. A field counts even while its value is not known. */
export function claimOnFields(parent: string, args: Readonly<Record<string, unknown>>): Claim {
  const fields = Object.keys(args).filter((field) => whenKnown(() => args[field] === undefined) !== true);
  return { parent, items: fields.filter((field) => !/^(workspace|account|drift|__.*)$/.test(field)), at: [] };
}
