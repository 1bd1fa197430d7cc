import { pick } from "lodash";
import type { JsonObject, Value } from "../../diff";
import type { Definition } from "../../resources/core";

/** A live value without its statuses and times, whose hashes state would otherwise keep. */
export function declarable<Args>({ rules }: Definition<Args>, live: JsonObject, ...declared: Value[]): JsonObject {
  return pick(
    live,
    [rules, ...declared].flatMap((each) => Object.keys(each ?? {})),
  );
}
