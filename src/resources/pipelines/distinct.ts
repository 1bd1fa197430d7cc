import type { Json } from "../../diff";
import { eachKnown } from "../core";

/** Calls `onRepeat` with the position of each entry whose key an earlier one has. The diff would see only the first. */
export function eachRepeat(
  list: readonly object[] | undefined,
  keyOf: (entry: Json) => string,
  onRepeat: (index: number) => void,
): void {
  const seen = new Set<string>();
  eachKnown(list, (entry, index) => {
    const key = keyOf(entry as Json);
    if (seen.has(key)) onRepeat(index);
    seen.add(key);
  });
}
