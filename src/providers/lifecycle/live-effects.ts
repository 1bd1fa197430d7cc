import type { Edit } from "../../diff";
import type { Live } from "../handler";

/** The edits with the effects that they have on this object. The rules know only what the program declares. */
export function withLiveEffects({ restartsOnAnyEdit }: Live<unknown>, edits: Edit[]): Edit[] {
  if (!restartsOnAnyEdit) return edits;
  return edits.map((edit) => (edit.effect === "inPlace" ? { ...edit, effect: "restart" } : edit));
}
