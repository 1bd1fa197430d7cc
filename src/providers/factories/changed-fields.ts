import { compact, type JsonObject, member } from "../../diff";
import type { UpdateStep } from "../handler";

/**
 * The body of a partial update: each top-level field that has an edit, as it is to be. A removed field has the value
 * that its rule gives as `clearWith`. Without one it is left out, and reading back then tells the user that it stays.
 */
export function changedFields({
  edits,
  target,
}: Pick<UpdateStep<never, never, never>, "edits" | "target">): JsonObject {
  return compact(Object.fromEntries(edits.map(({ path: [field = ""] }) => [field, member(target, field)])));
}
