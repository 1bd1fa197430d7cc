import { isObject, type JsonObject, parsePath } from "../../../diff";
import type { Remark } from "../exported-type";
import { changedAt, type Expression } from "../expression";

const PAUSABLE = ["schedule", "trigger", "continuous", "triggers.*"].map(parsePath);

/** A declared `pauseStatus` would undo the next pause by hand, or the end of this one. */
export function withoutPauses(chosen: JsonObject, remark: Remark): JsonObject {
  const statuses: unknown[] = [];
  const withoutStatus = (block: Expression): Expression => {
    if (!isObject(block)) return block;
    const { pauseStatus, ...rest } = block;
    statuses.push(pauseStatus);
    return rest;
  };
  const result = PAUSABLE.reduce<Expression>((value, path) => changedAt(value, path, withoutStatus), chosen);
  if (statuses.includes("PAUSED"))
    remark("is paused. The program has no pauseStatus, so it stays so until someone resumes it.");
  return result as JsonObject;
}
