import _ from "lodash";
import { changesBetween, compact, type JsonObject } from "../../src/diff/index.js";
import { resourceTypeOf } from "../../src/providers/registry.js";
import { documentOf, rulesOf } from "../../src/resources/core/index.js";
import type { Change, Patch, Subject } from "../contract/subject.js";

/** One way to edit a subject's program. The contract gives no effect for its removable arguments and its zeros. */
export interface Edit extends Pick<Change, "args" | "live" | "isNoDrift"> {
  readonly effect: Change["effect"] | "unstated";
}

export const editsOf = _.memoize(({ changes, removable, zeros }: Subject): Edit[] => [
  ...changes.map((change): Edit => ({ effect: "inPlace", ...change })),
  ..._.compact([removable, zeros && { args: zeros.args }, zeros?.from && { args: zeros.from }])
    .filter(({ args }) => !_.isEmpty(args))
    .map((edit): Edit => ({ ...edit, effect: "unstated" })),
]);

/** A replacement that an edit allows stays allowed, or the edit could not be undone. */
export function patchOf({ changes }: Subject, edits: readonly Edit[]): Patch {
  const isGuarded = changes.some(({ args }) => args.allowReplace);
  return Object.assign(isGuarded ? { allowReplace: true } : {}, ..._.map(edits, "args"));
}

/** The edits with one more, which displaces those that set any of its arguments. */
export function including(edits: readonly Edit[], edit: Edit): Edit[] {
  return [...edits.filter(({ args }) => !Object.keys(args).some((key) => key in edit.args)), edit];
}

/** Whether going from these arguments to those only changes values in place, so that a deploy of the first undoes it all. */
export function onlyOverwrites({ type, args }: Subject, from: Patch, to: Patch): boolean {
  const { definition } = resourceTypeOf(type);
  const documentWith = (patch: Patch) => documentOf(definition, compact({ ...args, ...patch } as JsonObject));
  const changes = changesBetween(rulesOf(definition, documentWith(to)), documentWith(from), documentWith(to));
  return changes.length > 0 && changes.every(({ kind, effect }) => kind !== "added" && effect !== "replace");
}
