import _ from "lodash";
import type { Change, Patch, Subject } from "../contract/subject.js";

/** One way to edit a subject's program. The contract gives no effect for its removable arguments and its zeros. */
export interface Edit {
  readonly args: Patch;
  readonly effect: Change["effect"] | "unstated";
  readonly live?: object;
}

export const editsOf = _.memoize(({ changes, removable, zeros }: Subject): Edit[] => [
  ...changes.map(({ args, effect = "inPlace", live }) => ({ args, effect, live })),
  ..._.compact([removable, zeros && { args: zeros.args }, zeros?.from && { args: zeros.from }])
    .filter(({ args }) => !_.isEmpty(args))
    .map((edit): Edit => ({ ...edit, effect: "unstated" })),
]);

export function patchOf(edits: readonly Edit[]): Patch {
  return Object.assign({}, ..._.map(edits, "args"));
}

/** The edits with one more, which displaces those that set any of its arguments. */
export function including(edits: readonly Edit[], edit: Edit): Edit[] {
  return [...edits.filter(({ args }) => !Object.keys(args).some((key) => key in edit.args)), edit];
}

/** Whether the edit only gives other values to what these arguments declare, so that their deploy must undo all of it. */
export function onlyOverwrites(edit: unknown, declared: unknown): boolean {
  if (!_.isObject(edit)) return declared !== undefined;
  if (Array.isArray(edit) && !edit.every(_.isObject)) return _.isEqual(edit, declared);
  return Object.entries(edit).every(([key, part]) => part === undefined || onlyOverwrites(part, _.get(declared, [key])));
}
